package avrovet.maven;

import java.io.File;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/** What a module's POM says of its Avro sources. */
final class AvroBuild {
  private static final String AVRO_PLUGIN = "org.apache.avro:avro-maven-plugin";

  private final MavenProject project;
  private final MavenSession session;
  /** One for each execution of Avro's plugin. Maven has merged the plugin's own into each. */
  private final List<Xpp3Dom> configurations = new ArrayList<>();

  AvroBuild(MavenProject project, MavenSession session) {
    this.project = project;
    this.session = session;
    Plugin avro = project.getPlugin(AVRO_PLUGIN);
    if (avro != null) {
      avro.getExecutions().forEach(execution -> add(execution.getConfiguration()));
      if (configurations.isEmpty()) {
        add(avro.getConfiguration());
      }
    }
  }

  private void add(Object configuration) {
    configurations.add(configuration == null ? new Xpp3Dom("configuration") : (Xpp3Dom) configuration);
  }

  /** Avro's plugin generates classes for its imports too. */
  List<File> compiled() {
    List<File> paths = sourceFolders();
    paths.addAll(imports());
    return paths;
  }

  private List<File> sourceFolders() {
    // Avro's plugin also takes its folder from a property of this name.
    String byProperty = project.getProperties().getProperty("sourceDirectory", "src/main/avro");
    String otherwise = session.getUserProperties().getProperty("sourceDirectory", byProperty);
    List<File> folders = new ArrayList<>();
    for (Xpp3Dom configuration : configurations) {
      Xpp3Dom folder = configuration.getChild("sourceDirectory");
      folders.add(in(project, folder == null || folder.getValue() == null ? otherwise : folder.getValue()));
    }
    return folders;
  }

  private List<File> imports() {
    List<File> paths = new ArrayList<>();
    for (Xpp3Dom configuration : configurations) {
      Xpp3Dom imports = configuration.getChild("imports");
      for (Xpp3Dom path : imports == null ? new Xpp3Dom[0] : imports.getChildren()) {
        if (path.getValue() != null) {
          // Avro's plugin takes a relative import from where Maven was started, and not from the module.
          File asAvroDoes = new File(path.getValue());
          paths.add(asAvroDoes.exists() ? asAvroDoes : in(project, path.getValue()));
        }
      }
    }
    return paths;
  }

  /** The resources of this module and of those that it depends on, as git has them. */
  List<File> classPath() {
    List<MavenProject> modules = new ArrayList<>(session.getProjectDependencyGraph().getUpstreamProjects(project, true));
    modules.add(0, project);
    List<File> folders = new ArrayList<>();
    for (MavenProject module : modules) {
      module.getResources().forEach(resource -> folders.add(in(module, resource.getDirectory())));
    }
    return folders;
  }

  private static File in(MavenProject module, String path) {
    return module.getBasedir().toPath().resolve(path).toFile();
  }
}
