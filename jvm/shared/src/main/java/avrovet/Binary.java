package avrovet;

import java.io.File;
import java.io.IOException;
import java.util.Locale;

/** The command as a Maven artifact, with the classifiers that protoc has. */
public final class Binary {
  public static final String EXTENSION = "exe";

  private Binary() {}

  public static String ofVersion(String version) {
    return "avrovet:avrovet:" + version;
  }

  /** The group, the name, the version and the classifier. Without one, the classifier is this platform's. */
  public static String[] parts(String artifact) {
    String[] parts = artifact.split(":");
    if (parts.length != 3 && parts.length != 4) {
      throw new IllegalArgumentException(
          "`" + artifact + "` is no artifact; write GROUP:NAME:VERSION, or GROUP:NAME:VERSION:CLASSIFIER");
    }
    return new String[] {parts[0], parts[1], parts[2], parts.length == 4 ? parts[3] : classifier()};
  }

  public static String notFound(String artifact) {
    return "No repository of this build has avrovet's binary " + String.join(":", parts(artifact))
        + ". Add one that has it where this module gets its dependencies,"
        + " or install the command and name it in `executable`.";
  }

  /** A repository keeps no permissions. */
  public static File runnable(File file) throws IOException {
    if (!file.canExecute() && !file.setExecutable(true, false)) {
      throw new IOException("cannot make " + file + " executable; copy it, and name the copy in `executable`");
    }
    return file;
  }

  /** A bare name is looked for on the PATH, and any other path starts at the module. */
  public static File named(File module, String executable) {
    File file = new File(executable);
    return file.getParent() == null ? file : module.toPath().resolve(executable).toFile();
  }

  private static String classifier() {
    String system = System.getProperty("os.name").toLowerCase(Locale.ROOT).split(" ")[0];
    String processor = System.getProperty("os.arch").replace("amd64", "x86_64").replace("aarch64", "aarch_64");
    return (system.equals("mac") ? "osx" : system) + "-" + processor;
  }
}
