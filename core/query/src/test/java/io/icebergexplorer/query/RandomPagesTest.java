package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.name;
import static io.icebergexplorer.query.SharedLake.table;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.compute.PlainResults;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Random queries that each have a shortcut to pages, fields or rows, against the same SQL over the
 * whole files. For a long run: {@code -Dproperty.tables=120 -Dproperty.queries=60}.
 */
class RandomPagesTest {
  private static final int TABLES = Integer.getInteger("property.tables", 4);
  private static final int FIRST_SEED = Integer.getInteger("property.seed", 0);
  private static final int QUERIES =
      Integer.getInteger("property.queries", 2 * Shortcut.values().length);
  private static final int ROWS = PagedTable.FILES * PagedTable.ROWS;

  private enum Shortcut {
    PEEK,
    FILTERED_LIMIT,
    NEWEST,
    RANGE,
    TOP,
    LOOKUP,
    FIELDS,
    CALENDAR,
    SUBQUERY,
    JOIN
  }

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + TABLES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void answersAsTheWholeFilesDoWithinThePrice(int seed, @TempDir Path folder)
      throws SQLException, IOException {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    PagedTable.Pages pages = List.of(PagedTable.Pages.values()).get(seed % 3);
    PagedTable.Deletes deletes = List.of(PagedTable.Deletes.values()).get((seed + 1) % 4);
    // With so many requests allowed, each is worth few bytes, and small files are read by pages
    // too.
    String limits =
        "\"limits\": {\"ask_above_requests\": 100000, \"ask_above_bytes\": "
            + (seed % 5 == 4 ? 0 : 1 << 25)
            + "}";
    try (TestUser user = new TestUser(LAKE.config(limits));
        Connection model = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = model.createStatement()) {
      statement.execute("SET memory_limit = '256MB'; SET temp_directory = ''");
      TableWriter t = new PagedTable(pages, deletes, random, statement, folder).writer;
      statement.execute("PRAGMA disable_optimizer");
      long tableBytes =
          Long.parseLong(t.table().currentSnapshot().summary().get("total-files-size"));
      TableWriter small = table("id int");
      List<Integer> keys = random.ints(3, 0, ROWS).boxed().toList();
      small.append(keys.stream().map(small::row).toList());
      statement.execute("CREATE TABLE small AS SELECT unnest(" + keys + ") AS id");
      UnaryOperator<String> ours = sql -> sql.replace("{t}", name(t)).replace("{s}", name(small));
      Set<Shortcut> saved = EnumSet.noneOf(Shortcut.class);
      for (int i = 0; i < QUERIES; i++) {
        Shortcut shortcut = List.of(Shortcut.values()).get(i % Shortcut.values().length);
        // The first of each kind starts cold, so that it shows what the shortcut saves.
        boolean cold = i < Shortcut.values().length;
        String template = query(shortcut, cold, random);
        String context = "seed %s, %s, %s: %s".formatted(seed, pages, deletes, template);
        if (cold || random.nextBoolean()) {
          user.emptyCache();
        }
        // Without a plan, chunks may be fetched before their footers.
        if (!cold && random.nextInt(4) == 0) {
          Answer direct = user.run(ours.apply(template));
          assertThat(direct.read().within(direct.price().cost())).as(context).isTrue();
          check(direct, template, model, context);
          continue;
        }
        Explanation plan = user.explain(ours.apply(template));
        for (int others = cold ? 0 : random.nextInt(3); others > 0; others--) {
          user.run(ours.apply(query(pick(random, Shortcut.values()), false, random)));
        }
        LAKE.s3().clearRequests();
        user.questions.clear();
        Answer answer = user.runPlan(plan);
        Cost served = new Cost(LAKE.dataBytes(), LAKE.dataReads().size());
        Cost most = plan.worstCase().orElse(plan.price().cost());
        assertThat(served).as(context).isEqualTo(answer.read());
        assertThat(served.within(most)).as("%s within %s, %s", served, most, context).isTrue();
        assertThat(user.questions).as(context).hasSizeLessThanOrEqualTo(1);
        check(answer, template, model, context);

        if (cold && served.bytes() < tableBytes / PagedTable.FILES / 2) {
          saved.add(shortcut);
        }
      }
      if (pages == PagedTable.Pages.INDEXED && seed % 5 != 4) {
        checkEstimate(user, ours, model, tableBytes / 2, seed);
      }
      assertThat(saved)
          .as("seed %s", seed)
          .containsAll(
              pages == PagedTable.Pages.INDEXED && seed % 5 != 4
                  ? EnumSet.complementOf(EnumSet.of(Shortcut.TOP, Shortcut.LOOKUP))
                  : pages == PagedTable.Pages.UNINDEXED && seed % 5 != 4
                      ? EnumSet.of(Shortcut.PEEK, Shortcut.FIELDS)
                      : EnumSet.of(Shortcut.FIELDS));
    }
  }

  /** This seed has deletes and no indexes, and its first guess ends inside a page. */
  @Tag("slow")
  @Test
  void aPeekStaysSmallAfterAGuessThatFellShort(@TempDir Path folder)
      throws SQLException, IOException {
    answersAsTheWholeFilesDoWithinThePrice(706, folder);
  }

  /**
   * Its strips cut through the pages of nested columns. An interval may miss, but not by its own
   * width.
   */
  private static void checkEstimate(
      TestUser user, UnaryOperator<String> ours, Connection model, long maxBytes, long seed)
      throws SQLException {
    String template =
        "SELECT count(s.c.x), avg(len(items)), avg(length(wide)), sum(length(s.b) + cardinality(m)) FROM {t}";
    user.emptyCache();
    Answer answer =
        user.with(
            queries ->
                queries.run(
                    new QueryRequest(
                        ours.apply(template),
                        Optional.of(maxBytes),
                        Optional.empty(),
                        Optional.of(seed)),
                    RowCap.ofRows(1)));
    List<JsonNode> intervals = answer.outcome().approximation().orElseThrow().intervals().get(0);
    List<JsonNode> truth = PlainResults.of(model, template.replace("{t}", "model")).rows().get(0);

    assertThat(answer.read().bytes()).isLessThanOrEqualTo(maxBytes);
    for (int i = 0; i < truth.size(); i++) {
      double low = intervals.get(i).get(0).asDouble();
      double high = intervals.get(i).get(1).asDouble();
      assertThat(truth.get(i).asDouble())
          .as("seed %s", seed)
          .isCloseTo((low + high) / 2, within(high - low));
      assertThat(high - low).isLessThan(truth.get(i).asDouble() / 2);
    }
  }

  /** A LIMIT without an order may give any of the passing rows, each once. */
  private static void check(Answer answer, String template, Connection model, String context)
      throws SQLException {
    String sql = template.replace("{t}", "model").replace("{s}", "small");
    List<List<JsonNode>> rows = answer.outcome().table().rows();
    List<List<JsonNode>> expected = PlainResults.of(model, sql).rows();
    if (!sql.contains("ORDER BY") && sql.contains("LIMIT")) {
      assertThat(rows).as(context).hasSameSizeAs(expected);
      String ids = rows.stream().map(row -> row.get(0).asText()).collect(joining(", ", "[", "]"));
      expected =
          PlainResults.of(
                  model,
                  "FROM ("
                      + sql.replaceFirst("LIMIT.*", "")
                      + ") WHERE list_contains("
                      + ids
                      + ", id) ORDER BY id")
              .rows();
      rows = rows.stream().sorted(Comparator.comparingLong(row -> row.get(0).asLong())).toList();
    }
    assertThat(Json.write(rows)).as(context).isEqualTo(Json.write(expected));
  }

  /** A plain one takes every column, and has a filter that passes few rows. */
  private static String query(Shortcut shortcut, boolean plain, Random random) {
    String select =
        "SELECT "
            + (plain
                ? "*"
                : pick(random, "*", "*", "id, items, m", "id, wide, s.c.y, flag", "id, s, amount"))
            + " FROM {t}";
    int id = random.nextInt(ROWS);
    String limit = " LIMIT " + (plain ? 3 : pick(random, "1", "7", "300", "5 OFFSET 120"));
    String rare =
        pick(
            random,
            "k BETWEEN " + id + " AND " + (id + 3),
            "k IN (" + id + ", 17, 9000)",
            "s.c.x % 900 = 3",
            "s.b LIKE '%aB1%'",
            "k < 40 AND flag",
            "amount = 1.5 OR k = " + id,
            "hash(k) % 500 = 1");
    String where =
        plain ? "" : pick(random, "", " WHERE flag", " WHERE tag IS NULL", " WHERE " + rare);
    LocalDateTime time = PagedTable.START.plusMinutes(10L * id);
    return switch (shortcut) {
      case PEEK -> select + limit;
      case FILTERED_LIMIT ->
          select
              + " WHERE "
              + (plain
                  ? "id % 3 = 1"
                  : pick(random, rare, "id > " + id, "ts IS NULL", "len(items) = 3"))
              + limit;
      case NEWEST ->
          select
              + where
              + " ORDER BY "
              + (plain
                  ? "id DESC"
                  : pick(random, "id DESC", "ts DESC", "ts NULLS FIRST", "s.a DESC", "tag"))
              + ", id"
              + limit;
      case RANGE ->
          select
              + " WHERE "
              + (plain
                  ? "id = " + id
                  : pick(
                      random,
                      "id BETWEEN " + id + " AND " + (id + random.nextInt(500)),
                      random
                          .ints(50, 0, ROWS)
                          .mapToObj(String::valueOf)
                          .collect(joining(", ", "id IN (", ")")),
                      "ts > '" + time + "' AND id < " + (id + 200),
                      "s.a = " + id / 10,
                      "tag IS NULL AND id % 40 = 0",
                      "tag = 'tag 5' AND ts IS NOT NULL AND k < 900"))
              + " ORDER BY id";
      case TOP ->
          select
              + where
              + " ORDER BY "
              + pick(random, "k DESC", "amount, k NULLS FIRST", "flag DESC, s.c.x", "abs(k - 5000)")
              + ", id"
              + limit;
      case LOOKUP ->
          pick(
              random,
              select + " WHERE " + rare + " ORDER BY id",
              "SELECT count(*), max(wide), max(s.b) FROM {t} WHERE k = " + id);
      case FIELDS ->
          "SELECT count(s.a), "
              + (plain
                  ? "sum(s.a)"
                  : pick(
                      random,
                      "max(s.c.x), count(s.c.y)",
                      "count(s.c), min(s.b)",
                      "count(s), max(s.c.y)",
                      "max(items[1].p), sum(s.c.x % 7)"))
              + " FROM {t}"
              + (plain
                  ? ""
                  : pick(
                      random,
                      "",
                      " WHERE s.c.x > 0",
                      " WHERE s.c IS NULL",
                      " WHERE s IS NOT NULL"));
      case CALENDAR ->
          "SELECT count(*), max(wide), max(s.b), max(items[1].q) FROM {t} WHERE "
              + (plain
                  ? "month(ts) = 3 AND day(ts) = 1"
                  : pick(
                      random,
                      "dayofweek(ts) IN (0, 6)",
                      "strftime(ts, '%m-%d') = '02-29'",
                      "NOT (extract(week FROM ts) > 9)",
                      "hour(ts) = 3 AND monthname(ts) = 'April'",
                      "date_diff('day', ts, TIMESTAMP '" + time + "') BETWEEN 0 AND 2",
                      "coalesce(month(ts), 2) = 2",
                      "CAST(ts - INTERVAL 5 HOUR AS DATE) = '" + time.toLocalDate() + "'",
                      "time_bucket(INTERVAL 7 DAY, ts) = '2024-03-04'",
                      "day(ts) = 1 OR k < 5"));
      case SUBQUERY ->
          select
              + " WHERE "
              + (plain
                  ? "id = (SELECT max(id) FROM {s})"
                  : pick(
                      random,
                      "ts >= (SELECT max(ts) FROM {t}) - INTERVAL 7 HOUR",
                      "id > (SELECT max(id) FROM {t} WHERE flag) - 20",
                      "id BETWEEN (SELECT min(id) FROM {s}) AND (SELECT min(id) + 9 FROM {s})",
                      "id = (SELECT max(id) FROM {s} WHERE id < 0)",
                      "id < (SELECT count(*) FROM {s} AS other WHERE other.id > k)"))
              + " ORDER BY id";
      case JOIN ->
          "SELECT b.*, small.id FROM {s} AS small "
              + (plain
                  ? "JOIN {t} b ON b.id = small.id // 100 + 1"
                  : pick(random, "", "LEFT ")
                      + "JOIN {t} b ON "
                      + pick(
                          random,
                          "b.id = small.id + 1",
                          "b.id - 2 = small.id",
                          "b.s.a = small.id // 10",
                          "CAST(b.ts AS DATE) = DATE '2024-03-01' + small.id % 50 AND b.flag"))
              + " ORDER BY small.id, b.id";
    };
  }

  @SafeVarargs
  private static <T> T pick(Random random, T... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
