package io.icebergexplorer.e2e.bench;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.icebergexplorer.e2e.bench.Workload.Query;
import io.icebergexplorer.e2e.bench.Workload.Scan;
import io.icebergexplorer.sandbox.demo.WithoutHadoopDefaults;
import io.icebergexplorer.testkit.lake.TableWriter;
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
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.MetricsConfig;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.parquet.ParquetUtil;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.TimestampType;

/** An event table of 100 daily partitions, its companions, and what an analyst asks of them. */
record Events(Site site, long rows) {
  static final String ANALYST_SET = "Analyst's set";
  static final Schema SCHEMA =
      new Schema(
          NestedField.optional(1, "event_id", Types.LongType.get()),
          NestedField.optional(2, "ts", TimestampType.withZone()),
          NestedField.optional(3, "day_key", Types.IntegerType.get()),
          NestedField.optional(4, "user_id", Types.LongType.get()),
          NestedField.optional(5, "store_id", Types.IntegerType.get()),
          NestedField.optional(6, "kind", Types.StringType.get()),
          NestedField.optional(7, "cents", Types.LongType.get()),
          NestedField.optional(8, "url", Types.StringType.get()));

  static final int DAYS = 100;
  private static final int COMMITS = 10;
  private static final int GROUP_ROWS = 500_000;
  private static final int SMALL_FILES = 2000;
  static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);

  String namespace() {
    return "events_" + rows;
  }

  /** The same files on the local disk. */
  String localFiles() {
    return Sql.string(site.folder.resolve(namespace()) + "/events-*.parquet");
  }

  Workload analystSet() {
    write(true);
    String ns = namespace() + ".";
    List<Query> queries = new ArrayList<>(basics());
    queries.add(
        Query.of(
                "follow-up",
                "SELECT kind, max(cents) FROM {c}" + ns + "events WHERE cents > 5000 GROUP BY kind",
                Scan.of(ns + "events", "kind, cents", "cents > 5000"))
            .asFollowUp());
    queries.add(
        Query.of(
            "star join",
            "SELECT s.region, sum(e.cents) FROM {c}%1$sevents e JOIN {c}%1$scalendar c ON e.day_key = c.day_key JOIN {c}%1$sstores s ON e.store_id = s.store_id WHERE c.week_number = 7 GROUP BY s.region"
                .formatted(ns),
            Scan.of(ns + "calendar", "day_key, week_number", "week_number = 7"),
            Scan.of(ns + "stores", "store_id, region", "true"),
            Scan.of(ns + "events", "day_key, store_id, cents", "day_key >= 49 and day_key <= 55")));
    queries.add(
        Query.of(
            "2,000 small files",
            "SELECT kind, sum(cents) FROM {c}" + ns + "small_files GROUP BY kind",
            Scan.of(ns + "small_files", "kind, cents", "true")));
    queries.add(
        Query.of(
            "5% deleted",
            "SELECT kind, sum(cents) FROM {c}" + ns + "with_deletes GROUP BY kind",
            Scan.of(ns + "with_deletes", "kind, cents", "true")));
    return new Workload(ANALYST_SET, queries);
  }

  Workload largeSet() {
    write(false);
    return new Workload("Ten times the events", basics());
  }

  /** Ends with the full group-by. */
  List<Query> basics() {
    String events = namespace() + ".events";
    String from = " FROM {c}" + events;
    String lastDay = "ts >= '" + FIRST_DAY.plusDays(DAYS - 1) + "T00:00:00+00:00'";
    long key = rows / 3;
    return List.of(
        Query.of(
                "peek",
                "SELECT *" + from + " LIMIT 10",
                new Scan(events, List.of("*"), lastDay, Optional.of(10)))
            .withAnyRows(),
        Query.of(
            "newest 10 rows",
            "SELECT event_id, user_id, kind, cents, url" + from + " ORDER BY ts DESC LIMIT 10",
            Scan.of(events, "event_id, ts, user_id, kind, cents, url", lastDay)),
        Query.of(
            "key lookup",
            "SELECT user_id, kind, cents, url" + from + " WHERE event_id = " + key,
            Scan.of(events, "event_id, user_id, kind, cents, url", "event_id = " + key)),
        Query.of(
            "one day",
            "SELECT kind, count(*), sum(cents)"
                + from
                + " WHERE ts >= TIMESTAMP '2025-02-01 00:00:00' AND ts < TIMESTAMP '2025-02-02 00:00:00' GROUP BY kind",
            Scan.of(
                events,
                "ts, kind, cents",
                "ts >= '2025-02-01T00:00:00+00:00' and ts < '2025-02-02T00:00:00+00:00'")),
        Query.of(
            "full group-by",
            "SELECT kind, count(*), sum(cents)" + from + " GROUP BY kind",
            Scan.of(events, "kind, cents", "true")));
  }

  void write(boolean companions) {
    site.once(
        namespace(),
        () ->
            withDuckDb(
                sql -> {
                  PartitionSpec byDay = PartitionSpec.builderFor(SCHEMA).day("ts").build();
                  TableWriter events = create("events", byDay);
                  List<DataFile> files = new ArrayList<>();
                  for (int day = 0; day < DAYS; day++) {
                    files.add(
                        upload(
                            sql,
                            events.table(),
                            "events-" + day,
                            select(day * rows / DAYS, (day + 1) * rows / DAYS),
                            "ts_day=" + FIRST_DAY.plusDays(day),
                            GROUP_ROWS));
                  }
                  Lists.partition(files, DAYS / COMMITS)
                      .forEach(commit -> events.commit(commit, List.of()));
                  if (companions) {
                    writeCompanions(sql, byDay, files);
                  }
                }));
  }

  /** The name of a table that has some of the events in one row group, without page indexes. */
  String oneRowGroup() {
    String namespace = "one_group_" + rows;
    site.once(
        namespace,
        () ->
            withDuckDb(
                sql -> {
                  TableWriter table =
                      new TableWriter(
                          site.catalog.createTable(
                              TableIdentifier.of(namespace, "events"), SCHEMA));
                  table.commit(
                      List.of(
                          upload(
                              sql, table.table(), "one-group", select(0, rows * 2 / 5), "", rows)),
                      List.of());
                }));
    return namespace + ".events";
  }

  private interface Writing {
    void write(Statement sql) throws SQLException, IOException;
  }

  private void withDuckDb(Writing writing) {
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duckDb.createStatement()) {
      sql.execute("SET memory_limit = '2GB'; SET temp_directory = ''");
      Files.createDirectories(site.folder.resolve(namespace()));
      writing.write(sql);
    } catch (SQLException | IOException e) {
      throw new IllegalStateException(e);
    }
  }

  private void writeCompanions(Statement sql, PartitionSpec byDay, List<DataFile> files)
      throws SQLException, IOException {
    TableWriter deleted = create("with_deletes", byDay);
    deleted.commit(files, List.of());
    deleted.commit(
        List.of(),
        files.stream()
            .map(
                file ->
                    deleted.positionDeletes(
                        Map.of(
                            file,
                            new Random(file.recordCount())
                                .longs(0, file.recordCount())
                                .distinct()
                                .limit(file.recordCount() / 20)
                                .boxed()
                                .toList())))
            .toList());

    TableWriter small = create("small_files", PartitionSpec.builderFor(SCHEMA).build());
    List<DataFile> smallFiles = new ArrayList<>();
    for (long file = 0; file < SMALL_FILES; file++) {
      smallFiles.add(
          upload(
              sql, small.table(), "small", select(file * 500, file * 500 + 500), "", GROUP_ROWS));
    }
    Lists.partition(smallFiles, SMALL_FILES / COMMITS)
        .forEach(commit -> small.commit(commit, List.of()));

    TableWriter calendar =
        create(
            "calendar",
            PartitionSpec.builderFor(
                    new Schema(
                        NestedField.optional(1, "day_key", Types.IntegerType.get()),
                        NestedField.optional(2, "week_number", Types.IntegerType.get())))
                .build());
    calendar.append(IntStream.range(0, DAYS).mapToObj(day -> calendar.row(day, day / 7)).toList());
    TableWriter stores =
        create(
            "stores",
            PartitionSpec.builderFor(
                    new Schema(
                        NestedField.optional(1, "store_id", Types.IntegerType.get()),
                        NestedField.optional(2, "region", Types.StringType.get())))
                .build());
    stores.append(
        IntStream.range(0, 1000)
            .mapToObj(store -> stores.row(store, "region " + store % 12))
            .toList());
  }

  private TableWriter create(String name, PartitionSpec spec) {
    return new TableWriter(
        site.catalog.createTable(TableIdentifier.of(namespace(), name), spec.schema(), spec));
  }

  private String select(long from, long to) {
    return """
        SELECT i AS event_id, make_timestamptz(%d + i * %d) AS ts, (i // %d)::INT AS day_key,
          (hash(i, 1) %% 1000000)::BIGINT AS user_id, (hash(i, 2) %% 1000)::INT AS store_id,
          ['view', 'view', 'view', 'search', 'click', 'cart', 'purchase', 'refund'][1 + (hash(i, 3) %% 8)::INT] AS kind,
          (hash(i, 4) %% 10000)::BIGINT AS cents, '/p/' || hex(hash(i, 5) %% 4000000000) AS url
        FROM range(%d, %d) t(i)
        """
        .formatted(
            FIRST_DAY.toEpochDay() * 86_400_000_000L,
            DAYS * 86_400_000_000L / rows,
            rows / DAYS,
            from,
            to);
  }

  /** DuckDB writes Parquet some ten times quicker than Iceberg's row writer. */
  private DataFile upload(
      Statement sql, Table table, String name, String select, String partition, long groupRows)
      throws SQLException, IOException {
    Path local = site.folder.resolve(namespace()).resolve(name + ".parquet");
    sql.execute(
        "COPY (%s) TO %s (COMPRESSION zstd, COMPRESSION_LEVEL 1, ROW_GROUP_SIZE %s, WRITE_BLOOM_FILTER false, FIELD_IDS {%s})"
            .formatted(
                select,
                Sql.string(local.toString()),
                groupRows,
                SCHEMA.columns().stream()
                    .map(column -> column.name() + ": " + column.fieldId())
                    .collect(joining(", "))));
    List<Long> offsets = new ArrayList<>();
    try (ResultSet groups =
        sql.executeQuery(
            "SELECT min(coalesce(dictionary_page_offset, data_page_offset)) FROM parquet_metadata("
                + Sql.string(local.toString())
                + ") GROUP BY row_group_id ORDER BY 1")) {
      while (groups.next()) {
        offsets.add(groups.getLong(1));
      }
    }
    String location = table.location() + "/data/" + UUID.randomUUID() + ".parquet";
    try (OutputStream out = table.io().newOutputFile(location).createOrOverwrite()) {
      Files.copy(local, out);
    }
    Thread.currentThread().setContextClassLoader(WithoutHadoopDefaults.INSTANCE);
    return DataFiles.builder(table.spec())
        .withPath(location)
        .withPartitionValues(partition.isEmpty() ? List.of() : List.of(partition.split("=")[1]))
        .withFileSizeInBytes(Files.size(local))
        .withSplitOffsets(offsets)
        .withMetrics(
            ParquetUtil.fileMetrics(
                org.apache.iceberg.Files.localInput(local.toFile()), MetricsConfig.forTable(table)))
        .build();
  }
}
