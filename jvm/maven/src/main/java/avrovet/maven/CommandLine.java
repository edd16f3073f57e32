package avrovet.maven;

import java.io.File;
import java.util.Arrays;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;

/** Maven lets a POM win over {@code -D}, so a job that asks for a stricter check would get the POM's in silence. */
final class CommandLine {
  private final Properties given;
  private final File module;

  CommandLine(Properties given, File module) {
    this.given = given;
    this.module = module;
  }

  String text(String name, String configured) {
    return given.getProperty("avrovet." + name, configured);
  }

  boolean flag(String name, boolean configured) {
    return Boolean.parseBoolean(text(name, String.valueOf(configured)));
  }

  List<String> texts(String name, List<String> configured) {
    String text = text(name, null);
    return text == null ? configured : Arrays.asList(text.split(","));
  }

  File file(String name, File configured) {
    String path = text(name, null);
    return path == null ? configured : inModule(path);
  }

  List<File> files(String name, List<File> configured) {
    List<String> paths = texts(name, null);
    return paths == null ? configured : paths.stream().map(this::inModule).collect(Collectors.toList());
  }

  private File inModule(String path) {
    return module.toPath().resolve(path).toFile();
  }
}
