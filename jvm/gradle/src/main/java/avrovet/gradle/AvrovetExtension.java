package avrovet.gradle;

import org.gradle.api.file.ConfigurableFileCollection;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** The block {@code avrovet} of a build script. */
public interface AvrovetExtension {
  /** The files and folders to check. By default, those that the build compiles to classes, and those in src/main. */
  ConfigurableFileCollection getSources();

  /** More files and folders with shared types. */
  ConfigurableFileCollection getRefs();

  /** The released copies of shared types that git does not hold. */
  ConfigurableFileCollection getOldRefs();

  /** The released revision. By default, the default branch. */
  Property<String> getGit();

  /** Released files or folders, oldest first. */
  ConfigurableFileCollection getAgainst();

  /** One file with all released versions. */
  RegularFileProperty getHistory();

  /** The URL of a schema registry. Credentials come from the environment. */
  Property<String> getRegistry();

  /** Whether the lower versions among versioned files are the released ones. */
  Property<Boolean> getVersionedFiles();

  /** The compatibility level. By default, that of avrovet.toml. */
  Property<String> getMode();

  /** Any other flags of the command. */
  ListProperty<String> getArguments();

  /** Where the JUnit XML goes. */
  RegularFileProperty getJunit();

  /** A command to run in place of the artifact. */
  Property<String> getExecutable();

  /** Another binary, as GROUP:NAME:VERSION with an optional :CLASSIFIER. */
  Property<String> getArtifact();

  /** Skips the check. */
  Property<Boolean> getSkip();
}
