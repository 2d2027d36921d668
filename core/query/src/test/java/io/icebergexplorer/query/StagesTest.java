package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.explain;
import static io.icebergexplorer.query.SharedLake.name;
import static io.icebergexplorer.query.SharedLake.noise;
import static io.icebergexplorer.query.SharedLake.padded;
import static io.icebergexplorer.query.SharedLake.rows;
import static io.icebergexplorer.query.SharedLake.run;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Json;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class StagesTest {
  /** Ten files of 1,000 ids each, in row groups of about 100. */
  private static final TableWriter LARGE = large();

  private static TableWriter large() {
    TableWriter t =
        table(
            "id long, pad string",
            "write.parquet.row-group-size-bytes",
            "20000",
            "write.parquet.bloom-filter-enabled.column.pad",
            "true",
            "write.parquet.bloom-filter-max-bytes",
            "512");
    t.appendFiles(10, file -> padded(t, file * 1000L, file * 1000L + 1000));
    return t;
  }

  @BeforeEach
  void startCold() {
    USER.emptyCache();
  }

  @Test
  void aPeekAndTheNewestRowsReadOneOrTwoRowGroups() {
    assertThat(run(LARGE, "SELECT * FROM {t} LIMIT 10").outcome().rowsScanned())
        .isLessThanOrEqualTo(220);
    Answer newest = run(LARGE, "SELECT id, pad FROM {t} ORDER BY id DESC LIMIT 2");
    assertThat(newest.outcome().table().rows())
        .extracting(row -> row.get(0).asLong())
        .containsExactly(9999L, 9998L);
    assertThat(newest.outcome().rowsScanned()).isLessThanOrEqualTo(220);
  }

  @Test
  void aFilteredLimitStopsOnceItHasEnough() {
    String sql = "SELECT id, pad FROM {t} WHERE id % 7 = 0 ORDER BY id DESC LIMIT 3";
    Explanation plan = explain(LARGE, sql);
    assertThat(plan.price().bytes()).isLessThan(plan.worstCase().orElseThrow().bytes() / 20);
    Answer answer =
        USER.with(queries -> queries.runPlan(plan.planId(), Optional.empty(), RowCap.ofRows(10)));
    assertThat(answer.outcome().table().rows())
        .extracting(row -> row.get(0).asLong())
        .containsExactly(9996L, 9989L, 9982L);
    assertThat(answer.read().bytes()).isLessThan(plan.worstCase().orElseThrow().bytes() / 20);
  }

  @Test
  void aTopNMayBeOrderedByAStructsField() {
    StructType inner = StructType.of(NestedField.optional(2, "n", Types.IntegerType.get()));
    TableWriter t = table(new Schema(NestedField.optional(1, "s", inner)));
    IntStream.range(0, 4).forEach(n -> t.append(t.row(TableWriter.record(inner, n))));
    assertThat(rows(t, "SELECT s.n FROM {t} ORDER BY s.n NULLS FIRST LIMIT 1")).isEqualTo("[[0]]");
  }

  @Test
  void aRareMatchIsStillFoundWithinTheWorstCase() {
    String sql = "SELECT id, length(pad) FROM {t} WHERE id % 9000 = 8999 LIMIT 5";
    Cost worst = explain(LARGE, sql).worstCase().orElseThrow();
    Answer answer = run(LARGE, sql);
    assertThat(Json.write(answer.outcome().table().rows())).isEqualTo("[[8999,200]]");
    assertThat(answer.read().bytes()).isLessThanOrEqualTo(worst.bytes());
  }

  @Test
  void laterStagesAreGatedOnTheRunningTotalWithOneQuestion() {
    String sql =
        "SELECT id, length(pad) FROM "
            + name(LARGE)
            + " WHERE (id + length(pad)) % 9000 = 199 LIMIT 5";
    try (TestUser asked =
            new TestUser(LAKE.config("\"limits\": {\"ask_above_bytes\": \"100KiB\"}"));
        TestUser refused =
            new TestUser(LAKE.config("\"limits\": {\"refuse_above_bytes\": \"400KiB\"}"))) {
      assertThat(asked.explain(sql).judgement().verdict()).isEqualTo(Verdict.ALLOWED);
      assertThat(asked.rows(sql)).isEqualTo("[[8999,200]]");
      assertThat(asked.questions).hasSize(1);
      assertThat(refused.error(sql)).startsWith("refused:");
    }
  }

  @Test
  void aJoinReadsOnlyThePartsThatHoldTheSmallSidesKeys() {
    TableWriter small = table("id int, kind string");
    small.append(small.row(17, "wanted"), small.row(4242, "other"), small.row(9001, "wanted"));
    String sql =
        "SELECT l.id, length(pad) FROM {t} l JOIN "
            + name(small)
            + " s USING (id) WHERE kind = 'wanted' ORDER BY 1";
    assertThat(explain(LARGE, sql).report().stages())
        .get()
        .asString()
        .contains(name(small) + " first");
    Answer answer = run(LARGE, sql);
    assertThat(Json.write(answer.outcome().table().rows())).isEqualTo("[[17,200],[9001,200]]");
    assertThat(answer.outcome().rowsScanned()).isLessThan(250);
    assertThat(
            rows(
                LARGE,
                "SELECT count(pad), count(kind) FROM {t} LEFT JOIN " + name(small) + " USING (id)"))
        .isEqualTo("[[10000,3]]");
    assertThat(rows(LARGE, "SELECT count(pad) FROM {t} ANTI JOIN " + name(small) + " USING (id)"))
        .isEqualTo("[[9997]]");
  }

  @Test
  void bloomFiltersRuleOutRowGroupsThatBoundsCannot() {
    Answer answer = run(LARGE, "SELECT id FROM {t} WHERE pad = '" + noise(6543) + "'");
    assertThat(Json.write(answer.outcome().table().rows())).isEqualTo("[[6543]]");
    assertThat(answer.outcome().rowsScanned()).isLessThan(400);
  }
}
