import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.UpdateSchema;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.connect.IcebergSinkConfig;
import org.apache.iceberg.connect.data.IcebergWriterResult;
import org.apache.iceberg.connect.data.SinkWriter;
import org.apache.iceberg.data.IcebergGenerics;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.inmemory.InMemoryCatalog;
import org.apache.iceberg.inmemory.InMemoryFileIO;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.kafka.connect.data.SchemaAndValue;
import org.apache.kafka.connect.sink.SinkRecord;

/** Iceberg's sink for Connect, with table creation and evolution on, and a table in memory. */
final class IcebergSink {
  private static final TableIdentifier TABLE = TableIdentifier.of("lake", "events");
  private static final IcebergSinkConfig CONFIG = new IcebergSinkConfig(Map.of(
      "topics", "events",
      "iceberg.tables", TABLE.toString(),
      "iceberg.catalog.type", "rest", // One must be named, and is never used.
      "iceberg.tables.auto-create-enabled", "true",
      "iceberg.tables.evolve-schema-enabled", "true",
      "iceberg.tables.write-props.write.format.default", "avro"));

  private final InMemoryCatalog catalog = new InMemoryCatalog();

  private IcebergSink() {
    catalog.initialize("memory", Map.of());
    catalog.createNamespace(Namespace.of("lake"));
  }

  static void answer(JsonNode request, ObjectNode reply) throws ReflectiveOperationException {
    forgetFiles();
    IcebergSink sink = new IcebergSink();
    ArrayNode versions = reply.putArray("versions");
    for (JsonNode version : request.path("versions")) {
      version.path("alter").forEach(sink::alter);
      org.apache.avro.Schema schema = ConsumerOracle.schema(version.get("schema"));
      ArrayNode results = versions.addArray();
      for (JsonNode hex : version.path("hex")) {
        ObjectNode result = results.addObject();
        try {
          SchemaAndValue received = Connect.convert(schema, hex);
          if (received != null) {
            result.set("received", Connect.render(received.schema(), received.value()));
            result.set("row", Connect.render(null, sink.store(received)));
          }
        } catch (IOException | RuntimeException | StackOverflowError e) {
          result.put("error", ConsumerOracle.describe(e));
        }
      }
    }
    if (sink.catalog.tableExists(TABLE)) {
      reply.put("table", sink.catalog.loadTable(TABLE).schema().asStruct().toString());
    }
  }

  /** All catalogs in memory share one map of files, which nothing else empties. */
  private static void forgetFiles() throws ReflectiveOperationException {
    Field files = InMemoryFileIO.class.getDeclaredField("IN_MEMORY_FILES");
    files.setAccessible(true);
    ((Map<?, ?>) files.get(null)).clear();
  }

  /** What `ALTER TABLE` does to one column. */
  private void alter(JsonNode change) {
    UpdateSchema update = catalog.loadTable(TABLE).updateSchema();
    String column = change.get("column").textValue();
    if (change.has("rename_to")) {
      update.renameColumn(column, change.get("rename_to").textValue());
    } else {
      update.makeColumnOptional(column);
    }
    update.commit();
  }

  /** Returns the row that the record becomes, and leaves the table without rows. */
  private Record store(SchemaAndValue received) throws IOException {
    SinkWriter writer = new SinkWriter(catalog, CONFIG);
    writer.save(List.of(new SinkRecord("events", 0, null, null, received.schema(), received.value(), 0)));
    List<IcebergWriterResult> results = writer.completeWrite().writerResults();
    Table table = catalog.loadTable(TABLE);
    table.newDelete().deleteFromRowFilter(org.apache.iceberg.expressions.Expressions.alwaysTrue()).commit();
    AppendFiles append = table.newFastAppend();
    results.forEach(result -> result.dataFiles().forEach(append::appendFile));
    append.commit();
    try (CloseableIterable<Record> rows = IcebergGenerics.read(table).build()) {
      return rows.iterator().next();
    }
  }
}
