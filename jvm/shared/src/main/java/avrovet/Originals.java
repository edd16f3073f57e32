package avrovet;

import java.io.IOException;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** The files of a repository from which its build may have copied a schema. */
final class Originals {
  private static final Pattern NO_SOURCES = Pattern.compile("\\..*|build|target|node_modules");

  private final Path module;
  private final Map<Path, List<Path>> byName = new HashMap<>();

  Originals(Path module) throws IOException {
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
        byName.computeIfAbsent(file.getFileName(), name -> new ArrayList<>()).add(file);
        return FileVisitResult.CONTINUE;
      }
    });
  }

  /** A file of this name with the same bytes, or else one in the module, since a copy can be filtered. Or null. */
  Path of(Path copy) throws IOException {
    List<Path> namesakes = new ArrayList<>(byName.getOrDefault(copy.getFileName(), Collections.emptyList()));
    namesakes.remove(copy);
    namesakes.sort(Comparator.comparing((Path file) -> !file.startsWith(module)).thenComparing(file -> file));
    byte[] bytes = Files.readAllBytes(copy);
    for (Path namesake : namesakes) {
      if (Arrays.equals(Files.readAllBytes(namesake), bytes)) {
        return namesake;
      }
    }
    return namesakes.stream().filter(file -> file.startsWith(module)).findFirst().orElse(null);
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
