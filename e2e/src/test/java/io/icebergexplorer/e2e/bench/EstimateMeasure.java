package io.icebergexplorer.e2e.bench;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Cost;
import java.util.stream.IntStream;

/**
 * Sets the full group-by's estimate, from a fiftieth of its bytes, against its exact answer.
 * Nothing but manifests is cached.
 */
record EstimateMeasure(Site site, Results results) {
  private static final String PART = "Estimate";
  private static final int DRAWS = 9;
  private static final int BYTES_PER_SAMPLED_BYTE = 50;

  private record Run(JsonNode result, double seconds, Cost served) {}

  void take(Events events) {
    events.write(false);
    String sql =
        "SELECT kind, count(*), sum(cents) FROM "
            + events.namespace()
            + ".events GROUP BY kind ORDER BY kind";
    try (Explorer explorer = new Explorer(site)) {
      Run exact = run(explorer, "sql", sql);
      long maxBytes = exact.result().at("/read/bytes").asLong() / BYTES_PER_SAMPLED_BYTE;
      for (int run = 0; run < site.runs; run++) {
        Run timed = run(explorer, "sql", sql);
        results.add(PART, "full group-by", "exact answer", timed.seconds(), timed.served());
      }
      double largestError = 0;
      double largestShare = 0;
      // Draw 0 only warms up.
      for (int draw = 0; draw <= DRAWS; draw++) {
        Run estimate = run(explorer, "sql", sql, "approximate", true, "max_bytes", maxBytes);
        assertThat(estimate.result().has("approximate")).isTrue();
        largestError =
            Math.max(
                largestError,
                largestError(estimate.result().get("rows"), exact.result().get("rows")));
        largestShare =
            Math.max(largestShare, (double) estimate.served().bytes() / exact.served().bytes());
        if (draw > 0) {
          results.add(PART, "full group-by", Explorer.NAME, estimate.seconds(), estimate.served());
        }
      }
      results.figure("Largest error of an estimated cell, in percent", 100 * largestError);
      results.figure(
          "Most bytes of an estimate, footers included, in percent of the exact answer's",
          100 * largestShare);
    }
  }

  private Run run(Explorer explorer, Object... arguments) {
    explorer.forgetData();
    site.link.take();
    long start = System.nanoTime();
    JsonNode result = explorer.client.call("run_query", arguments);
    return new Run(result, (System.nanoTime() - start) / 1e9, site.link.take());
  }

  private static double largestError(JsonNode estimate, JsonNode exact) {
    assertThat(estimate).hasSameSizeAs(exact);
    return IntStream.range(0, exact.size())
        .boxed()
        .flatMapToDouble(
            row ->
                IntStream.of(1, 2)
                    .mapToDouble(
                        column ->
                            Math.abs(
                                estimate.get(row).get(column).asDouble()
                                        / exact.get(row).get(column).asDouble()
                                    - 1)))
        .max()
        .orElseThrow();
  }
}
