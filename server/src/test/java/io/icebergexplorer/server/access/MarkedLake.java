package io.icebergexplorer.server.access;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.catalog.ViewCatalog;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types.ListType;
import org.apache.iceberg.types.Types.LongType;
import org.apache.iceberg.types.Types.StringType;
import org.apache.iceberg.types.Types.StructType;

/**
 * Tables with a mark on all that {@link #ACCESS} keeps back: values hold {@code zqxmark} or are
 * {@link #NUMBER}, and names start with {@code vip}.
 */
final class MarkedLake implements AutoCloseable {
  static final long NUMBER = 7_770_001_777L;
  static final String ACCESS =
      """
      "access": {"deny": ["t.vipsalaries", "viphr.*"],
                 "hidden_columns": ["t.customers.vipemail", "t.customers.address.vipzip", "*.vipphone",
                                    "t.*.vipregion", "t.ranked.vipscore"]}""";

  /** A semantic model that describes what is hidden, too. */
  static final String MODEL =
      """
    semantic_model:
      - name: shop
        datasets:
          - name: customers
            source: t.customers
            primary_key: [vipemail]
            fields:
              - {name: contact, description: The mailbox zqxmark-field, expression: {dialects: [{dialect: ANSI_SQL, expression: vipemail}]}}
          - {name: pay, source: t.vipsalaries, description: The salary zqxmark-dataset}
        relationships:
          - {name: zqxmark-join, from: pay, to: customers, from_columns: [id], to_columns: [id]}
        metrics:
          - {name: reach, expression: {dialects: [{dialect: ANSI_SQL, expression: "COUNT(customers.contact = 'zqxmark-metric')"}]}}
    """;

  final TestLake lake;

  MarkedLake(Path folder) {
    lake = new TestLake(folder);
    customers();
    regional("regional");
    TableWriter broken = regional("broken");
    Stream.of("north", "south")
        .forEach(
            region ->
                broken
                    .table()
                    .io()
                    .deleteFile(
                        broken.table().location()
                            + "/data/vipregion=zqxmark "
                            + region
                            + "/rows.parquet"));
    ranked();
    denied();
    view("names", "SELECT id, name FROM customers", "name");
    view(
        "filtered",
        "SELECT id, name FROM t.customers c WHERE c.`vipemail` <> 'zqxmark-literal'",
        "name");
    view("starred", "SELECT * FROM ranked", "label");
    view("former", "SELECT n, vipmail FROM (SELECT 1 AS n) one, /* both */ customers", "label");
    view("nested", "SELECT id, name FROM filtered", "name");
  }

  @Override
  public void close() {
    lake.close();
  }

  /** The hidden column is renamed, and equality deletes find their rows by it. */
  private void customers() {
    StructType address =
        StructType.of(
            optional(10, "city", StringType.get()), optional(11, "vipzip", StringType.get()));
    StructType contact =
        StructType.of(
            optional(21, "kind", StringType.get()), optional(22, "vipphone", StringType.get()));
    TableWriter writer =
        lake.create(
            "customers",
            new Schema(
                required(1, "id", LongType.get()),
                optional(2, "vipmail", StringType.get(), "Such as zqxmark-comment"),
                optional(3, "name", StringType.get()),
                optional(4, "address", address),
                optional(5, "contacts", ListType.ofOptional(20, contact))),
            "spark.sql.statistics.colStats.vipmail.max",
            "zqxmark-property",
            "write.metadata.metrics.column.name",
            "full");
    Table table = writer.table();
    writer.append(customer(writer, 1), customer(writer, 2));
    table.manageSnapshots().createTag("early", table.currentSnapshot().snapshotId()).commit();
    table.updateSchema().renameColumn("vipmail", "vipemail").commit();
    table
        .newFastAppend()
        .appendFile(writer.dataFile(List.of(customer(writer, 3), customer(writer, 4))))
        .set("loaded-where", "vipemail > 'zqxmark-summary'")
        .commit();
    writer.delete(
        writer.equalityDeletes(
            List.of("vipemail"),
            TableWriter.record(table.schema().select("vipemail").asStruct(), "zqxmark-2")));
  }

  private static Record customer(TableWriter writer, long id) {
    Schema schema = writer.table().schema();
    return writer.row(
        id,
        "zqxmark-" + id,
        "name " + id,
        TableWriter.record(schema.findType("address").asStructType(), "Oslo", "zqxmark-zip"),
        List.of(
            TableWriter.record(
                schema.findType("contacts.element").asStructType(), "home", "zqxmark-phone")));
  }

  /**
   * The hidden column is in partition values, folders and summaries, and scopes an equality delete.
   */
  private TableWriter regional(String name) {
    Schema schema =
        new Schema(
            required(1, "id", LongType.get()),
            optional(2, "vipregion", StringType.get()),
            optional(3, "name", StringType.get()));
    TableWriter writer =
        lake.create(
            name,
            PartitionSpec.builderFor(schema).identity("vipregion").identity("name").build(),
            "write.summary.partition-limit",
            "10");
    List<DataFile> files =
        Stream.of("zqxmark north", "zqxmark south")
            .map(
                region ->
                    writer.dataFile(
                        "vipregion=" + region + "/rows",
                        List.of(writer.row(1L, region, "a"), writer.row(2L, region, "a"))))
            .toList();
    writer.commit(files, List.of());
    if (name.equals("regional")) {
      Table table = writer.table();
      table.manageSnapshots().createTag("early", table.currentSnapshot().snapshotId()).commit();
      writer.delete(
          writer.equalityDeletes(
              List.of("id"),
              table.spec(),
              files.get(0).partition(),
              List.of(TableWriter.record(schema.select("id").asStruct(), 1L))));
      writer.delete(writer.positionDeletes(Map.of(files.get(1), List.of(1L))));
    }
    return writer;
  }

  /** Format version 1, sorted and keyed by the hidden column. */
  private void ranked() {
    TableWriter writer =
        lake.create(
            "ranked",
            new Schema(
                List.of(
                    required(1, "id", LongType.get()),
                    required(2, "vipscore", LongType.get()),
                    optional(3, "name", StringType.get())),
                Set.of(1, 2)),
            "format-version",
            "1");
    Table table = writer.table();
    table.replaceSortOrder().asc("vipscore").asc("id").commit();
    writer.append(writer.row(1L, NUMBER, "a"));
    table.manageSnapshots().createTag("early", table.currentSnapshot().snapshotId()).commit();
    writer.append(writer.row(2L, NUMBER, "b"));
  }

  private void denied() {
    Schema schema =
        new Schema(required(1, "id", LongType.get()), optional(2, "name", StringType.get()));
    ((SupportsNamespaces) lake.catalog())
        .createNamespace(Namespace.of("viphr"), Map.of("comment", "zqxmark-namespace"));
    for (TableIdentifier name :
        List.of(TableIdentifier.of("t", "vipsalaries"), TableIdentifier.of("viphr", "reviews"))) {
      TableWriter writer =
          new TableWriter(
              lake.catalog()
                  .createTable(
                      name,
                      schema,
                      PartitionSpec.unpartitioned(),
                      Map.of("comment", "zqxmark-table")));
      writer.append(writer.row(NUMBER, "zqxmark-denied"));
    }
  }

  private void view(String name, String sql, String second) {
    ((ViewCatalog) lake.catalog())
        .buildView(TableIdentifier.of("t", name))
        .withSchema(
            new Schema(optional(1, "id", LongType.get()), optional(2, second, StringType.get())))
        .withDefaultNamespace(Namespace.of("t"))
        .withQuery("spark", sql)
        .create();
  }
}
