package io.icebergexplorer.health.rules;

import static io.icebergexplorer.health.model.Finding.Severity.HIGH;
import static io.icebergexplorer.health.model.Finding.Severity.INFO;
import static io.icebergexplorer.health.model.Finding.Severity.LOW;
import static io.icebergexplorer.health.model.Finding.Severity.MEDIUM;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.Catalogs;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.config.HealthConfig;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.collect.Collector;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.Finding;
import io.icebergexplorer.health.model.LiveFile;
import io.icebergexplorer.health.model.Measures;
import io.icebergexplorer.health.model.Writer;
import io.icebergexplorer.sandbox.SandboxOptions;
import io.icebergexplorer.sandbox.SandboxServer;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.io.CloseableIterable;
import org.assertj.core.groups.Tuple;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class RulesTest {
  private static final PartitionSpec FLAT = PartitionSpec.unpartitioned();
  private static final String FEW_FILES = "\"min_files\": 4";

  @TempDir static Path folder;
  static SandboxServer server;

  /** Builds a table that fires a rule, or one that differs from it just enough not to. */
  record Case(
      String code,
      Finding.Severity severity,
      String thresholds,
      PartitionSpec spec,
      BiConsumer<RuleTables, Boolean> build) {
    @Override
    public String toString() {
      return code;
    }
  }

  @BeforeAll
  static void start() {
    server = SandboxServer.start(SandboxOptions.local(folder.resolve("catalog")));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  static Stream<Case> cases() {
    return Stream.of(fileCases(), deleteCases(), layoutCases(), metadataCases())
        .flatMap(List::stream);
  }

  private static List<Case> fileCases() {
    return List.of(
        new Case("needs_binpack", LOW, "", FLAT, (t, fires) -> t.commits(1, fires ? 16 : 15)),
        new Case(
            "thin_spread",
            LOW,
            FEW_FILES,
            RuleTables.BY_REGION,
            (t, fires) ->
                IntStream.range(0, 3).forEach(i -> t.commit(fires ? 4 : 3, file -> file))),
        new Case(
            "structural_small_files",
            LOW,
            FEW_FILES + ", \"small_file_bytes\": \"4KiB\"",
            FLAT,
            (t, fires) ->
                IntStream.range(0, 4)
                    .forEach(
                        i ->
                            t.writer.commit(
                                List.of(t.file(0, 0, fires ? 100 : 10_000)), List.of()))),
        // A rewrite of manifests is a replace too, but no compaction.
        new Case(
            "compaction_staleness",
            LOW,
            FEW_FILES + ", \"commits_without_compaction\": 3",
            FLAT,
            (t, fires) -> {
              DataFile first = t.commits(4, 1).get(0);
              if (fires) {
                t.table.rewriteManifests().clusterBy(file -> 0).commit();
              } else {
                t.compact(first, List.of());
              }
            }));
  }

  private static List<Case> deleteCases() {
    return List.of(
        new Case(
            "equality_delete_pressure",
            MEDIUM,
            "\"min_files\": 2",
            FLAT,
            (t, fires) -> {
              t.commits(1, 1);
              t.deleteKeys(fires ? 6 : 5);
            }),
        new Case(
            "deletes_growing",
            LOW,
            FEW_FILES,
            FLAT,
            (t, fires) -> {
              DataFile file = t.commits(1, 1).get(0);
              for (int round = 0; round < 4; round++) {
                List<DeleteFile> deletes = t.deletePositions(file, 1);
                file = fires || round == 3 ? file : t.compact(file, deletes);
              }
            }),
        new Case(
            "delete_accumulation",
            LOW,
            FEW_FILES,
            FLAT,
            (t, fires) -> t.deletePositions(t.commits(1, 9).get(0), fires ? 2 : 1)),
        new Case(
            "high_amplification",
            LOW,
            FEW_FILES,
            FLAT,
            (t, fires) -> t.deletePositions(t.commits(1, 1).get(0), fires ? 4 : 3)),
        new Case(
            "unpartitioned_with_deletes",
            LOW,
            FEW_FILES,
            RuleTables.BY_REGION,
            (t, fires) -> t.deletePositions(t.commit(2, file -> fires ? 0 : file).get(0), 4)),
        new Case(
            "high_broadcast_delete",
            LOW,
            "",
            FLAT,
            (t, fires) -> {
              t.commits(1, 20);
              t.writer.commit(List.of(t.file(0, fires ? 0 : 500, 100)), List.of());
              t.deleteKeys(1);
            }));
  }

  private static List<Case> layoutCases() {
    return List.of(
        new Case(
            "mixed_specs",
            MEDIUM,
            "\"small_file_bytes\": 100",
            FLAT,
            (t, fires) -> {
              DataFile old = t.commits(1, 1).get(0);
              t.table.updateSpec().addField("region").commit();
              t.writer.append(t.row(1, 0));
              if (!fires) {
                t.compact(old, List.of());
              }
            }),
        new Case(
            "partition_skew",
            LOW,
            "\"small_file_bytes\": 100",
            RuleTables.BY_REGION,
            (t, fires) ->
                t.writer.commit(
                    List.of(t.file(0, 0, 10), t.file(1, 0, 10), t.file(2, 0, fires ? 101 : 100)),
                    List.of())),
        new Case(
            "over_partitioned",
            MEDIUM,
            FEW_FILES + ", \"partitions\": 50",
            RuleTables.BY_REGION,
            (t, fires) -> t.commit(fires ? 6 : 5, file -> file)),
        new Case(
            "poor_bounds",
            MEDIUM,
            FEW_FILES,
            FLAT,
            (t, fires) -> {
              t.table
                  .updateProperties()
                  .set(TableProperties.DEFAULT_WRITE_METRICS_MODE, fires ? "counts" : "truncate(8)")
                  .commit();
              t.commits(1, 4);
            }),
        new Case(
            "poor_clustering",
            LOW,
            FEW_FILES,
            FLAT,
            (t, fires) -> {
              t.table.replaceSortOrder().asc("id").commit();
              t.writer.commit(
                  IntStream.range(0, 4)
                      .mapToObj(i -> t.file(0, i * (fires ? 40L : 60L), 100))
                      .toList(),
                  List.of());
            }),
        new Case(
            "late_data",
            INFO,
            "",
            RuleTables.BY_DAY,
            (t, fires) -> {
              t.commits(1, 1);
              t.writer.append(t.writer.row(1L, 0, RuleTables.NOON.minusHours(fires ? 25 : 24)));
            }));
  }

  private static List<Case> metadataCases() {
    return List.of(
        // The ids take most of the bytes, and the one time hardly any.
        new Case(
            "dropped_columns",
            INFO,
            "",
            FLAT,
            (t, fires) -> {
              t.writer.commit(List.of(t.file(0, 0, 10_000)), List.of());
              t.table.updateSchema().deleteColumn(fires ? "id" : "at").commit();
            }),
        new Case(
            "snapshot_bloat",
            MEDIUM,
            "\"snapshots\": 3",
            FLAT,
            (t, fires) -> t.commits(fires ? 4 : 3, 1)),
        new Case(
            "metadata_file_growth",
            LOW,
            "\"metadata_file_bytes\": \"20KB\"",
            FLAT,
            (t, fires) ->
                t.table
                    .updateProperties()
                    .set("history", "x".repeat(fires ? 20_000 : 18_000))
                    .commit()),
        new Case(
            "manifest_bloat",
            MEDIUM,
            FEW_FILES + ", \"manifests\": 3",
            FLAT,
            (t, fires) -> t.commits(fires ? 4 : 3, 1)),
        new Case(
            "single_file_manifest_ratio",
            INFO,
            "\"min_files\": 2",
            FLAT,
            (t, fires) -> {
              t.commits(2, 1);
              t.commits(fires ? 1 : 2, 2);
            }),
        new Case(
            "empty_manifest_skeletons",
            INFO,
            "",
            FLAT,
            (t, fires) ->
                t.table.newDelete().deleteFile(t.commits(fires ? 4 : 5, 1).get(0)).commit()),
        new Case(
            "manifest_scatter",
            LOW,
            FEW_FILES + ", \"manifests\": 15",
            RuleTables.BY_REGION,
            (t, fires) ->
                IntStream.range(0, 4)
                    .forEach(commit -> t.commit(2, file -> fires ? file : file + commit / 2 * 2))));
  }

  @ParameterizedTest
  @MethodSource("cases")
  void firesOnOneTableAndNotOnItsNeighbour(Case rule) {
    rule.build().accept(table(rule.code(), rule.spec()), true);
    rule.build().accept(table(rule.code() + "_near", rule.spec()), false);

    Artifact fired = profile(rule.code(), rule.thresholds());
    assertThat(fired.findings())
        .filteredOn(finding -> finding.code().equals(rule.code()))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.severity()).isEqualTo(rule.severity());
              assertThat(finding.evidence()).isNotEmpty();
            });
    assertThat(profile(rule.code() + "_near", rule.thresholds()).findings())
        .extracting(Finding::code)
        .doesNotContain(rule.code());
  }

  @Test
  void everyRuleHasACaseAndEveryThresholdIsDocumented() throws IOException {
    List<String> codes = cases().map(Case::code).distinct().toList();
    // DamagedTablesTest has the cases of the two rules on damage.
    assertThat(codes).hasSize(Rules.ALL.size() - 2);
    String manual = Files.readString(Path.of("../../docs/health.md"));
    Stream.concat(
            codes.stream(),
            Json.MAPPER.valueToTree(HealthConfig.DEFAULTS).propertyStream().map(Map.Entry::getKey))
        .forEach(name -> assertThat(manual).contains("| `" + name + "` |"));
  }

  @Test
  void emptyTinyAndHealthyTablesHaveNothingAboveInfo() {
    table("empty", FLAT);
    RuleTables tiny = table("tiny", FLAT);
    tiny.deletePositions(tiny.commits(3, 1).get(0), 5);
    tiny.deleteKeys(90);
    table("one_file_a_partition", RuleTables.BY_REGION).commit(17, file -> file);

    assertThat(profile("empty", "").findings()).isEmpty();
    assertThat(profile("one_file_a_partition", "").findings()).isEmpty();
    assertThat(profile("tiny", "").findings())
        .isNotEmpty()
        .extracting(Finding::severity)
        .containsOnly(INFO);

    List<Finding> strict = profile("tiny", FEW_FILES).findings();
    assertThat(strict.get(0).severity()).isEqualTo(HIGH);
    assertThat(strict)
        .extracting(Finding::cause)
        .isSortedAccordingTo(Comparator.comparing(cause -> cause != Finding.Cause.DELETES));
  }

  @Test
  void tellsLiveStorageFromWhatOldSnapshotsHold() {
    RuleTables t = table("held", FLAT);
    List<DataFile> old = t.commits(1, 2);
    t.table.manageSnapshots().createTag("kept", t.table.currentSnapshot().snapshotId()).commit();
    DataFile live = t.file(0, 0, 1);
    t.table.newOverwrite().deleteFile(old.get(0)).deleteFile(old.get(1)).addFile(live).commit();

    Artifact artifact = profile("held", "\"small_file_bytes\": 100");
    assertThat(artifact.stats().storage())
        .extracting(
            Measures.Storage::liveBytes,
            Measures.Storage::heldFiles,
            Measures.Storage::heldBytes,
            Measures.Storage::heldExact)
        .containsExactly(
            live.fileSizeInBytes(),
            2L,
            old.stream().mapToLong(DataFile::fileSizeInBytes).sum(),
            true);
    assertThat(artifact.findings()).extracting(Finding::code).contains("snapshot_bloat");
  }

  @Test
  void compactionIsNeitherADataChangeNorTheWriter() {
    RuleTables t = table("streamed", FLAT);
    DataFile last = t.file(0, 0, 1);
    t.table.newAppend().appendFile(last).set("flink.job-id", "7").commit();
    long written = t.table.currentSnapshot().timestampMillis();
    t.table
        .newRewrite()
        .deleteFile(last)
        .addFile(t.file(0, 0, 1))
        .set("trino_query_id", "q")
        .commit();

    Measures measures = profile("streamed", "").stats();
    assertThat(measures.commits().appendOnly()).isTrue();
    assertThat(measures.snapshots().lastDataChange()).contains(Instant.ofEpochMilli(written));
    assertThat(measures.writers())
        .containsExactly(
            new Writer(Writer.Kind.FLINK, "Flink", Writer.Basis.SUMMARY, 1, 0),
            new Writer(Writer.Kind.TRINO, "Trino", Writer.Basis.SUMMARY, 0, 1));
  }

  @Test
  void guessesAnUnnamedWriterFromItsCommits() {
    RuleTables t = table("upserted", FLAT);
    t.commits(1, 1);
    t.deleteKeys(1);
    t.deleteKeys(2);

    assertThat(profile("upserted", "").stats().writers())
        .extracting(Writer::kind, Writer::basis)
        .containsExactly(Tuple.tuple(Writer.Kind.CHANGE_FEED, Writer.Basis.SHAPE));
  }

  @Test
  void amplificationEqualsWhatIcebergPlans() throws IOException {
    RuleTables t = table("amplified", FLAT);
    Random random = new Random(5);
    for (int commit = 0; commit < 5; commit++) {
      DataFile file = t.file(0, random.nextInt(60), 20);
      t.writer.commit(List.of(file), List.of(t.writer.positionDeletes(Map.of(file, List.of(0L)))));
      t.deleteKeys(1 + random.nextInt(50));
    }

    Map<String, LiveFile> files = profile("amplified", "").files().orElseThrow();
    try (CloseableIterable<FileScanTask> tasks = t.table.newScan().planFiles()) {
      assertThat(tasks)
          .hasSize(5)
          .allSatisfy(
              task ->
                  assertThat(
                          files
                              .get(task.file().location())
                              .readAmplification()
                              .orElseThrow()
                              .factor())
                      .isEqualTo(1 + task.deletes().size()));
    }
  }

  private static RuleTables table(String name, PartitionSpec spec) {
    return new RuleTables(server.catalog(), name, spec);
  }

  private static Artifact profile(String table, String thresholds) {
    Config config =
        new ConfigLoader(Map.of())
            .load(DemoCatalog.config(server.uri(), folder, "\"health\": {" + thresholds + "}"));
    try (Catalogs catalogs = new Catalogs(config, new DiskCache(folder.resolve("cache"), 1 << 26));
        Call call = new Call(new Caller() {}, new Cancellation(), config.limits())) {
      return Collector.collect(
          catalogs.open(call).table("t." + table), CollectOptions.PROFILE, config.health(), call);
    }
  }
}
