package io.icebergexplorer.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.compute.PlainResults;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.s3.S3Exchange;
import io.icebergexplorer.text.Json;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queries on random tables, each with one {@link WriterFault}, against the same SQL over a
 * model of the rows. For a long run: {@code -Dproperty.tables=200 -Dproperty.queries=50}.
 */
class RandomTablesTest {
  private static final List<WriterFault> FAULTS = List.of(WriterFault.values());
  private static final int TABLES = Integer.getInteger("property.tables", FAULTS.size());
  private static final int FIRST_SEED = Integer.getInteger("property.seed", 1);
  private static final int QUERIES = Integer.getInteger("property.queries", 16);
  private static final List<String> ZONES = List.of("UTC", "America/New_York", "Asia/Kolkata");

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + TABLES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void answersAsTheModelDoesWithinThePrice(int seed, @TempDir Path folder) throws SQLException {
    check(seed, QUERIES, RandomQueries::next, folder);
  }

  @Tag("slow")
  @ParameterizedTest
  @MethodSource("seeds")
  void soDoesAQueryThatPrunesIndirectly(int seed, @TempDir Path folder) throws SQLException {
    check(seed, QUERIES / 2, RandomQueries::nextIndirect, folder);
  }

  /** One of this seed's queries finds rows just before a row group that its limit has ruled out. */
  @Tag("slow")
  @Test
  void aSearchAddsNoRowGroupToItsWorstCase(@TempDir Path folder) throws SQLException {
    check(12, 40, RandomQueries::next, folder);
  }

  private static void check(
      int seed, int queries, Function<RandomQueries, String> kind, Path folder)
      throws SQLException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    WriterFault fault = FAULTS.get(seed % FAULTS.size());
    String zone = ZONES.get(seed % ZONES.size());
    try (TestLake lake = new TestLake(folder);
        // Without footers, prices are estimates and every read is a question.
        TestUser user =
            new TestUser(
                lake.config(
                    "\"time_zone\": \"" + zone + "\"",
                    "\"limits\": {\"ask_above_bytes\": " + (seed % 4 == 0 ? 0 : 1 << 30) + "}"));
        Connection model = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = model.createStatement()) {
      statement.execute(
          "SET TimeZone = '"
              + zone
              + "'; SET memory_limit = '256MB'; SET temp_directory = ''; PRAGMA disable_optimizer");
      RandomTable table = new RandomTable(lake, "random", fault, random);
      int refused = 0;
      RandomTable.State past = table.history.get(random.nextInt(table.history.size()));
      load(statement, "present", table, table.current());
      load(statement, "past", table, past);
      for (int i = 0; i < queries; i++) {
        boolean travels = random.nextInt(5) == 0;
        String template =
            kind.apply(
                new RandomQueries(travels ? past.schema() : table.current().schema(), random));
        String sql =
            template.replace(
                "{t}", travels ? "t.random AT (VERSION => " + past.snapshotId() + ")" : "t.random");
        String context =
            "seed "
                + seed
                + " in "
                + zone
                + (travels ? " at commit " + table.history.indexOf(past) : "")
                + "\n"
                + sql
                + "\n"
                + String.join("\n", table.story);
        if (random.nextInt(3) == 0) {
          user.emptyCache();
        }
        Explanation plan;
        Answer answer;
        boolean byPlan = random.nextBoolean();
        try {
          plan = user.explain(sql);
          // Other queries leave some of the plan's columns and row groups in the cache.
          for (int others = random.nextInt(3); others > 0; others--) {
            user.run(
                new RandomQueries(table.current().schema(), random)
                    .next()
                    .replace("{t}", "t.random"));
          }
          lake.s3().clearRequests();
          answer = byPlan ? user.runPlan(plan) : user.run(sql);
        } catch (ExplorerException e) {
          assertThat(fault.excuses(e.text())).as("%s\n%s", e.text(), context).isTrue();
          refused++;
          continue;
        }
        Cost most = plan.worstCase().orElse(plan.price().cost());
        assertThat(!byPlan || answer.read().within(most))
            .as("%s within %s\n%s", answer.read(), most, context)
            .isTrue();

        assertThat(text(answer.outcome().table()))
            .as(context)
            .isEqualTo(
                text(
                    PlainResults.of(model, template.replace("{t}", travels ? "past" : "present"))));
        assertThat(answer.read().within(answer.price().cost())).as(context).isTrue();
        List<S3Exchange> reads =
            lake.s3().requests().stream()
                .filter(request -> !request.key().endsWith(".json"))
                .toList();
        assertThat(new Cost(reads.stream().mapToLong(S3Exchange::bytesSent).sum(), reads.size()))
            .as(context)
            .isEqualTo(answer.read().plus(answer.spent()));
      }
      System.out.printf(
          "Seed %d, %s: %d right, %d refused%n", seed, fault, queries - refused, refused);
    }
  }

  static void load(Statement statement, String name, RandomTable table, RandomTable.State state)
      throws SQLException {
    statement.execute(
        "CREATE TABLE " + name + " (" + DuckTypes.columns(state.schema().asStruct()) + ")");
    if (!state.rows().isEmpty()) {
      statement.execute(
          state.rows().stream()
              .map(
                  row ->
                      state.schema().columns().stream()
                          .map(column -> table.sql(row.values(), column))
                          .collect(joining(", ", "(", ")")))
              .collect(joining(", ", "INSERT INTO " + name + " VALUES ", "")));
    }
  }

  /** Which of two equal zeros a minimum or a group gives is open. */
  private static String text(ResultTable table) {
    return text(table.rows());
  }

  static String text(List<?> values) {
    return Json.write(values)
        .replace("-0.0,", "0.0,")
        .replace("-0.0]", "0.0]")
        .replace("-0.0}", "0.0}");
  }
}
