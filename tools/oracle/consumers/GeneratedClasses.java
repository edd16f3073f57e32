import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import javax.tools.Diagnostic;
import javax.tools.DiagnosticCollector;
import javax.tools.JavaCompiler;
import javax.tools.JavaFileObject;
import javax.tools.StandardJavaFileManager;
import javax.tools.StandardLocation;
import javax.tools.ToolProvider;
import org.apache.avro.Schema;
import org.apache.avro.compiler.specific.SpecificCompiler;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumReader;

/** Generates a schema's classes with default settings, compiles them, and reads data with them. */
final class GeneratedClasses {
  private static final JavaCompiler JAVAC = ToolProvider.getSystemJavaCompiler();
  /** Kept, since it holds the open jars. */
  private static final StandardJavaFileManager FILES =
      JAVAC.getStandardFileManager(null, Locale.ROOT, StandardCharsets.UTF_8);

  private GeneratedClasses() { }

  static void answer(JsonNode request, ObjectNode reply) throws IOException {
    Schema schema = ConsumerOracle.schema(request.get("schema"));
    Path folder = Files.createTempDirectory("avrovet-classes");
    Thread thread = Thread.currentThread();
    ClassLoader usual = thread.getContextClassLoader();
    try (URLClassLoader loader = new URLClassLoader(new URL[] {folder.toUri().toURL()})) {
      String error = compile(schema, folder);
      reply.put("compiles", error == null).put("error", error);
      thread.setContextClassLoader(loader);
      ArrayNode writers = reply.putArray("writers");
      for (JsonNode writer : error == null ? request.path("writers") : writers) {
        read(ConsumerOracle.schema(writer.get("schema")), writer.path("hex"), loader, writers.addObject());
      }
    } finally {
      thread.setContextClassLoader(usual);
      try (Stream<Path> paths = Files.walk(folder)) {
        paths.sorted(Comparator.reverseOrder()).forEach(path -> path.toFile().delete());
      }
    }
  }

  /** Returns the first error, or null. */
  private static String compile(Schema schema, Path folder) throws IOException {
    try {
      SpecificCompiler generator = new SpecificCompiler(schema);
      generator.setOutputCharacterEncoding("UTF-8");
      generator.compileToDestination(null, folder.toFile());
    } catch (RuntimeException | StackOverflowError e) {
      return ConsumerOracle.describe(e);
    }
    List<Path> sources;
    try (Stream<Path> paths = Files.walk(folder)) {
      sources = paths.filter(Files::isRegularFile).toList();
    }
    if (sources.isEmpty()) {
      return null;
    }
    FILES.setLocationFromPaths(StandardLocation.CLASS_OUTPUT, List.of(folder));
    DiagnosticCollector<JavaFileObject> diagnostics = new DiagnosticCollector<>();
    List<String> options = List.of("-proc:none", "-nowarn", "-g:none");
    JAVAC.getTask(null, FILES, diagnostics, options, null, FILES.getJavaFileObjectsFromPaths(sources)).call();
    return diagnostics.getDiagnostics().stream()
        .filter(diagnostic -> diagnostic.getKind() == Diagnostic.Kind.ERROR)
        .map(diagnostic -> diagnostic.getMessage(Locale.ROOT))
        .findFirst()
        .orElse(null);
  }

  private static void read(Schema writer, JsonNode data, ClassLoader loader, ObjectNode reply) {
    SpecificData classes = new SpecificData(loader);
    List<String> missing = new ArrayList<>();
    Schema reader;
    try {
      reader = readerSchema(writer, classes, missing);
    } catch (RuntimeException | LinkageError | StackOverflowError e) {
      reply.put("error", ConsumerOracle.describe(e));
      return;
    }
    missing.forEach(reply.putArray("missing")::add);
    ArrayNode errors = reply.putArray("errors");
    for (JsonNode hex : missing.contains(writer.getFullName()) ? errors : data) {
      try {
        Class<?> own = reader.getType() == Schema.Type.RECORD ? classes.getClass(reader) : null;
        SpecificData model = own == null ? classes : SpecificData.getForClass(own);
        new SpecificDatumReader<>(writer, reader, model).read(null, ConsumerOracle.decoder(hex));
        errors.addNull();
      } catch (IOException | RuntimeException | LinkageError | StackOverflowError e) {
        errors.add(ConsumerOracle.describe(e));
      }
    }
  }

  /** As Confluent's deserializer does without a value type: each class is found by the writer's name. */
  private static Schema readerSchema(Schema writer, SpecificData classes, List<String> missing) {
    return switch (writer.getType()) {
      case UNION -> Schema.createUnion(
          writer.getTypes().stream().map(branch -> readerSchema(branch, classes, missing)).toList());
      case ARRAY -> Schema.createArray(readerSchema(writer.getElementType(), classes, missing));
      case MAP -> Schema.createMap(readerSchema(writer.getValueType(), classes, missing));
      case RECORD, ENUM, FIXED -> {
        Class<?> found = classes.getClass(writer);
        if (found == null) {
          missing.add(writer.getFullName());
        }
        yield found == null ? writer : classes.getSchema(found);
      }
      default -> writer;
    };
  }
}
