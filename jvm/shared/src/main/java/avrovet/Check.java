package avrovet;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;

/** One run of {@code avrovet check}. The command has every rule, and this only words the call. */
public final class Check {
  private final Path module;
  private final Sources sources;
  private final List<String> released = new ArrayList<>();
  private final List<String> others = new ArrayList<>();

  public Check(File module, Sources sources) {
    this.module = module.toPath().toAbsolutePath().normalize();
    this.sources = sources;
  }

  /** Each may be null or empty. Without any of them, the released versions are on the default branch. */
  public Check released(
      String git, Collection<File> against, File history, String registry, boolean versionedFiles) {
    if (!against.isEmpty() && sources.areSeveralFound()) {
      throw new IllegalArgumentException("this module has schemas in "
          + sources.checked().stream().map(this::name).collect(Collectors.joining(" and "))
          + "; name in `sources` the place whose released copy `against` is");
    }
    add(released, "--git", git);
    against.forEach(path -> add(released, "--against", name(path)));
    add(released, "--history", history == null ? null : name(history));
    add(released, "--registry", registry);
    if (released.isEmpty() && !versionedFiles) {
      released.add("--git");
    }
    return this;
  }

  /** Adds a flag of the command, unless its value is null. */
  public Check flag(String flag, String value) {
    add(others, flag, value);
    return this;
  }

  public Check oldRefs(Collection<File> paths) {
    paths.forEach(path -> add(others, "--old-ref", name(path)));
    return this;
  }

  public Check arguments(List<String> arguments) {
    others.addAll(arguments);
    return this;
  }

  /** Runs the command in the module's folder. The caller has removed any earlier {@code junit}. */
  public Result run(File executable, File junit) throws IOException, InterruptedException {
    Files.createDirectories(junit.toPath().toAbsolutePath().getParent());
    List<String> command = new ArrayList<>();
    Collections.addAll(command, executable.getPath(), "check", "--junit=" + junit.getAbsolutePath());
    command.addAll(released);
    sources.refs().forEach(path -> add(command, "--ref", name(path)));
    command.addAll(others);
    command.add("--");
    sources.checked().forEach(path -> command.add(name(path)));

    Process process = new ProcessBuilder(command).directory(module.toFile()).redirectErrorStream(true).start();
    try (BufferedReader output = new BufferedReader(new InputStreamReader(process.getInputStream(), UTF_8))) {
      process.getOutputStream().close();
      List<String> report = output.lines().collect(Collectors.toList());
      return new Result(process.waitFor(), report, junit.isFile());
    } finally {
      process.destroy();
    }
  }

  /** Joined by "=", so that no value is taken for a flag. */
  private static void add(List<String> command, String flag, String value) {
    if (value != null) {
      command.add(flag + "=" + value);
    }
  }

  /** Reports then name a file from the module's folder. */
  private String name(File file) {
    Path path = module.resolve(file.toPath()).normalize();
    if (path.equals(module)) {
      return ".";
    }
    return (path.startsWith(module) ? module.relativize(path) : path).toString();
  }
}
