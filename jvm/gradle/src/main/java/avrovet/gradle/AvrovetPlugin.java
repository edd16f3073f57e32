package avrovet.gradle;

import avrovet.Binary;
import java.io.File;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.gradle.api.Plugin;
import org.gradle.api.Project;
import org.gradle.api.artifacts.Configuration;
import org.gradle.api.artifacts.component.ProjectComponentIdentifier;
import org.gradle.api.artifacts.result.ResolvedComponentResult;
import org.gradle.api.file.FileCollection;
import org.gradle.api.provider.Property;
import org.gradle.api.provider.Provider;
import org.gradle.api.provider.ProviderFactory;
import org.gradle.api.tasks.SourceSet;
import org.gradle.api.tasks.SourceSetContainer;
import org.gradle.api.tasks.SourceTask;
import org.gradle.api.tasks.TaskProvider;
import org.gradle.language.base.plugins.LifecycleBasePlugin;

/** Adds the task {@code avrovetCheck}, on which {@code check} depends. */
public final class AvrovetPlugin implements Plugin<Project> {
  private static final Pattern FOR_TESTS = Pattern.compile("(^test|Test)([A-Z]|$)");

  @Override
  public void apply(Project project) {
    project.getPluginManager().apply(LifecycleBasePlugin.class);
    AvrovetExtension settings = settings(project);
    FileCollection binary = binary(project, settings);
    TaskProvider<AvrovetCheck> task = project.getTasks().register("avrovetCheck", AvrovetCheck.class, settings);
    task.configure(check -> {
      check.setGroup(LifecycleBasePlugin.VERIFICATION_GROUP);
      check.setDescription("Checks the Avro schemas against their released versions.");
      check.dependsOn(settings.getSources(), settings.getRefs(), settings.getOldRefs(), settings.getAgainst());
      check.getBinary().from(binary);
      check.getClassPath().from((Callable<List<File>>) () -> classPath(project));
      check.getCompiled().from((Callable<List<FileCollection>>) () -> ofAvroTasks(project, SourceTask::getSource));
      check.getGenerated().from(
          (Callable<List<FileCollection>>) () -> ofAvroTasks(project, avro -> avro.getOutputs().getFiles()));
      check.dependsOn(check.getCompiled());
    });
    project.getTasks().named(LifecycleBasePlugin.CHECK_TASK_NAME, check -> check.dependsOn(task));
  }

  private static AvrovetExtension settings(Project project) {
    AvrovetExtension settings = project.getExtensions().create("avrovet", AvrovetExtension.class);
    settings.getArtifact().convention(Binary.ofVersion(AvrovetPlugin.class.getPackage().getImplementationVersion()));
    settings.getSkip().convention(false);
    settings.getVersionedFiles().convention(false);
    settings.getJunit().convention(
        project.getLayout().getBuildDirectory().file("test-results/avrovetCheck/TEST-avrovet.xml"));
    project.afterEvaluate(evaluated -> preferProperties(evaluated.getProviders(), settings));
    return settings;
  }

  /** A job that asks for a stricter check must not get that of the build script in silence. */
  private static void preferProperties(ProviderFactory providers, AvrovetExtension settings) {
    prefer(providers.gradleProperty("avrovet.git"), settings.getGit());
    prefer(providers.gradleProperty("avrovet.registry"), settings.getRegistry());
    prefer(providers.gradleProperty("avrovet.mode"), settings.getMode());
    prefer(providers.gradleProperty("avrovet.executable"), settings.getExecutable());
    prefer(providers.gradleProperty("avrovet.artifact"), settings.getArtifact());
    prefer(
        providers.gradleProperty("avrovet.skip").map(value -> value.isEmpty() || Boolean.parseBoolean(value)),
        settings.getSkip());
  }

  private static <T> void prefer(Provider<T> given, Property<T> setting) {
    if (given.isPresent()) {
      setting.set(given);
    }
  }

  /** Lenient, since a module without schemas needs none. The task says what is missing. */
  private static FileCollection binary(Project project, AvrovetExtension settings) {
    Configuration binary = project.getConfigurations().create("avrovet");
    binary.setCanBeConsumed(false);
    binary.defaultDependencies(dependencies -> {
      if (!settings.getExecutable().isPresent() && !settings.getSkip().get()) {
        String artifact = String.join(":", Binary.parts(settings.getArtifact().get()));
        dependencies.add(project.getDependencies().create(artifact + "@" + Binary.EXTENSION));
      }
    });
    return binary.getIncoming().artifactView(view -> view.setLenient(true)).getFiles();
  }

  /** Gradle has several plugins for Avro, so their tasks are known by name. Those for tests are left out. */
  private static List<FileCollection> ofAvroTasks(Project project, Function<SourceTask, FileCollection> files) {
    List<FileCollection> all = new ArrayList<>();
    for (SourceTask task : new ArrayList<>(project.getTasks().withType(SourceTask.class))) {
      boolean isForAvro = task.getClass().getName().toLowerCase(Locale.ROOT).contains("avro");
      if (isForAvro && !FOR_TESTS.matcher(task.getName()).find()) {
        all.add(files.apply(task));
      }
    }
    return all;
  }

  /** The resources of this module and of those that it depends on, as git has them. */
  private static List<File> classPath(Project project) {
    Configuration runtime = project.getConfigurations().findByName("runtimeClasspath");
    if (runtime == null) {
      return Collections.emptyList();
    }
    List<File> folders = new ArrayList<>();
    for (ResolvedComponentResult component : runtime.getIncoming().getResolutionResult().getAllComponents()) {
      Project module = component.getId() instanceof ProjectComponentIdentifier
          ? project.findProject(((ProjectComponentIdentifier) component.getId()).getProjectPath())
          : null;
      SourceSetContainer sets = module == null ? null : module.getExtensions().findByType(SourceSetContainer.class);
      SourceSet main = sets == null ? null : sets.findByName(SourceSet.MAIN_SOURCE_SET_NAME);
      if (main != null) {
        folders.addAll(main.getResources().getSrcDirs());
      }
    }
    return folders;
  }
}
