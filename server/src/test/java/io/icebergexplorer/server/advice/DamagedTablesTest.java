package io.icebergexplorer.server.advice;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.RewriteFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** Tables that storage no longer holds as they are listed. */
@Tag("slow")
class DamagedTablesTest {
  private static final Schema SCHEMA =
      new Schema(Types.NestedField.optional(1, "id", Types.LongType.get()));
  private static final List<String> ENGINES =
      List.of("spark", "trino", "athena", "glue", "s3_tables", "snowflake", "flink", "duckdb");
  private static final Map<String, Object> ERASURE =
      Map.of("erasure_days", 1, "row_changes", true, "troubles", List.of("failed_writes"));

  enum Harm {
    LIST_GONE,
    MANIFEST_GONE,
    MANIFEST_GARBLED,
    DATA_GONE,
    DATA_CUT,
    LISTED_TWICE,
    OLD_LIST_GONE
  }

  @TempDir static Path folder;
  static TestLake lake;
  static McpTestClient client;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
    client = McpTestClient.serve(Main::run, lake.config());
  }

  @AfterAll
  static void stop() {
    client.close();
    lake.close();
  }

  static Stream<Arguments> harms() {
    return Stream.of(Harm.values())
        .flatMap(harm -> Stream.of(1, 2, 3).map(seed -> Arguments.of(harm, seed)));
  }

  @ParameterizedTest
  @MethodSource("harms")
  void noPlanHoldsAnIrreversibleStepAndEachNamesTheWayBack(Harm harm, int seed) {
    Random random =
        new Random(new SplittableRandom(31L * harm.name().hashCode() + seed).nextLong());
    String name = harm.name().toLowerCase(Locale.ROOT) + seed;
    TableWriter t = lake.create(name, SCHEMA, "format-version", String.valueOf(seed));
    List<DataFile> files = new ArrayList<>();
    List<Snapshot> snapshots = new ArrayList<>();
    for (int commit = 0, commits = 3 + random.nextInt(3); commit < commits; commit++) {
      files.addAll(t.append(t.row((long) commit)));
      snapshots.add(t.table().currentSnapshot());
    }
    int last = snapshots.size() - 1;
    int hit = random.nextInt(snapshots.size());
    String manifest = key(snapshots.get(hit).dataManifests(t.table().io()).get(0).path());
    switch (harm) {
      case LIST_GONE -> lake.s3().delete(key(snapshots.get(last).manifestListLocation()));
      case OLD_LIST_GONE ->
          lake.s3().delete(key(snapshots.get(Math.min(hit, last - 1)).manifestListLocation()));
      case MANIFEST_GONE -> lake.s3().delete(manifest);
      case MANIFEST_GARBLED -> lake.s3().put(manifest, new byte[100]);
      case DATA_GONE -> lake.s3().delete(key(files.get(hit).location()));
      case DATA_CUT ->
          lake.s3().put(key(files.get(hit).location()), new byte[random.nextInt(2) * 20]);
      case LISTED_TWICE -> t.commit(List.of(files.get(hit)), List.of());
    }
    int whole =
        switch (harm) {
          case LIST_GONE -> last - 1;
          case LISTED_TWICE, OLD_LIST_GONE -> last;
          default -> hit - 1;
        };
    String wholeId = whole < 0 ? "" : String.valueOf(snapshots.get(whole).snapshotId());
    // The others show in the metadata that every call reads.
    boolean verify = harm == Harm.DATA_GONE || harm == Harm.DATA_CUT || harm == Harm.OLD_LIST_GONE;

    JsonNode finding =
        client.call("profile", "table", "t." + name, "verify", verify).at("/findings/0");
    assertThat(finding.get("code").asText() + " " + finding.get("severity").asText())
        .isEqualTo(harm == Harm.LISTED_TWICE ? "duplicate_file high" : "missing_file high");
    assertThat(finding.path("snapshot_id").asText()).isEqualTo(wholeId);
    for (String engine : ENGINES) {
      Advised plan =
          new Advised(
              client.call(
                  "optimize_plan",
                  "table",
                  "t." + name,
                  "engine",
                  engine,
                  "goals",
                  ERASURE,
                  "verify",
                  verify));
      assertThat(plan.codes()).containsExactly("repair");
      assertThat(plan.action("repair").get("reversible").asBoolean()).isTrue();
      List<String> statements =
          plan.json().findValues("statements").stream()
              .flatMap(JsonNode::valueStream)
              .map(JsonNode::asText)
              .filter(statement -> !statement.contains("set_current_snapshot"))
              .toList();
      assertThat(statements)
          .hasSize(whole < 0 || harm == Harm.OLD_LIST_GONE ? 0 : 1)
          .allMatch(
              statement ->
                  statement.contains("rollback_to_snapshot") && statement.contains(wholeId));
    }
  }

  @Test
  void verifyingPassesTheGateAndAnUnverifiedExpirySaysSo() {
    TableWriter t = lake.create("sound", SCHEMA);
    LongStream.range(0, 3).forEach(id -> t.append(t.row(id)));
    try (McpTestClient wary =
        McpTestClient.serve(Main::run, lake.config("\"limits\": {\"ask_above_requests\": 2}"))) {
      lake.s3().clearRequests();
      assertThat(wary.error("profile", "table", "t.sound", "verify", true))
          .startsWith("declined:")
          .contains("3 requests");
      assertThat(
              new Advised(wary.call("optimize_plan", "table", "t.sound", "goals", ERASURE))
                  .text("expire_snapshots"))
          .contains("verify: true");
      assertThat(lake.dataReads()).isEmpty();
      assertThat(
              wary.answering(Person.APPROVES)
                  .call("profile", "table", "t.sound", "verify", true)
                  .get("summary")
                  .asText())
          .contains("Every file of the 3 snapshots checked exists");
      assertThat(lake.dataBytes()).isEqualTo(3);
    }
  }

  @Test
  void orphansAreLeftWhereAnotherTableLiesInside() {
    TableWriter outer = lake.create("outer", SCHEMA);
    outer.append(outer.row(1L));
    lake.create("outer2", SCHEMA);
    assertThat(
            new Advised(client.call("optimize_plan", "table", "t.outer", "goals", ERASURE)).codes())
        .contains("remove_orphans");
    lake.catalog()
        .buildTable(TableIdentifier.of("t", "nested"), SCHEMA)
        .withLocation(outer.table().location() + "/inner")
        .create();
    assertThat(
            new Advised(client.call("optimize_plan", "table", "t.outer", "goals", ERASURE))
                .rejection("remove_orphans"))
        .contains("files of t.nested");
  }

  @Test
  void diagnoseFailsForDamageAndOnlyAtTheSeverityGiven() throws IOException {
    try (TestLake own = new TestLake(folder.resolve("own"))) {
      own.create("empty", SCHEMA);
      TableWriter t = own.create("twice", SCHEMA);
      t.commit(t.append(t.row(1L)), List.of());
      Path config = own.config();
      assertThat(
              CommandRun.of(
                      Main::run, "diagnose", "--config", config, "t.empty", "--fail-on", "info")
                  .status())
          .isZero();
      CommandRun all = CommandRun.of(Main::run, "diagnose", "--config", config);
      assertThat(all.status()).isOne();
      assertThat(all.out())
          .contains(
              "ok    t.empty\nFAIL  t.twice\n      high    duplicate_file",
              "Checked 2 tables: 1 with");
      JsonNode json =
          Json.MAPPER.readTree(
              CommandRun.of(Main::run, "diagnose", "--config", config, "t", "--format", "json")
                  .out());
      assertThat(json.findValuesAsText("failed")).containsExactly("true", "false", "true");
      assertThat(
              Json.MAPPER
                  .readTree(
                      CommandRun.of(Main::run, "collect", "--config", config, "t.twice", "-o", "-")
                          .out())
                  .at("/findings/0/cause")
                  .asText())
          .isEqualTo("damage");
    }
  }

  @Test
  void profileSaysWhetherAFixWorked() {
    TableWriter t = lake.create("fixed", SCHEMA);
    List<DataFile> small =
        LongStream.range(0, 20).mapToObj(id -> t.dataFile(List.of(t.row(id)))).toList();
    t.commit(small, List.of());
    String before = String.valueOf(t.table().currentSnapshot().snapshotId());
    RewriteFiles rewrite =
        t.table()
            .newRewrite()
            .set("spark.app.id", "app-7")
            .addFile(t.dataFile(LongStream.range(0, 20).mapToObj(t::row).toList()));
    small.forEach(rewrite::deleteFile);
    rewrite.commit();
    assertThat(client.call("profile", "table", "t.fixed", "at", before).get("summary").asText())
        .startsWith("At snapshot " + before)
        .contains("in 20 data files");
    JsonNode since = client.call("profile", "table", "t.fixed", "since", before).get("since");
    assertThat(since.get("better").findValuesAsText("code")).contains("needs_binpack");
    assertThat(since.get("worse")).isEmpty();
    assertThat(since.get("measures").toString())
        .contains("{\"name\":\"totals.data_files\",\"before\":20,\"after\":1}");
    assertThat(
            client
                .call("table_history", "table", "t.fixed")
                .at("/snapshots/0/application")
                .asText())
        .isEqualTo("app-7");
  }

  @Test
  void historyOffersTheWayBackToBeforeACommit() {
    TableWriter t = lake.create("o'd`d", SCHEMA);
    String table = "t.\"o'd`d\"";
    List<Long> ids = new ArrayList<>();
    for (long id = 0; id < 3; id++) {
      t.append(t.row(id));
      ids.add(t.table().currentSnapshot().snapshotId());
    }
    t.table().rewriteManifests().clusterBy(file -> 1).commit();
    t.table().manageSnapshots().createBranch("audit").commit();
    t.table().newAppend().appendFile(t.dataFile(List.of(t.row(9L)))).toBranch("audit").commit();

    JsonNode rollback = client.call("table_history", "table", table).get("rollback");
    assertThat(rollback.get("note").asText())
        .contains(ids.get(2) + " was bad", "and 1 later commit");
    assertThat(rollback.at("/spark/0").asText())
        .isEqualTo(
            "CALL `iceberg_catalog`.system.rollback_to_snapshot(table => '`iceberg_catalog`.`t`.`o\\'d``d`', snapshot_id => "
                + ids.get(1)
                + ")");
    for (List<String> range :
        List.of(List.of("from", "" + ids.get(0)), List.of("to", "" + ids.get(1)))) {
      assertThat(
              client
                  .call("table_history", "table", table, range.get(0), range.get(1))
                  .at("/rollback/trino/0")
                  .asText())
          .isEqualTo(
              "ALTER TABLE \"iceberg_catalog\".\"t\".\"o'd`d\" EXECUTE rollback_to_snapshot("
                  + ids.get(0)
                  + ")");
    }
    assertThat(client.call("table_history", "table", table, "to", "" + ids.get(0)).has("rollback"))
        .isFalse();
    assertThat(client.call("table_history", "table", table, "ref", "audit").has("rollback"))
        .isFalse();
  }

  @Test
  void anArtifactOfTheFirstReleaseStillOpensAndIsStillKnownForDamaged() {
    CommandRun run =
        CommandRun.of(
            Main::run,
            "advise",
            "src/test/resources/released/missing-manifest.icediag.json",
            "--goal",
            "erasure_days=1");
    assertThat(run.out())
        .as(run.err())
        .contains("## 1. repair")
        .doesNotContain("expire_snapshots(");
  }

  private static String key(String location) {
    return location.substring(lake.s3().location("").length());
  }
}
