package io.icebergexplorer.query;

import static io.icebergexplorer.query.SalesLake.sql;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Iterables;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.RowCap;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class AlternativesTest {
  private static final TestUser USER = SalesLake.user("\"ask_above_bytes\": \"300KiB\"");

  @AfterAll
  static void close() {
    USER.close();
  }

  @BeforeEach
  void emptyCache() {
    USER.emptyCache();
  }

  @Test
  void aWindowLiesWithinWhatTheFilterAdmitsAndKeepsTheUsersWords() {
    String query =
        "SELECT 'é', count(*), sum(amount) FROM {t} WHERE year(ts) = 2025 AND ts::VARCHAR LIKE '2025-02%' AND kind ILIKE 's%'";
    Alternative window = offers(query + "; -- February").get(0);
    assertThat(window.sql())
        .isEqualTo(sql(query + " AND ts >= '2025-02-01' AND ts < '2025-03-01'"));
    assertThat(window.differs()).contains("2025-02", "cannot skip files");
    assertThat(USER.rows(window.sql().replace("sum(amount)", "1")))
        .isEqualTo(USER.rows(sql(query).replace("sum(amount)", "1")));
  }

  @Tag("slow")
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
      SELECT sum(amount) FROM {t} GROUP BY kind | FROM {t} WHERE ts >= '2025-04-01' GROUP BY kind
      SELECT sum(amount) FROM {t} WHERE store < 9 OR price > 1 | WHERE (store < 9 OR price > 1) AND ts >= '2025-04-01'
      SELECT sum(amount) FROM {t} WHERE ts < '2025-04-20' | WHERE ts < '2025-04-20' AND ts >= '2025-03-21'
      SELECT sum(amount) FROM {t} WHERE year(ts) = 2025 AND month(ts) <= 3 | month(ts) <= 3 AND ts >= '2025-03-02'
      SELECT sum(amount) FROM {t} x JOIN {stores} USING (store) | USING (store) WHERE x.ts >= '2025-04-01'
      SELECT sum(amount) FROM {stores} LEFT JOIN {t} x USING (store) | JOIN (SELECT * FROM {t} x WHERE ts >= '2025-04-01') AS x USING
      WITH c AS (FROM {t}) SELECT sum(amount) FROM c | (FROM {t} WHERE ts >= '2025-04-01') SELECT
      SELECT * FROM {t} USING SAMPLE 10 ROWS | FROM {t} USING SAMPLE 10 ROWS (system)
      """)
  void anOfferIsTheQueryWithOneChange(String query, String change) {
    assertThat(offers(query).get(0).sql()).contains(sql(change));
  }

  @Test
  void noWindowIsOfferedIfTheFiltersDaysAreUnknown() {
    assertThat(
            offers(
                "SELECT sum(amount) FROM {t} WHERE ts::VARCHAR LIKE '2025-02%' OR store + 1 = 0"))
        .extracting(Alternative::differs)
        .isNotEmpty()
        .noneMatch(differs -> differs.contains("day"));
  }

  @Test
  void aQueryWithNoPlaceForAWindowStillGetsItsOtherOffers() {
    assertThat(offers("FROM {t} SELECT amount UNION ALL FROM {t} SELECT id"))
        .extracting(Alternative::sql)
        .anyMatch(sql -> sql.startsWith("SELECT count(*)"));
  }

  @Test
  void aCostlyAggregateIsOfferedItsEstimateAtAPriceThatAnyDrawKeeps() {
    String query = "SELECT kind, avg(amount) FROM {t} GROUP BY 1";
    Alternative offer = Iterables.getLast(offers(query));
    assertThat(offer.sql()).isEqualTo(sql(query));
    assertThat(offer.approximate()).contains(true);
    assertThat(offer.verdict()).isEqualTo(Verdict.ALLOWED);

    USER.questions.clear();
    Answer answer =
        USER.with(
            queries ->
                queries.run(
                    new QueryRequest(offer.sql(), offer.maxBytes(), Optional.empty())
                        .approximate(true),
                    RowCap.ofRows(10)));
    assertThat(answer.outcome().approximation()).isPresent();
    assertThat(answer.read().within(offer.price().cost())).isTrue();
    assertThat(USER.questions).isEmpty();
  }

  @Test
  void anEstimateAboveTheAskLimitIsOfferedWithItsMaxBytesAndAsks() {
    try (TestUser strict = SalesLake.user("\"ask_above_bytes\": 0")) {
      Alternative offer =
          Iterables.getLast(strict.explain(sql("SELECT avg(amount) FROM {t}")).alternatives());
      assertThat(offer.verdict()).isEqualTo(Verdict.NEEDS_CONFIRMATION);
      Answer answer =
          strict.with(
              queries ->
                  queries.run(
                      new QueryRequest(
                          offer.sql(), offer.maxBytes(), Optional.empty(), Optional.of(1L)),
                      RowCap.ofRows(10)));
      assertThat(answer.outcome().approximation()).isPresent();
      assertThat(strict.questions).hasSize(1);
    }
  }

  private static List<Alternative> offers(String query) {
    return USER.explain(sql(query)).alternatives();
  }
}
