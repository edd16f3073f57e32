package avrovet;

import java.io.File;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Avro sources of one module, and the places from which they take shared types. */
public final class Sources {
  public static final String NONE =
      "This module has no Avro schemas of its own, so nothing is checked. If it has some, name them in `sources`.";

  private static final Pattern SCHEMA = Pattern.compile("(?i)\\.(avsc|avdl|avpr)$");
  private static final Pattern IDL = Pattern.compile("(?i)\\.avdl$");

  private final Set<Path> checked = new LinkedHashSet<>();
  private final Set<Path> refs = new LinkedHashSet<>();
  private final boolean isNamed;

  /**
   * Takes what the user has named, or else what the build compiles to classes and all else in {@code src/main}.
   * A named path is kept even if it does not exist, so that a mistyped one is an error.
   */
  public Sources(File module, File output, Collection<File> named, Collection<File> compiled) throws IOException {
    named.forEach(path -> checked.add(normal(path)));
    isNamed = !checked.isEmpty();
    List<Path> staged = new ArrayList<>();
    for (File path : compiled) {
      if (normal(path).startsWith(normal(output))) {
        staged.add(normal(path));
      } else {
        addOwn(normal(path));
      }
    }
    if (!isNamed) {
      for (Path path : children(normal(module).resolve("src/main"))) {
        addOwn(path);
      }
    }
    if (!staged.isEmpty()) {
      Originals originals = new Originals(normal(module), SCHEMA);
      for (Path path : staged) {
        addStaged(path, originals);
      }
    }
  }

  public boolean isEmpty() {
    return checked.isEmpty();
  }

  public void addRefs(Collection<File> paths) {
    paths.forEach(path -> refs.add(normal(path)));
  }

  /** Java looks for the imports of IDL on the class path, which starts with the sources' own folders. */
  public void addClassPath(Collection<File> folders) throws IOException {
    boolean hasIdl = false;
    for (Path source : checked) {
      hasIdl |= !filesIn(source, IDL).isEmpty();
    }
    if (!hasIdl) {
      return;
    }
    checked.stream().filter(Files::isDirectory).forEach(refs::add);
    for (File folder : folders) {
      if (!isChecked(normal(folder)) && !filesIn(normal(folder), SCHEMA).isEmpty()) {
        refs.add(normal(folder));
      }
    }
  }

  boolean areSeveralFound() {
    return !isNamed && checked.size() > 1;
  }

  List<File> checked() {
    return checked.stream().map(Path::toFile).collect(Collectors.toList());
  }

  List<File> refs() {
    return refs.stream().map(Path::toFile).collect(Collectors.toList());
  }

  private boolean isChecked(Path path) {
    return checked.stream().anyMatch(path::startsWith);
  }

  /** No two checked paths overlap. Beside named sources, the rest only lends types. */
  private void addOwn(Path path) throws IOException {
    if (isChecked(path) || filesIn(path, SCHEMA).isEmpty()) {
      return;
    }
    if (isNamed) {
      refs.add(path);
    } else if (checked.stream().noneMatch(source -> source.startsWith(path))) {
      checked.add(path);
    } else {
      for (Path child : children(path)) {
        addOwn(child);
      }
    }
  }

  /** Git has no history of what the build copies into its own folder, so the original stands in for each copy. */
  private void addStaged(Path path, Originals originals) throws IOException {
    if (!isNamed && !Files.exists(path)) {
      throw new IOException("the build generates classes from " + path
          + ", which is not there yet; run the check after the classes are generated, or name its `sources`");
    }
    List<Path> copies = filesIn(path, SCHEMA);
    List<Path> ofDependencies = new ArrayList<>();
    for (Path copy : copies) {
      Optional<Path> original = originals.of(copy);
      if (original.isPresent()) {
        addOwn(original.get());
      } else {
        ofDependencies.add(copy);
      }
    }
    if (ofDependencies.size() < copies.size()) {
      refs.addAll(ofDependencies);
    } else if (!copies.isEmpty()) {
      refs.add(path);
    }
  }

  private static Path normal(File path) {
    return path.toPath().toAbsolutePath().normalize();
  }

  private static List<Path> children(Path folder) throws IOException {
    if (!Files.isDirectory(folder)) {
      return new ArrayList<>();
    }
    try (Stream<Path> paths = Files.list(folder)) {
      return paths.sorted().collect(Collectors.toList());
    }
  }

  private static List<Path> filesIn(Path path, Pattern name) throws IOException {
    if (!Files.exists(path)) {
      return new ArrayList<>();
    }
    try (Stream<Path> files = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
      return files.filter(file -> name.matcher(file.toString()).find()).sorted().collect(Collectors.toList());
    }
  }
}
