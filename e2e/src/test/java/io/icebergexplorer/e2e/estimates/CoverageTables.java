package io.icebergexplorer.e2e.estimates;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Iterables;
import io.icebergexplorer.e2e.Servers;
import io.icebergexplorer.sandbox.demo.WithoutHadoopDefaults;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.lake.Tpch;
import io.icebergexplorer.text.Sql;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/** Writes the public data of the coverage benchmark, in several layouts. */
final class CoverageTables {
  private static final Schema FLIGHTS =
      new Schema(
          NestedField.optional(1, "ts", Types.TimestampType.withoutZone()),
          NestedField.optional(2, "delay", Types.LongType.get()),
          NestedField.optional(3, "distance", Types.LongType.get()),
          NestedField.optional(4, "origin", Types.StringType.get()),
          NestedField.optional(5, "destination", Types.StringType.get()));
  private static final Schema STRIKES =
      new Schema(
          NestedField.optional(1, "day", Types.DateType.get()),
          NestedField.optional(2, "daylight", Types.StringType.get()),
          NestedField.optional(3, "cost", Types.LongType.get()),
          NestedField.optional(4, "knots", Types.LongType.get()));

  private static final Schema CALENDAR =
      new Schema(
          NestedField.optional(1, "day", Types.DateType.get()),
          NestedField.optional(2, "quarter", Types.LongType.get()));

  private final TestLake lake;
  private final Statement duckDb;
  private final Path folder;

  private CoverageTables(TestLake lake, Statement duckDb, Path folder) {
    this.lake = lake;
    this.duckDb = duckDb;
    this.folder = folder;
  }

  /** Writes the tables that these queries name. */
  static void write(TestLake lake, Path folder, String queries) throws SQLException, IOException {
    Path flights = Path.of(Iterables.getLast(Servers.run("flights.sh", Map.of()).lines().toList()));
    try (Connection connection = DriverManager.getConnection("jdbc:duckdb:");
        Statement duckDb = connection.createStatement()) {
      // One thread writes the same row groups each time.
      duckDb.execute("SET memory_limit = '1GB'; SET temp_directory = ''; SET threads = 1");
      duckDb.execute(
          "CREATE TABLE flights AS SELECT date AS ts, delay, distance, origin, destination FROM "
              + Sql.string(flights.toString())
              + " ORDER BY ts");
      duckDb.execute(
          """
          CREATE TABLE strikes AS
          SELECT "Flight Date" AS day, "Time of day" AS daylight, "Cost Total $" AS cost, "Speed IAS in knots" AS knots
          FROM %s ORDER BY day
          """
              .formatted(Sql.string(flights.resolveSibling("birdstrikes.csv").toString())));
      duckDb.execute(
          "CREATE TABLE calendar AS SELECT DISTINCT ts::DATE AS day, quarter(ts) AS quarter FROM flights ORDER BY 1");
      CoverageTables tables = new CoverageTables(lake, duckDb, folder);
      for (String name :
          List.of(
              "by_month",
              "by_day",
              "by_origin",
              "with_deletes",
              "strikes",
              "in_pages",
              "calendar",
              "tpch")) {
        if (queries.contains(name)) {
          tables.write(name);
        }
      }
    }
  }

  private void write(String name) throws SQLException, IOException {
    switch (name) {
      case "by_month" -> write(name, FLIGHTS, "flights", "date_trunc('month', ts)");
      case "by_day" -> write(name, FLIGHTS, "flights", "ts::DATE");
      case "by_origin" -> write(name, FLIGHTS, "flights", "origin");
      case "with_deletes" ->
          deleteSome(
              lake.create(name, FLIGHTS), write("before_deletes", FLIGHTS, "flights", "ts::DATE"));
      case "strikes" -> write(name, STRIKES, "strikes", "date_trunc('month', day)");
      case "in_pages" -> writeInPages(name);
      case "calendar" -> write(name, CALENDAR, "calendar", "day IS NULL");
      default -> Tpch.write(lake.catalog(), name, 0.1, true);
    }
  }

  /** A file for each value of {@code key}, in row groups of 10,240 rows. */
  private List<DataFile> write(String name, Schema schema, String rows, String key)
      throws SQLException, IOException {
    TableWriter table = lake.create(name, schema);
    duckDb.execute(
        "CREATE OR REPLACE TABLE keyed AS SELECT *, dense_rank() OVER (ORDER BY %s) AS file FROM %s ORDER BY file, rowid"
            .formatted(key, rows));
    List<DataFile> files = new ArrayList<>();
    for (long number : numbers("SELECT DISTINCT file FROM keyed ORDER BY 1")) {
      Path local = folder.resolve("%s-%03d.parquet".formatted(name, number));
      String path = Sql.string(local.toString());
      duckDb.execute(
          "COPY (SELECT * EXCLUDE (file) FROM keyed WHERE file = %s) TO %s (ROW_GROUP_SIZE 10240, WRITE_BLOOM_FILTER false, FIELD_IDS {%s})"
              .formatted(
                  number,
                  path,
                  schema.columns().stream()
                      .map(column -> column.name() + ": " + column.fieldId())
                      .collect(joining(", "))));
      String location = table.table().location() + "/data/" + local.getFileName();
      try (OutputStream out = table.table().io().newOutputFile(location).createOrOverwrite()) {
        Files.copy(local, out);
      }
      Thread.currentThread().setContextClassLoader(WithoutHadoopDefaults.INSTANCE);
      files.add(
          DataFiles.builder(table.table().spec())
              .withPath(location)
              .withFileSizeInBytes(Files.size(local))
              .withSplitOffsets(
                  numbers(
                      "SELECT min(coalesce(dictionary_page_offset, data_page_offset)) FROM parquet_metadata("
                          + path
                          + ") GROUP BY row_group_id ORDER BY 1"))
              .withMetrics(
                  ParquetUtil.fileMetrics(
                      org.apache.iceberg.Files.localInput(local.toFile()),
                      MetricsConfig.forTable(table.table())))
              .build());
    }
    table.commit(files, List.of());
    return files;
  }

  /** As Spark would leave them: one row group for each month, with page indexes. */
  private void writeInPages(String name) throws SQLException {
    TableWriter table = lake.create(name, PartitionSpec.builderFor(FLIGHTS).month("ts").build());
    for (long month : numbers("SELECT DISTINCT month(ts) FROM flights ORDER BY 1")) {
      List<Record> rows = new ArrayList<>();
      try (ResultSet flights =
          duckDb.executeQuery("FROM flights WHERE month(ts) = " + month + " ORDER BY rowid")) {
        while (flights.next()) {
          rows.add(
              table.row(
                  flights.getObject(1, LocalDateTime.class),
                  flights.getObject(2),
                  flights.getObject(3),
                  flights.getObject(4),
                  flights.getObject(5)));
        }
      }
      table.append(rows);
    }
  }

  /** Deletes up to a fifth of the rows of one file in three. */
  private static void deleteSome(TableWriter table, List<DataFile> files) {
    Random random = new Random(1);
    table.commit(files, List.of());
    table.commit(
        List.of(),
        files.stream()
            .filter(file -> file.recordCount() > 1000 && random.nextInt(3) == 0)
            .map(
                file ->
                    table.positionDeletes(
                        Map.of(
                            file,
                            random
                                .longs(0, file.recordCount())
                                .distinct()
                                .limit(1 + random.nextLong(file.recordCount() / 5))
                                .boxed()
                                .toList())))
            .toList());
  }

  private List<Long> numbers(String query) throws SQLException {
    List<Long> numbers = new ArrayList<>();
    try (ResultSet rows = duckDb.executeQuery(query)) {
      while (rows.next()) {
        numbers.add(rows.getLong(1));
      }
    }
    return numbers;
  }
}
