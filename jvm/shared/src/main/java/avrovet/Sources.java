package avrovet;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Avro sources of one module, and the places from which they take shared types. */
public final class Sources {
  public static final String NONE =
      "This module has no Avro schemas, so nothing is checked. If it has some, name them in `sources`.";

  private static final Pattern SCHEMA = Pattern.compile("(?i)\\.(avsc|avdl|avpr)$");
  private static final Pattern IDL = Pattern.compile("(?i)\\.avdl$");

  private final Set<File> checked = new LinkedHashSet<>();
  private final Set<File> refs = new LinkedHashSet<>();

  /**
   * Takes what the user has named, or else what the build compiles to classes, or else the usual folders.
   * A named path is kept even if it does not exist, so that a mistyped one is an error.
   */
  public Sources(File module, Collection<File> named, Collection<File> compiled) {
    named.forEach(path -> checked.add(normal(path)));
    if (checked.isEmpty()) {
      compiled.stream().filter(path -> holds(path, SCHEMA)).forEach(path -> checked.add(normal(path)));
    }
    for (File usual : new File[] {new File(module, "src/main/avro"), new File(module, "src/main")}) {
      if (checked.isEmpty() && holds(usual, SCHEMA)) {
        checked.add(normal(usual));
      }
    }
  }

  public boolean isEmpty() {
    return checked.isEmpty();
  }

  public void addRefs(Collection<File> paths) {
    paths.forEach(path -> refs.add(normal(path)));
  }

  /** An import among the sources stays a subject, since it may be registered on its own. */
  public void addImports(Collection<File> paths) {
    for (File path : paths) {
      if (checked.stream().noneMatch(source -> normal(path).toPath().startsWith(source.toPath()))) {
        refs.add(normal(path));
      }
    }
  }

  /** Java looks for the imports of IDL on the class path, which starts with the sources' own folders. */
  public void addClassPath(Collection<File> folders) {
    if (checked.stream().anyMatch(source -> holds(source, IDL))) {
      checked.stream().filter(File::isDirectory).forEach(refs::add);
      addImports(folders.stream().filter(folder -> holds(folder, SCHEMA)).collect(Collectors.toList()));
    }
  }

  Set<File> checked() {
    return checked;
  }

  Set<File> refs() {
    return refs;
  }

  private static File normal(File path) {
    return path.toPath().toAbsolutePath().normalize().toFile();
  }

  private static boolean holds(File path, Pattern name) {
    if (!path.exists()) {
      return false;
    }
    try (Stream<Path> files = Files.walk(path.toPath(), FileVisitOption.FOLLOW_LINKS)) {
      return files.anyMatch(file -> name.matcher(file.toString()).find());
    } catch (IOException error) {
      throw new UncheckedIOException(error);
    }
  }
}
