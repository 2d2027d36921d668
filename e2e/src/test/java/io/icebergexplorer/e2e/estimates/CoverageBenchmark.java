package io.icebergexplorer.e2e.estimates;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.explorer.Explorer;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.testkit.lake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Estimates each query from many seeded samples, through the gate as a user would, and counts how
 * often the intervals hold the exact answer. {@code -Dnamed=REGEX} runs the queries of such a name,
 * {@code -Ddraws=N} sets the samples of each, and {@code -Dseed=N} the first seed.
 */
class CoverageBenchmark {
  private static final int DRAWS = Integer.getInteger("draws", 200);
  private static final String LIMITS =
      "\"limits\": {\"unasked_bytes_per_day\": \"1TiB\", \"bytes_per_day\": \"1TiB\", \"ask_above_requests\": 10000}";
  private static final RowCap CAP = RowCap.ofRows(10_000);

  @Test
  void intervalsHoldTheTruthAndAreNoWiderThanTheyMustBe(@TempDir Path folder) throws Exception {
    List<CoverageQuery> queries =
        CoverageQuery.ALL.stream()
            .filter(query -> query.name().matches(System.getProperty("named", ".*")))
            .toList();
    List<Coverage> results;
    try (TestLake lake = new TestLake(folder)) {
      CoverageTables.write(
          lake, folder, queries.stream().map(CoverageQuery::sql).collect(joining()));
      System.out.println("| Query | Bytes | Held | Open | Error | Half-width | Ratio |");
      results = queries.parallelStream().map(query -> measure(query, lake)).toList();
    }
    double held = results.stream().mapToDouble(Coverage::held).average().orElseThrow();
    double ratio = Coverage.median(results.stream().mapToDouble(Coverage::widthPerError));
    System.out.printf(
        Locale.ROOT,
        "%s queries, %s draws each: %.1f%% held, and the median ratio is %.1f%n",
        queries.size(),
        DRAWS,
        100 * held,
        ratio);

    assertThat(held).isGreaterThanOrEqualTo(0.93);
    assertThat(results).extracting(Coverage::held).allMatch(share -> share >= 0.88);
    assertThat(results.stream().mapToDouble(Coverage::openShare).average().orElseThrow())
        .isLessThan(0.1);
    assertThat(ratio).isLessThanOrEqualTo(4);
  }

  private static Coverage measure(CoverageQuery query, TestLake lake) {
    try (Explorer explorer = new Explorer(new ConfigLoader(Map.of()).load(lake.config(LIMITS)))) {
      Coverage coverage = measure(query, explorer);
      lake.s3().clearRequests();
      System.out.println(
          String.format(
              Locale.ROOT,
              "| %s | %s%% | %.1f%% | %.0f%% | %.2f%% | %.2f%% | %.1f |",
              query.name(),
              query.percent(),
              100 * coverage.held(),
              100 * coverage.openShare(),
              100 * coverage.error(),
              100 * coverage.halfWidth(),
              coverage.widthPerError()));
      return coverage;
    }
  }

  private static Coverage measure(CoverageQuery query, Explorer explorer) {
    Answer exact = run(explorer, QueryRequest.of(query.sqlOfTruth()));
    Coverage coverage = new Coverage(exact.outcome().table());
    long maxBytes = exact.read().bytes() * query.percent() / 100;
    for (int draw = 0; draw < DRAWS; draw++) {
      QueryRequest request =
          new QueryRequest(
              query.sql(),
              Optional.of(maxBytes),
              Optional.empty(),
              Optional.of(Long.getLong("seed", 1) + draw));
      Answer answer = run(explorer, request);
      // Once earlier draws have cached most of the table, the exact answer fits.
      if (answer.outcome().approximation().isEmpty()) {
        emptyCache(explorer);
        answer = run(explorer, request);
      }
      assertThat(answer.read().bytes()).isLessThanOrEqualTo(maxBytes);
      coverage.add(answer.outcome().table(), answer.outcome().approximation().orElseThrow());
    }
    return coverage;
  }

  private static Answer run(Explorer explorer, QueryRequest request) {
    try (Visit visit = explorer.visit(new Caller() {}, new Cancellation())) {
      return visit.queries().run(request, CAP);
    }
  }

  private static void emptyCache(Explorer explorer) {
    Workspace.deleteFolder(explorer.config().stateDir().resolve("cache/items"));
  }
}
