package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.name;
import static io.icebergexplorer.query.SharedLake.noise;
import static io.icebergexplorer.query.SharedLake.table;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.testkit.lake.TableWriter;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.TableUtil;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Plans keep their prices on files of many columns and row groups, where gaps and stages matter,
 * whatever other queries cache between pricing and running. For a long run: {@code
 * -Dproperty.tables=100}.
 */
@Tag("slow")
class PlanPricesTest {
  private static final int TABLES = Integer.getInteger("property.tables", 3);
  private static final int COLUMNS = 6;
  private static final int FILES = 6;
  private static final int ROWS = 600;

  static IntStream seeds() {
    return IntStream.range(0, TABLES).map(i -> i + Integer.getInteger("property.seed", 1));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void aPlanFetchesNoMoreThanItsWorstCase(int seed) {
    Random random = new Random(new SplittableRandom(seed).nextLong());
    String table =
        name(
            write(
                random,
                random.ints(COLUMNS, 0, 4).map(i -> List.of(2, 12, 60, 150).get(i)).toArray()));
    TableWriter keys = table("id long, kind int");
    keys.append(
        IntStream.range(0, 6)
            .mapToObj(i -> keys.row((long) random.nextInt(FILES * ROWS), i % 2))
            .toList());
    int staged = 0;
    try (TestUser user =
        new TestUser(
            LAKE.config(
                "\"limits\": {\"ask_above_bytes\": " + (seed % 3 == 0 ? 0 : 1 << 30) + "}"))) {
      for (int i = 0; i < 14; i++) {
        user.emptyCache();
        if (random.nextBoolean()) {
          user.run("SELECT max(" + columns(random, 1) + ") FROM " + table);
        }
        String sql = query(random, table, name(keys));
        Explanation plan = user.explain(sql);
        for (int others = random.nextInt(3); others > 0; others--) {
          user.run(query(random, table, name(keys)));
        }
        LAKE.s3().clearRequests();
        user.questions.clear();
        user.runPlan(plan);

        Cost served = new Cost(LAKE.dataBytes(), LAKE.dataReads().size());
        Cost most = plan.worstCase().orElse(plan.price().cost());
        assertThat(served.within(most))
            .as("%s within %s: seed %s, %s", served, most, seed, sql)
            .isTrue();
        assertThat(user.questions).as("seed %s, %s", seed, sql).hasSizeLessThanOrEqualTo(1);
        staged += plan.worstCase().isPresent() ? 1 : 0;
      }
    }
    assertThat(staged).isPositive();
  }

  @Test
  void aCachedMiddleColumnIsFetchedAgainOnlyToKeepAPrice() {
    String table = name(write(new Random(1), new int[] {60, 60, 60, 60, 60, 60}));
    String three = "SELECT max(c1 || c2 || c3) FROM " + table;
    for (boolean byPlan : List.of(true, false)) {
      USER.emptyCache();
      Explanation plan = USER.explain(three);
      Answer middle = USER.run("SELECT max(c2) FROM " + table);
      Answer answer = byPlan ? USER.runPlan(plan) : USER.run(three);

      assertThat(plan.price().exact()).isTrue();
      assertThat(answer.read().within(plan.price().cost())).isEqualTo(byPlan);
      assertThat(answer.read().bytes() + middle.read().bytes() == plan.price().bytes())
          .isEqualTo(!byPlan);
    }
  }

  private static String query(Random random, String table, String keys) {
    String select = "SELECT id, " + columns(random, 1 + random.nextInt(COLUMNS)) + " FROM " + table;
    int rare = List.of(7, 300, 5000).get(random.nextInt(3));
    int from = random.nextInt(FILES * ROWS);
    return select
        + switch (random.nextInt(6)) {
          case 0 -> " WHERE id % " + rare + " = 1 ORDER BY id DESC LIMIT 40";
          case 1 -> " WHERE id % " + rare + " = 1 LIMIT " + (1 + random.nextInt(20));
          case 2 -> " JOIN " + keys + " USING (id) WHERE kind = 1";
          case 3 -> " WHERE c0 IN ('" + value(from, 0, 12) + "', '" + value(from / 2, 0, 60) + "')";
          case 4 ->
              " WHERE id IN (SELECT id + 0 * length(c5) FROM "
                  + table
                  + " WHERE id = "
                  + from
                  + ")";
          default -> " WHERE id BETWEEN " + from + " AND " + (from + random.nextInt(1500));
        };
  }

  private static String columns(Random random, int count) {
    return random
        .ints(0, COLUMNS)
        .distinct()
        .limit(count)
        .mapToObj(i -> "c" + i)
        .collect(joining(", "));
  }

  private static TableWriter write(Random random, int[] widths) {
    TableWriter t =
        table(
            "id long, c0 string, c1 string, c2 string, c3 string, c4 string, c5 string",
            "format-version",
            String.valueOf(2 + random.nextInt(2)),
            "write.parquet.row-group-size-bytes",
            String.valueOf(List.of(10_000, 50_000, 1_000_000).get(random.nextInt(3))),
            "write.parquet.bloom-filter-enabled.column.c0",
            String.valueOf(random.nextBoolean()),
            "write.parquet.bloom-filter-max-bytes",
            "512");
    List<DataFile> files =
        IntStream.range(0, FILES)
            .mapToObj(
                file ->
                    t.dataFile(
                        LongStream.range(file * (long) ROWS, (file + 1L) * ROWS)
                            .mapToObj(
                                id ->
                                    t.row(
                                        Stream.<Object>concat(
                                                Stream.of(id),
                                                IntStream.range(0, COLUMNS)
                                                    .mapToObj(
                                                        column ->
                                                            value(id, column, widths[column])))
                                            .toArray()))
                            .toList()))
            .toList();
    t.commit(files, List.of());
    if (TableUtil.formatVersion(t.table()) == 3) {
      t.commit(
          List.of(),
          t.vectors(files.stream().collect(toMap(file -> file, file -> List.of(3L, 500L)))));
    }
    return t;
  }

  private static String value(long id, int column, int width) {
    return noise(id * COLUMNS + column).substring(0, width);
  }
}
