package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.name;
import static io.icebergexplorer.query.SharedLake.padded;
import static io.icebergexplorer.query.SharedLake.rows;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.testkit.lake.TableWriter;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** PIVOT without IN, against DuckDB's own over the same rows. */
class PivotTest {
  private static final String ROWS =
      "(VALUES (1, 'it''s', 1.5::DOUBLE, DATE '2024-01-01'), (2, 'b', 2.0, DATE '2024-01-02'), (10, 'b', 'NaN'::DOUBLE, NULL), (11, NULL, 4.0, DATE '2024-01-01'))";
  private static final TableWriter TABLE = table("id int, k string, v double, d date");

  @BeforeAll
  static void write() {
    LocalDate day = LocalDate.of(2024, 1, 1);
    TABLE.append(TABLE.row(1, "it's", 1.5, day), TABLE.row(2, "b", 2.0, day.plusDays(1)));
    TABLE.append(TABLE.row(10, "b", Double.NaN, null), TABLE.row(11, null, 4.0, day));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PIVOT {t} ON k USING sum(id) GROUP BY d ORDER BY d",
        "PIVOT {t} ON k USING sum(v) ORDER BY id",
        "PIVOT {t} ON id + 1, d USING count(*) AS n, max(k) AS top GROUP BY k ORDER BY k",
        "PIVOT {t} ON v /* , */, k IN ('b') USING sum(id) GROUP BY d ORDER BY d",
        "PIVOT (SELECT k FROM {t} WHERE id > 1) ON CASE WHEN k IN ('b') THEN 'yes' ELSE 'no' END",
        "WITH s AS (SELECT * FROM {t} WHERE id < 11) PIVOT s ON k USING sum(id) GROUP BY d ORDER BY d",
        "SELECT x.id, p.b FROM (PIVOT {t} ON k USING sum(id) GROUP BY d) p JOIN {t} x USING (d) ORDER BY 1",
        "PIVOT (PIVOT {t} ON k USING sum(id) GROUP BY d) ON d USING sum(b) ORDER BY ALL"
      })
  void givesWhatDuckDbWould(String sql) {
    ResultTable ours = USER.run(sql.replace("{t}", name(TABLE))).outcome().table();
    List<List<String>> expected = new ArrayList<>();
    List<String> labels =
        USER.with(
            queries ->
                queries.parsing(
                    session -> {
                      session.execute(
                          "CREATE TEMP TABLE plain AS FROM " + ROWS + " AS r(id, k, v, d)");
                      session.execute(
                          "CREATE TEMP TABLE pivoted AS " + sql.replace("{t}", "plain"));
                      session.query(
                          "SELECT coalesce(CAST(COLUMNS(*) AS VARCHAR), 'null') FROM pivoted",
                          row ->
                              expected.add(
                                  row.stream()
                                      .map(text -> String.valueOf(text).replace("nan", "NaN"))
                                      .toList()));
                      return session.describe("FROM pivoted").stream()
                          .map(Session.OutputColumn::name)
                          .toList();
                    }));
    assertThat(ours.columns().stream().map(ResultTable.Column::name))
        .containsExactlyElementsOf(labels);
    assertThat(ours.rows().stream().map(row -> row.stream().map(JsonNode::asText).toList()))
        .isNotEmpty()
        .containsExactlyElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "PIVOT {t} ON id % 2 USING count(pad) GROUP BY id ORDER BY id",
        "SELECT p.*, length(x.pad) FROM (PIVOT (SELECT id, id % 2 AS odd FROM {t}) ON odd GROUP BY id) p JOIN {t} x USING (id)"
      })
  void isStagedAndKeepsToItsWorstCaseAndItsSnapshot(String sql) {
    TableWriter t = table("id long, pad string");
    t.append(padded(t, 0, 2000));
    Explanation plan = USER.explain(sql.replace("{t}", name(t)));
    t.append(padded(t, 2000, 2010));
    LAKE.s3().clearRequests();
    Answer answer = USER.runPlan(plan);
    assertThat(answer.outcome().table().rows()).hasSize(2000);
    assertThat(LAKE.dataBytes())
        .isPositive()
        .isEqualTo(answer.read().bytes())
        .isLessThanOrEqualTo(plan.worstCase().orElseThrow().bytes());
    assertThat(plan.worstCase().orElseThrow().equals(plan.price().cost()))
        .isEqualTo(sql.startsWith("PIVOT"));
  }

  @Test
  void runsInACteThatReadsAnotherAndWithoutValues() {
    assertThat(
            rows(
                TABLE,
                "WITH s AS (FROM {t} WHERE id < 11), p AS (PIVOT s ON k USING sum(id) GROUP BY d) SELECT b FROM p WHERE b > 2"))
        .isEqualTo("[[10]]");
    assertThat(rows(TABLE, "PIVOT (FROM {t} WHERE false) ON k GROUP BY d")).isEqualTo("[]");
  }

  @Test
  void refusesTooManyColumns() {
    assertThat(USER.error("PIVOT range(1001) ON range"))
        .startsWith("limit_exceeded:")
        .contains("1,000 columns");
  }
}
