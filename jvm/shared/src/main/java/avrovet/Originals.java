package avrovet;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** The files of a repository from which its build may have copied a schema. */
final class Originals {
  private static final Pattern NO_SOURCES = Pattern.compile("\\..*|build|target|node_modules");

  private final Path module;
  private final Set<Path> schemas = new TreeSet<>();

  Originals(Path module, Pattern name) throws IOException {
    this.module = module;
    Path repository = repositoryAround(module);
    Files.walkFileTree(repository, new SimpleFileVisitor<Path>() {
      @Override
      public FileVisitResult preVisitDirectory(Path folder, BasicFileAttributes attributes) {
        boolean isSkipped = !module.startsWith(folder)
            && (folder.endsWith("src/test") || NO_SOURCES.matcher(folder.getFileName().toString()).matches());
        return isSkipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
      }

      @Override
      public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
        if (name.matcher(file.toString()).find()) {
          schemas.add(file);
        }
        return FileVisitResult.CONTINUE;
      }
    });
  }

  /** A file with the same bytes, since a copy can be renamed, or else of the same name, since it can be filtered. */
  Optional<Path> of(Path copy) throws IOException {
    List<Path> candidates = new ArrayList<>(schemas);
    candidates.remove(copy);
    candidates.sort(Comparator.comparing((Path file) -> !file.endsWith(copy.getFileName()))
        .thenComparing(file -> !file.startsWith(module)));
    byte[] bytes = Files.readAllBytes(copy);
    for (Path file : candidates) {
      if (file.toFile().length() == bytes.length && Arrays.equals(Files.readAllBytes(file), bytes)) {
        return Optional.of(file);
      }
    }
    return candidates.stream().filter(file -> file.endsWith(copy.getFileName())).findFirst();
  }

  private static Path repositoryAround(Path module) {
    for (Path folder = module; folder != null; folder = folder.getParent()) {
      if (Files.exists(folder.resolve(".git"))) {
        return folder;
      }
    }
    return module;
  }
}
