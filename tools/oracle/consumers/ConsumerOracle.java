import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import org.apache.avro.Schema;
import org.apache.avro.io.BinaryDecoder;
import org.apache.avro.io.DecoderFactory;

/** A JSON Lines front end to generated classes and to sinks. The protocol is in README.md. */
public final class ConsumerOracle {
  static final ObjectMapper JSON = JsonMapper.builder().enable(JsonWriteFeature.ESCAPE_NON_ASCII).build();
  private static final int MAX_MESSAGE_LENGTH = 400;

  private ConsumerOracle() { }

  public static void main(String[] args) throws IOException {
    BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line = in.readLine(); line != null; line = in.readLine()) {
      ObjectNode reply = JSON.createObjectNode().put("ok", true);
      try {
        JsonNode request = JSON.readTree(line);
        switch (request.path("op").asText()) {
          case "classes" -> GeneratedClasses.answer(request, reply);
          case "connect" -> Connect.answer(request, reply);
          case "iceberg" -> IcebergSink.answer(request, reply);
          default -> throw new IllegalArgumentException("unknown op");
        }
      } catch (Exception | StackOverflowError e) {
        reply.removeAll().put("ok", false).put("error", describe(e));
      }
      System.out.println(JSON.writeValueAsString(reply));
    }
  }

  /** Parses as the registry's clients do, which leave defaults unchecked. */
  static Schema schema(JsonNode text) {
    return new Schema.Parser().setValidateDefaults(false).parse(text.textValue());
  }

  static BinaryDecoder decoder(JsonNode hex) {
    return DecoderFactory.get().binaryDecoder(HexFormat.of().parseHex(hex.textValue()), null);
  }

  /** The innermost cause, which is the one that says what happened. */
  static String describe(Throwable error) {
    Throwable cause = error;
    while (cause.getCause() != null) {
      cause = cause.getCause();
    }
    String text = cause.getClass().getSimpleName() + ": " + cause.getMessage();
    return text.length() > MAX_MESSAGE_LENGTH ? text.substring(0, MAX_MESSAGE_LENGTH) + "..." : text;
  }
}
