package io.icebergexplorer.query;

import static io.icebergexplorer.query.SalesLake.sql;
import static io.icebergexplorer.query.SharedLake.LAKE;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SampleClausesTest {
  private static final TestUser USER = SalesLake.user("");

  @AfterAll
  static void close() {
    USER.close();
  }

  @Test
  void aSystemSampleFetchesOnlyItsBlocksAndAPlanPinsThem() {
    USER.emptyCache();
    long whole = SalesLake.bytes(USER.explain(sql("SELECT sum(amount) FROM {t}")).report());
    Explanation plan =
        USER.explain(
            sql("SELECT count(*), sum(amount)::BIGINT FROM {t} TABLESAMPLE SYSTEM (10 PERCENT)"));
    LAKE.s3().clearRequests();
    List<List<JsonNode>> rows = USER.runPlan(plan).outcome().table().rows();

    assertThat(rows.get(0).get(0).asInt()).isEqualTo(12 * SalesLake.ROWS_PER_DAY);
    assertThat(LAKE.dataBytes()).isLessThanOrEqualTo(plan.price().bytes()).isLessThan(whole / 8);
    assertThat(USER.runPlan(plan).outcome().table().rows()).isEqualTo(rows);
  }

  @Tag("slow")
  @ParameterizedTest
  @ValueSource(
      strings = {
        "TABLESAMPLE SYSTEM (5 PERCENT) REPEATABLE (%d)",
        "USING SAMPLE 0.1%% (system, %d)",
        "USING SAMPLE 10 ROWS (system, %d)",
        "USING SAMPLE reservoir(10 ROWS) REPEATABLE (%d)"
      })
  void aSeedRepeatsItsSample(String clause) {
    String query = sql("SELECT count(*), sum(id) FROM {t} ") + clause;
    assertThat(USER.rows(query.formatted(1)))
        .isEqualTo(USER.rows(query.formatted(1)))
        .isNotEqualTo(USER.rows(query.formatted(2)));
  }

  @Test
  void lessThanABlockIsThinnedToItsShareAndALimitDoesNotChooseTheBlocks() {
    assertThat(number("SELECT count(*) FROM {t} USING SAMPLE 0.2% (system, 1)")).isBetween(90, 150);
    assertThat(number("SELECT count(*) FROM (FROM {t} TABLESAMPLE SYSTEM (10 PERCENT) LIMIT 5000)"))
        .isEqualTo(5000);
    assertThat(number("SELECT count(*) FROM {t} USING SAMPLE 0% (system)")).isZero();
  }

  @Test
  void aSampleOfRowsComesFromAllOfItsInput() {
    String many =
        "(SELECT s.store * 60000 + id AS n FROM {t}, {stores} s WHERE s.store < 10 ORDER BY 1)";
    assertThat(number("SELECT count(DISTINCT n // 60000) FROM " + many + " USING SAMPLE 200 ROWS"))
        .isEqualTo(10);
    assertThat(
            number(
                "SELECT count(*) FROM (SELECT t.id, s.region FROM {t} t JOIN {stores} s USING (store) USING SAMPLE 7 ROWS)"))
        .isEqualTo(7);
    // The sample comes before the WHERE.
    assertThat(number("SELECT count(t.id) FROM {t} t WHERE id < 30000 USING SAMPLE 1000 ROWS"))
        .isBetween(400, 600);
    assertThat(
            USER.error(
                sql("SELECT count(*) FROM {t} JOIN {stores} USING (store) USING SAMPLE 7 ROWS")))
        .startsWith("unsupported")
        .contains("in a subquery");
  }

  @Test
  void aSystemSampleOfRowsIsSpreadAndCheap() {
    String query =
        "SELECT count(*) * 1000 + count(DISTINCT month(ts)) FROM {t} USING SAMPLE 100 ROWS (system)";
    assertThat(number(query)).isEqualTo(100_004);
    assertThat(USER.explain(sql(query)).report().scans().get(0).rowGroups().read()).isEqualTo(10);
    assertThat(number("SELECT count(*) FROM {t} USING SAMPLE 20000 ROWS (system)"))
        .isEqualTo(20_000);
  }

  private static int number(String query) {
    return USER.run(sql(query)).outcome().table().rows().get(0).get(0).asInt();
  }
}
