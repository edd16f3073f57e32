package avrovet.gradle;

import avrovet.Binary;
import avrovet.Check;
import avrovet.Result;
import avrovet.Sources;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.LinkedHashSet;
import java.util.Set;
import javax.inject.Inject;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.ProjectLayout;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.VerificationException;

/** Checks the module's Avro schemas against their released versions. */
@UntrackedTask(because = "A branch or a registry can move while no file of the build changes")
public abstract class AvrovetCheck extends DefaultTask {
  private final AvrovetExtension settings;

  @Inject
  public AvrovetCheck(AvrovetExtension settings) {
    this.settings = settings;
  }

  @Inject
  protected abstract ProjectLayout getLayout();

  /** What the build's Avro tasks read. */
  @Internal
  protected abstract ConfigurableFileCollection getCompiled();

  /** What they write, of which some is read again. */
  @Internal
  protected abstract ConfigurableFileCollection getGenerated();

  @Internal
  protected abstract ConfigurableFileCollection getClassPath();

  @Internal
  protected abstract ConfigurableFileCollection getBinary();

  @TaskAction
  void check() throws IOException, InterruptedException {
    File junit = settings.getJunit().get().getAsFile();
    Files.deleteIfExists(junit.toPath());
    if (settings.getSkip().get()) {
      getLogger().lifecycle("The Avro schemas are not checked, since `avrovet.skip` is set.");
      return;
    }
    File module = getLayout().getProjectDirectory().getAsFile();
    Sources sources = sources(module);
    if (sources.isEmpty()) {
      getLogger().lifecycle(Sources.NONE);
      return;
    }
    Result result = new Check(module, sources)
        .released(
            settings.getGit().getOrNull(),
            settings.getAgainst().getFiles(),
            settings.getHistory().getAsFile().getOrNull(),
            settings.getRegistry().getOrNull(),
            settings.getVersionedFiles().get())
        .oldRefs(settings.getOldRefs().getFiles())
        .flag("--mode", settings.getMode().getOrNull())
        .arguments(settings.getArguments().get())
        .run(executable(module), junit);
    if (!result.passed()) {
      throw result.isBlocked() ? new VerificationException(result.failure()) : new GradleException(result.failure());
    }
    getLogger().lifecycle(String.join("\n", result.report()));
  }

  /** Found anew on each run, so that the configuration cache cannot hide a new schema. */
  private Sources sources(File module) throws IOException {
    Set<File> folders = compiledFolders();
    folders.removeAll(getGenerated().getFiles());
    File output = getLayout().getBuildDirectory().get().getAsFile();
    Sources sources = new Sources(module, output, settings.getSources().getFiles(), folders);
    sources.addRefs(settings.getRefs().getFiles());
    sources.addClassPath(getClassPath().getFiles());
    return sources;
  }

  /** Whole folders, so that the command also sees which schemas were deleted. */
  private Set<File> compiledFolders() {
    Set<File> folders = new LinkedHashSet<>();
    getCompiled().getAsFileTree().visit(entry -> {
      File folder = entry.getFile();
      for (int level = 0; level < entry.getRelativePath().getSegments().length; level++) {
        folder = folder.getParentFile();
      }
      if (!entry.isDirectory()) {
        folders.add(folder);
      }
    });
    return folders;
  }

  private File executable(File module) throws IOException {
    if (settings.getExecutable().isPresent()) {
      return Binary.named(module, settings.getExecutable().get());
    }
    if (getBinary().isEmpty()) {
      throw new GradleException(Binary.notFound(settings.getArtifact().get()));
    }
    return Binary.runnable(getBinary().getSingleFile());
  }
}
