package io.icebergexplorer.server.advice;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import com.google.common.collect.Maps;
import io.icebergexplorer.advice.inputs.Expiry;
import io.icebergexplorer.advice.model.ExpiryPreview;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.explorer.Explorer;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.collect.Collector;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.ArtifactFile;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.tools.advice.Verification;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.BlobMetadata;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.GenericBlobMetadata;
import org.apache.iceberg.GenericStatisticsFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Table;
import org.apache.iceberg.expressions.Expression;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans for tables with real data, checked against what Iceberg itself does. */
class OptimizePlanTest {
  static final Schema SCHEMA =
      new Schema(
          optional(1, "id", Types.LongType.get()),
          optional(2, "name", Types.StringType.get()),
          optional(3, "score", Types.DoubleType.get()));

  @TempDir static Path folder;
  static TestLake lake;
  static Path config;
  static McpTestClient client;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
    TableWriter crumbs = lake.create("crumbs", SCHEMA);
    crumbs.appendFiles(30, id -> List.of(crumbs.row((long) id, "n" + id, 1.0)));
    TableWriter fine = lake.create("fine", SCHEMA);
    fine.append(fine.row(1L, "a", 1.0));
    lake.create("empty", SCHEMA);
    config =
        lake.config(
            "\"advice\": "
                + Json.write(
                    Map.of(
                        "workload_folders",
                        List.of(folder.toString()),
                        "dollars_per_tib_scanned",
                        10)));
    client = McpTestClient.serve(Main::run, config);
  }

  @AfterAll
  static void stop() {
    client.close();
    lake.close();
  }

  @Test
  void leavesAHealthyOrEmptyTableAlone() {
    for (String table : List.of("t.fine", "t.empty")) {
      Advised plan =
          new Advised(
              client.call(
                  "optimize_plan",
                  "table",
                  table,
                  "workload",
                  Map.of("text", "SELECT * FROM " + table + " WHERE id = 1 AND name > 'a'")));
      assertThat(plan.codes()).containsExactly("do_nothing");
      assertThat(plan.json().path("summary").asText()).startsWith("Do nothing");
    }
  }

  @Test
  void plansForAWorkloadThatReadsAVariant() {
    lake.create(
        "documents",
        new Schema(
            optional(1, "id", Types.LongType.get()), optional(2, "body", Types.VariantType.get())),
        "format-version",
        "3");
    JsonNode plan =
        client.call(
            "optimize_plan",
            "table",
            "t.documents",
            "workload",
            Map.of("text", "SELECT body FROM t.documents WHERE id = 1"));
    assertThat(plan.at("/workload/used").asInt()).isEqualTo(1);
  }

  @Test
  void usesTheLedgerAndReadsNoData() {
    client.call("run_query", "sql", "SELECT name FROM t.crumbs WHERE id = 3");
    client.call("explain_query", "sql", "SELECT name FROM t.crumbs WHERE score > 3");
    int reads = lake.dataReads().size();

    Advised plan = new Advised(client.call("optimize_plan", "table", "t.crumbs"));

    assertThat(lake.dataReads()).hasSize(reads);
    assertThat(plan.json().at("/workload/filters").findValuesAsText("column"))
        .containsExactly("id");
    assertThat(plan.json().path("scenarios").findValuesAsText("name"))
        .containsExactly(
            "do_nothing", "light", "targeted_sort", "aggressive", "least_storage", "this_plan");
    assertThat(plan.json().at("/assumptions/0").asText()).contains("$10 a TiB scanned");
    assertThat(plan.json().path("questions").findValuesAsText("argument"))
        .contains("goals.retention_days")
        .hasSizeLessThanOrEqualTo(5);
  }

  @Test
  void picksANamespacesBestActions() {
    JsonNode plan =
        client.call(
            "optimize_plan",
            "namespace",
            "t",
            "workload",
            Map.of("text", "SELECT * FROM t.crumbs"));
    assertThat(plan.at("/actions/0/table").asText()).isEqualTo("t.crumbs");
    assertThat(plan.at("/actions/0/code").asText()).isEqualTo("binpack");
    assertThat(plan.path("actions").findValuesAsText("table"))
        .doesNotContain("t.fine", "t.empty")
        .hasSizeLessThanOrEqualTo(5);
  }

  @Test
  void plansFromAnArtifactWithNoCatalog() throws IOException {
    Path artifact = folder.resolve("crumbs.icediag.json");
    assertThat(
            CommandRun.of(
                    Main::run,
                    "collect",
                    "t.crumbs",
                    "--config",
                    config,
                    "--include-column-stats",
                    "-o",
                    artifact)
                .status())
        .isZero();
    Map<String, Object> workload = Map.of("text", "SELECT name FROM t.crumbs WHERE id < 10");

    assertThat(
            client
                .call("optimize_plan", "artifact", artifact, "workload", workload)
                .path("scenarios")
                .get(0))
        .isEqualTo(
            client
                .call("optimize_plan", "table", "t.crumbs", "workload", workload)
                .path("scenarios")
                .get(0));
    assertThat(
            CommandRun.of(
                    Main::run,
                    "advise",
                    artifact,
                    "--engine",
                    "trino",
                    "--goal",
                    "retention_days=9")
                .out())
        .startsWith("# Maintenance of t.crumbs")
        .contains("EXECUTE optimize(", "retention_threshold => '9d');");
    assertThat(CommandRun.of(Main::run, "advise", artifact, "--goal", "priority=speed").err())
        .contains("priority=speed");
    Path report = folder.resolve("crumbs.html");
    CommandRun.of(Main::run, "report", artifact, "-o", report);
    assertThat(report).content().contains("rewrite_data_files");
  }

  @Test
  void opensTheFilesThatIcebergWould() throws IOException {
    SplittableRandom random = new SplittableRandom(6);
    TableWriter table =
        lake.create(
            "pruned", PartitionSpec.builderFor(SCHEMA).bucket("id", 3).truncate("name", 1).build());
    for (int commit = 0; commit < 4; commit++) {
      table.append(
          random
              .ints(12, 20 * commit, 20 * commit + 40)
              .mapToObj(
                  n ->
                      table.row(
                          (long) n, (n % 2 == 0 ? "a" : "b") + n, n % 5 == 0 ? null : n / 2.0))
              .toList());
    }
    for (int i = 0; i < 3; i++) {
      long n = random.nextInt(100);
      Map<String, Expression> filters =
          Map.of(
              "id = " + n,
              Expressions.equal("id", n),
              "name >= 'b" + n + "'",
              Expressions.greaterThanOrEqual("name", "b" + n),
              "score IS NULL OR id < " + n,
              Expressions.or(Expressions.isNull("score"), Expressions.lessThan("id", n)));
      for (Map.Entry<String, Expression> filter : filters.entrySet()) {
        try (CloseableIterable<FileScanTask> files =
            table.table().newScan().filter(filter.getValue()).planFiles()) {
          JsonNode plan =
              client.call(
                  "optimize_plan",
                  "table",
                  "t.pruned",
                  "workload",
                  Map.of("text", "SELECT * FROM t.pruned WHERE " + filter.getKey()));
          assertThat(plan.at("/workload/files_per_query").asInt())
              .as(filter.getKey())
              .isEqualTo(Iterables.size(files));
        }
      }
    }
  }

  /** Random histories with tags, branches and a minimum count. */
  @Test
  void previewsWhatIcebergsOwnExpiryFrees() {
    for (int seed = 0; seed < 4; seed++) {
      SplittableRandom random = new SplittableRandom(seed);
      TableWriter writer =
          lake.create(
              "history" + seed,
              SCHEMA,
              "history.expire.min-snapshots-to-keep",
              Integer.toString(1 + seed));
      Table table = writer.table();
      List<DataFile> live = new ArrayList<>();
      Map<String, Long> sizes = new HashMap<>();
      for (int commit = 0; commit < 10; commit++) {
        if (live.size() > 1 && random.nextInt(3) == 0) {
          table.newDelete().deleteFile(live.remove(random.nextInt(live.size()))).commit();
        } else {
          DataFile file =
              DataFiles.builder(table.spec())
                  .withPath(table.location() + "/data/" + commit + ".parquet")
                  .withFileSizeInBytes(1L << commit)
                  .withRecordCount(1)
                  .build();
          writer.commit(List.of(file), List.of());
          live.add(file);
          sizes.put(file.location(), file.fileSizeInBytes());
        }
        if (commit == seed) {
          (seed % 2 == 0
                  ? table.manageSnapshots().createTag("kept", table.currentSnapshot().snapshotId())
                  : table
                      .manageSnapshots()
                      .createBranch("kept", table.currentSnapshot().snapshotId()))
              .commit();
        }
      }
      Instant cutoff = Instant.ofEpochMilli(Iterables.get(table.snapshots(), 8).timestampMillis());
      ExpiryPreview preview = Expiry.preview(artifact("t.history" + seed), cutoff);

      List<String> deleted = new CopyOnWriteArrayList<>();
      table
          .expireSnapshots()
          .expireOlderThan(cutoff.toEpochMilli())
          .deleteWith(deleted::add)
          .commit();
      deleted.retainAll(sizes.keySet());
      assertThat(List.of(preview.snapshotsKept(), preview.files(), preview.bytes()))
          .as("seed " + seed)
          .containsExactly(
              (long) Iterables.size(table.snapshots()),
              (long) deleted.size(),
              deleted.stream().mapToLong(sizes::get).sum());
      assertThat(preview.keptByRefs()).containsExactly("kept");
    }
  }

  @Test
  void aVersion3TableKeepsItsVersionAndIsNeverLeftToAthena() {
    TableWriter t = lake.create("vectors", SCHEMA, "format-version", "3");
    List<DataFile> files =
        IntStream.range(0, 8)
            .mapToObj(
                i ->
                    t.dataFile(
                        LongStream.range(0, 10).mapToObj(id -> t.row(id, "n", 1.0)).toList()))
            .toList();
    t.commit(files, List.of());
    t.commit(List.of(), t.vectors(Maps.toMap(files, file -> List.of(0L, 1L, 2L))));

    Advised plan =
        new Advised(
            client.call(
                "optimize_plan",
                "table",
                "t.vectors",
                "engine",
                "athena",
                "goals",
                Map.of("row_changes", true, "allow_format_v3", true)));

    assertThat(plan.statements()).isEmpty();
    assertThat(plan.json().toString()).doesNotContain("upgrade_format");
    assertThat(plan.text("compact_position_deletes"))
        .contains(
            "8 deletion vectors",
            "Athena cannot use a table of format version 3",
            "rewrite_data_files")
        .doesNotContain("rewrite_position_delete_files");
    assertThat(plan.json().findValue("grants").toString()).contains("s3:DeleteObject");
  }

  @Test
  void knowsAirbyteByItsBranch() {
    TableWriter t = lake.create("synced", SCHEMA);
    t.appendFiles(16, id -> List.of(t.row((long) id, "n", 1.0)));
    t.table().manageSnapshots().createBranch("airbyte_staging").commit();

    assertThat(new Advised(client.call("optimize_plan", "table", "t.synced")).text("binpack"))
        .contains("only between Airbyte's syncs");
  }

  @Test
  void removesOrphansOnlyIfAListingShowsAny() {
    TableWriter t = lake.create("listed", SCHEMA);
    t.append(t.row(1L, "a", 1.0));
    assertThat(
            planAfterListing("t.listed", Map.of("troubles", List.of("failed_writes")))
                .rejection("remove_orphans"))
        .contains("no orphan");

    lake.s3()
        .put(
            t.table().location().substring(lake.s3().location("").length()) + "/left",
            new byte[9],
            Instant.EPOCH);
    assertThat(planAfterListing("t.listed", Map.of()).text("remove_orphans"))
        .contains("1 orphan file", "\"orphan_bytes\":9", "s3:ListBucket");
  }

  private static Advised planAfterListing(String name, Map<String, Object> goals) {
    Path file = folder.resolve("listed.icediag.json");
    try (Explorer explorer = new Explorer(new ConfigLoader(Map.of()).load(config));
        Visit visit = explorer.visit(new Caller() {}, new Cancellation())) {
      LoadedTable table = visit.lakehouse().table(name);
      ArtifactFile.write(
          Collector.collect(
              table,
              Verification.ofFilesAndLocation(table, visit),
              visit.config().health(),
              visit.call()),
          file);
    }
    return new Advised(client.call("optimize_plan", "artifact", file, "goals", goals));
  }

  @Test
  void takesDistinctCountsFromTheNearestSnapshotThatWasAnalyzed() {
    TableWriter t = lake.create("analyzed", SCHEMA);
    t.append(t.row(1L, "a", 1.0));
    assertThat(artifact("t.analyzed").distinctValues()).isEmpty();
    analyze(t.table(), Map.of(List.of(1), "5"));
    t.append(t.row(2L, "b", 1.0));
    analyze(t.table(), Map.of(List.of(1), "70", List.of(2), "many", List.of(3, 2), "9"));
    t.append(t.row(3L, "c", 1.0));
    long head = t.table().currentSnapshot().snapshotId();
    t.append(t.row(4L, "d", 1.0));
    analyze(t.table(), Map.of(List.of(1), "900"));
    t.table().manageSnapshots().rollbackTo(head).commit();

    Path file = folder.resolve("analyzed.icediag.json");
    ArtifactFile.write(artifact("t.analyzed"), file);
    assertThat(ArtifactFile.read(file).distinctValues()).isEqualTo(Map.of(1, 70L));
  }

  private static void analyze(Table table, Map<List<Integer>, String> counts) {
    long snapshot = table.currentSnapshot().snapshotId();
    List<BlobMetadata> blobs = new ArrayList<>();
    counts.forEach(
        (fields, count) ->
            blobs.add(
                new GenericBlobMetadata(
                    "apache-datasketches-theta-v1", snapshot, 1, fields, Map.of("ndv", count))));
    table
        .updateStatistics()
        .setStatistics(
            new GenericStatisticsFile(snapshot, table.location() + "/" + snapshot, 9, 4, blobs))
        .commit();
  }

  /** As a plan collects it: without the lists of snapshots that were appended to. */
  static Artifact artifact(String table) {
    try (Explorer explorer = new Explorer(new ConfigLoader(Map.of()).load(config));
        Visit visit = explorer.visit(new Caller() {}, new Cancellation())) {
      return Collector.collect(
          visit.lakehouse().table(table),
          CollectOptions.PROFILE,
          visit.config().health(),
          visit.call());
    }
  }
}
