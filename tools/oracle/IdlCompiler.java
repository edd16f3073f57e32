import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.avro.Protocol;
import org.apache.avro.Schema;

/** Compiles an .avdl or .avpr file. The two Avro lines have different compilers, hence the reflection. */
final class IdlCompiler {
  private final boolean isOldCompiler;
  private final List<String> importFolders;

  /** Java refuses the file. */
  static final class Refusal extends Exception {
    private static final long serialVersionUID = 1L;

    Refusal(Throwable cause) {
      super(cause);
    }
  }

  IdlCompiler(String avroVersion, List<String> importFolders) {
    this.isOldCompiler = avroVersion.startsWith("1.11");
    this.importFolders = importFolders;
  }

  ObjectNode compile(String path) throws Refusal, ReflectiveOperationException {
    // The lexer of 1.12 skips what it does not know, and says so only on standard error.
    ByteArrayOutputStream complaints = new ByteArrayOutputStream();
    PrintStream standardError = System.err;
    System.setErr(new PrintStream(complaints, true, StandardCharsets.UTF_8));
    try (URLClassLoader classPath = classPath()) {
      Thread.currentThread().setContextClassLoader(classPath);
      File file = new File(path).getAbsoluteFile();
      ObjectNode compiled;
      if (path.endsWith(".avpr")) {
        compiled = describe(Protocol.parse(file));
      } else if (isOldCompiler) {
        compiled = withOldCompiler(file, classPath);
      } else {
        compiled = withIdlReader(file.toPath());
      }
      return compiled.put("skipped", complaints.toString(StandardCharsets.UTF_8));
    } catch (InvocationTargetException e) {
      throw new Refusal(e.getCause());
    } catch (IOException | RuntimeException | StackOverflowError e) {
      throw new Refusal(e);
    } finally {
      System.setErr(standardError);
    }
  }

  private URLClassLoader classPath() throws IOException {
    URL[] urls = new URL[importFolders.size()];
    for (int i = 0; i < urls.length; i++) {
      urls[i] = new File(importFolders.get(i)).toURI().toURL();
    }
    return new URLClassLoader(urls, IdlCompiler.class.getClassLoader());
  }

  private static ObjectNode withOldCompiler(File file, ClassLoader classPath)
      throws ReflectiveOperationException {
    Class<?> compiler = Class.forName("org.apache.avro.compiler.idl.Idl");
    Object idl = compiler.getConstructor(File.class, ClassLoader.class).newInstance(file, classPath);
    return describe((Protocol) call(idl, "CompilationUnit"));
  }

  @SuppressWarnings("unchecked")
  private static ObjectNode withIdlReader(Path path) throws ReflectiveOperationException {
    Class<?> reader = Class.forName("org.apache.avro.idl.IdlReader");
    Object file = reader.getMethod("parse", Path.class).invoke(reader.getConstructor().newInstance(), path);
    if (call(file, "getProtocol") instanceof Protocol protocol) {
      return describe(protocol);
    }
    ObjectNode compiled = describe(((Map<String, Schema>) call(file, "getNamedSchemas")).values());
    if (call(file, "getMainSchema") instanceof Schema main) {
      compiled.put("main", main.toString());
    }
    return compiled;
  }

  private static Object call(Object target, String method) throws ReflectiveOperationException {
    return target.getClass().getMethod(method).invoke(target);
  }

  private static ObjectNode describe(Collection<Schema> types) {
    ObjectNode compiled = JsonNodeFactory.instance.objectNode();
    ObjectNode named = compiled.putObject("types");
    for (Schema type : types) {
      named.put(type.getFullName(), type.toString());
    }
    return compiled;
  }

  private static ObjectNode describe(Protocol protocol) {
    ObjectNode compiled = describe(protocol.getTypes());
    ObjectNode messages = compiled.putObject("messages");
    for (Protocol.Message message : protocol.getMessages().values()) {
      // A request has no name, and needs one to be printed as a schema.
      List<Schema.Field> parameters =
          message.getRequest().getFields().stream().map(field -> new Schema.Field(field, field.schema())).toList();
      messages
          .putObject(message.getName())
          .put("request", Schema.createRecord("request", null, null, false, parameters).toString())
          .put("response", message.getResponse().toString())
          .put("errors", message.getErrors().toString())
          .put("one_way", message.isOneWay());
    }
    return compiled;
  }
}
