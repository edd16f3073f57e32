package avrovet.maven;

import avrovet.Binary;
import avrovet.Check;
import avrovet.Result;
import avrovet.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import javax.inject.Inject;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.plugin.AbstractMojo;
import org.apache.maven.plugin.MojoExecutionException;
import org.apache.maven.plugin.MojoFailureException;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;
import org.apache.maven.project.MavenProject;
import org.eclipse.aether.RepositorySystem;
import org.eclipse.aether.artifact.DefaultArtifact;
import org.eclipse.aether.repository.RemoteRepository;
import org.eclipse.aether.resolution.ArtifactRequest;
import org.eclipse.aether.resolution.ArtifactResolutionException;

/** Checks the module's Avro schemas against their released versions. */
@Mojo(name = "check", defaultPhase = LifecyclePhase.VERIFY, threadSafe = true)
public final class CheckMojo extends AbstractMojo {
  /** The files and folders to check. By default, those that Avro's plugin compiles, and those in src/main. */
  @Parameter(property = "avrovet.sources")
  private List<File> sources = new ArrayList<>();

  /** More files and folders with shared types, beside the imports of Avro's plugin. */
  @Parameter(property = "avrovet.refs")
  private List<File> refs = new ArrayList<>();

  /** The released copies of shared types that git does not hold. */
  @Parameter(property = "avrovet.oldRefs")
  private List<File> oldRefs = new ArrayList<>();

  /** The released revision. By default, the default branch. */
  @Parameter(property = "avrovet.git")
  private String git;

  /** Released files or folders, oldest first. */
  @Parameter(property = "avrovet.against")
  private List<File> against = new ArrayList<>();

  /** One file with all released versions. */
  @Parameter(property = "avrovet.history")
  private File history;

  /** The URL of a schema registry. Credentials come from the environment. */
  @Parameter(property = "avrovet.registry")
  private String registry;

  /** Whether the lower versions among versioned files are the released ones. */
  @Parameter(property = "avrovet.versionedFiles")
  private boolean versionedFiles;

  /** The compatibility level. By default, that of avrovet.toml. */
  @Parameter(property = "avrovet.mode")
  private String mode;

  /** Any other flags of the command. */
  @Parameter(property = "avrovet.arguments")
  private List<String> arguments = new ArrayList<>();

  /** Where the JUnit XML goes. */
  @Parameter(property = "avrovet.junit", defaultValue = "${project.build.directory}/avrovet-reports/TEST-avrovet.xml")
  private File junit;

  /** A command to run in place of the artifact. */
  @Parameter(property = "avrovet.executable")
  private String executable;

  /** Another binary, as GROUP:NAME:VERSION with an optional :CLASSIFIER. */
  @Parameter(property = "avrovet.artifact")
  private String artifact;

  /** Skips the check. */
  @Parameter(property = "avrovet.skip")
  private boolean skip;

  @Parameter(defaultValue = "${plugin.version}", readonly = true)
  private String version;

  @Parameter(defaultValue = "${project}", readonly = true)
  private MavenProject project;

  @Parameter(defaultValue = "${session}", readonly = true)
  private MavenSession session;

  private final RepositorySystem repositories;

  @Inject
  public CheckMojo(RepositorySystem repositories) {
    this.repositories = repositories;
  }

  @Override
  public void execute() throws MojoExecutionException, MojoFailureException {
    preferCommandLine();
    try {
      Files.deleteIfExists(junit.toPath());
      if (skip) {
        getLog().info("The Avro schemas are not checked, since `avrovet.skip` is set.");
      } else {
        check();
      }
    } catch (IOException | IllegalArgumentException error) {
      throw new MojoExecutionException("avrovet could not check the Avro schemas: " + error.getMessage(), error);
    } catch (InterruptedException error) {
      Thread.currentThread().interrupt();
      throw new MojoExecutionException("The check of the Avro schemas was interrupted.", error);
    }
  }

  private void preferCommandLine() {
    CommandLine given = new CommandLine(session.getUserProperties(), project.getBasedir());
    sources = given.files("sources", sources);
    refs = given.files("refs", refs);
    oldRefs = given.files("oldRefs", oldRefs);
    git = given.text("git", git);
    against = given.files("against", against);
    history = given.file("history", history);
    registry = given.text("registry", registry);
    versionedFiles = given.flag("versionedFiles", versionedFiles);
    mode = given.text("mode", mode);
    arguments = given.texts("arguments", arguments);
    junit = given.file("junit", junit);
    executable = given.text("executable", executable);
    artifact = given.text("artifact", artifact);
    skip = given.flag("skip", skip);
  }

  private void check() throws IOException, InterruptedException, MojoExecutionException, MojoFailureException {
    AvroBuild build = new AvroBuild(project, session);
    File output = new File(project.getBuild().getDirectory());
    Sources found = new Sources(project.getBasedir(), output, sources, build.compiled());
    if (found.isEmpty()) {
      getLog().info(Sources.NONE);
      return;
    }
    found.addRefs(refs);
    found.addClassPath(build.classPath());
    Result result = new Check(project.getBasedir(), found)
        .released(git, against, history, registry, versionedFiles)
        .oldRefs(oldRefs)
        .flag("--mode", mode)
        .arguments(arguments)
        .run(binary(), junit);
    if (result.isBlocked()) {
      throw new MojoFailureException(result.failure());
    }
    if (!result.passed()) {
      throw new MojoExecutionException(result.failure());
    }
    result.report().forEach(getLog()::info);
  }

  private File binary() throws IOException, MojoExecutionException {
    if (executable != null) {
      return Binary.named(project.getBasedir(), executable);
    }
    String wanted = artifact == null ? Binary.ofVersion(version) : artifact;
    String[] parts = Binary.parts(wanted);
    List<RemoteRepository> remotes = new ArrayList<>(project.getRemotePluginRepositories());
    remotes.addAll(project.getRemoteProjectRepositories());
    ArtifactRequest request = new ArtifactRequest(
        new DefaultArtifact(parts[0], parts[1], parts[3], Binary.EXTENSION, parts[2]), remotes, null);
    try {
      return Binary.runnable(
          repositories.resolveArtifact(session.getRepositorySession(), request).getArtifact().getFile());
    } catch (ArtifactResolutionException error) {
      throw new MojoExecutionException(Binary.notFound(wanted), error);
    }
  }
}
