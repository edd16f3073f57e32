import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.apicurio.registry.utils.converter.avro.AvroData;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.Date;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.data.Struct;

/** What a sink connector receives from the Avro converter. */
final class Connect {
  private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

  private Connect() { }

  static void answer(JsonNode request, ObjectNode reply) {
    org.apache.avro.Schema schema = ConsumerOracle.schema(request.get("schema"));
    try {
      new AvroData(1).toConnectSchema(schema);
    } catch (RuntimeException | StackOverflowError e) {
      reply.put("error", ConsumerOracle.describe(e));
      return;
    }
    ArrayNode results = reply.putArray("results");
    for (JsonNode hex : request.path("hex")) {
      try {
        SchemaAndValue converted = convert(schema, hex);
        JsonNode value = converted == null ? NODES.nullNode() : render(converted.schema(), converted.value());
        results.addObject().set("value", value);
      } catch (IOException | RuntimeException | StackOverflowError e) {
        results.addObject().put("error", ConsumerOracle.describe(e));
      }
    }
  }

  static SchemaAndValue convert(org.apache.avro.Schema schema, JsonNode hex) throws IOException {
    GenericData data = new GenericData();
    data.setFastReaderEnabled(false);
    Object datum = new GenericDatumReader<>(schema, schema, data).read(null, ConsumerOracle.decoder(hex));
    return new AvroData(1).toConnectData(schema, datum);
  }

  /**
   * A value of Connect's, as `Struct.get` gives it, or without a schema a value of a table's row.
   * Each leaf is a text that names its kind, so that equal values have equal texts.
   */
  static JsonNode render(Schema schema, Object value) {
    Schema inner = value instanceof List<?> || value instanceof Map<?, ?> ? itemsOf(schema) : null;
    ObjectNode members = NODES.objectNode();
    if (value instanceof Struct struct) {
      struct.schema().fields().forEach(field -> members.set(field.name(), render(field.schema(), struct.get(field))));
    } else if (value instanceof Record row) {
      row.struct().fields().forEach(field -> members.set(field.name(), render(null, row.getField(field.name()))));
    } else if (value instanceof Map<?, ?> map) {
      map.forEach((key, item) -> members.set(key.toString(), render(inner, item)));
    } else if (value instanceof List<?> list) {
      ArrayNode items = NODES.arrayNode();
      list.forEach(item -> items.add(render(inner, item)));
      return items;
    } else {
      return value == null ? NODES.nullNode() : NODES.textNode(leaf(schema, value));
    }
    return members;
  }

  private static Schema itemsOf(Schema schema) {
    return schema == null ? null : schema.valueSchema();
  }

  private static String leaf(Schema schema, Object value) {
    if (value instanceof Date date) {
      OffsetDateTime time = Instant.ofEpochMilli(date.getTime()).atOffset(ZoneOffset.UTC);
      return leaf(null, switch (schema.name()) {
        case org.apache.kafka.connect.data.Date.LOGICAL_NAME -> time.toLocalDate();
        case org.apache.kafka.connect.data.Time.LOGICAL_NAME -> time.toLocalTime();
        default -> time;
      });
    }
    if (value instanceof OffsetDateTime || value instanceof LocalDate || value instanceof LocalTime) {
      return "time " + value;
    }
    if (value instanceof BigDecimal number) {
      return "number " + number.stripTrailingZeros().toPlainString();
    }
    if (value instanceof Float || value instanceof Double) {
      double number = ((Number) value).doubleValue();
      return Double.isFinite(number) ? leaf(null, new BigDecimal(number)) : "number " + number;
    }
    if (value instanceof ByteBuffer buffer) {
      return leaf(null, ByteBuffers.toByteArray(buffer));
    }
    if (value instanceof byte[] bytes) {
      return "bytes " + HexFormat.of().formatHex(bytes);
    }
    return (value instanceof Number ? "number " : value instanceof Boolean ? "boolean " : "text ") + value;
  }
}
