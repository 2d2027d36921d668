package io.icebergexplorer.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.explorer.Explorer;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.text.ByteSizes;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Estimates as a model and a person meet them, on the demo's orders. */
class ApproximateTest {
  private static final String BY_CHANNEL =
      "SELECT channel, sum(amount) AS revenue FROM sales.orders GROUP BY 1 ORDER BY 1";
  private static final String LIMITS =
      "\"limits\": {\"ask_above_bytes\": \"600KiB\", \"refuse_above_bytes\": \"1MiB\"}";

  @TempDir Path folder;

  @Test
  void aRefusalOffersTheEstimateWhichRunsWithoutAQuestion() {
    try (McpTestClient client =
        McpTestClient.serve(Main::run, DemoCatalog.config(folder, LIMITS))) {
      assertThat(client.error("run_query", "sql", BY_CHANNEL))
          .startsWith("refused:")
          .contains("Gives an estimate", "Run it with approximate: true. Price: up to 600 KiB");

      JsonNode plan = client.call("explain_query", "sql", BY_CHANNEL, "approximate", true);
      assertThat(plan.get("verdict").asText()).isEqualTo("allowed");
      assertThat(plan.get("summary").asText()).contains("an estimate from a random");

      JsonNode result = client.call("run_query", "plan_id", plan.get("plan_id").asText());

      assertThat(result.at("/read/bytes").asLong())
          .isPositive()
          .isLessThanOrEqualTo(plan.at("/price/bytes").asLong());
      assertThat(result.get("summary").asText())
          .contains(
              "This is an estimate from a random", "of 52 blocks", "Rare groups may be missing");
      assertThat(result.at("/approximate/confidence").asDouble()).isEqualTo(0.95);
      assertThat(result.at("/approximate/sampled_share"))
          .isEqualTo(plan.at("/approximate/sampled_share"));
      assertThat(result.at("/approximate/intervals")).hasSameSizeAs(result.get("rows"));
      assertThat(result.at("/approximate/intervals/0").toString())
          .matches("\\[null,\\[\"\\d+\\.\\d\\d\",\"\\d+\\.\\d\\d\"]]");

      assertThat(
              client
                  .call(
                      "run_query", "sql", "SELECT count(*) FROM sales.orders", "approximate", true)
                  .has("approximate"))
          .isFalse();
      assertThat(client.questions()).isEmpty();
    }
  }

  /** The filter makes page indexes worth fetching, but some draws leave no room for them. */
  @Test
  void aSampleThatFillsTheLimitBringsNoQuestion() {
    Path config = DemoCatalog.config(folder, "\"limits\": {\"ask_above_bytes\": \"1MiB\"}");
    String sql =
        "SELECT hour(ordered_at), count(*) FROM sales.orders WHERE amount > 100 GROUP BY 1";
    try (Explorer explorer = new Explorer(new ConfigLoader(Map.of()).load(config))) {
      for (long seed = 0; seed < 8; seed++) {
        Workspace.deleteFolder(explorer.config().stateDir().resolve("cache/items"));
        QueryRequest request =
            new QueryRequest(sql, Optional.empty(), Optional.empty(), Optional.of(seed));
        try (Visit visit = explorer.visit(new Caller() {}, new Cancellation())) {
          assertThat(visit.queries().run(request, RowCap.ofRows(24)).read().bytes())
              .isBetween(ByteSizes.MIB / 2, ByteSizes.MIB);
        }
      }
    }
  }

  @Test
  void theCommandPrintsTheEndsBesideEachEstimate() {
    Path config = DemoCatalog.config(folder, LIMITS);
    assertThat(CommandRun.of(Main::run, "query", "--config", config, BY_CHANNEL).err())
        .contains("Run it with --approximate.");

    CommandRun run =
        CommandRun.of(
            Main::run, "query", "--config", config, "--approximate", "--format", "csv", BY_CHANNEL);
    assertThat(run.out()).startsWith("channel,revenue,revenue low,revenue high\n");
    assertThat(run.out().lines().skip(1).map(line -> line.split(",")))
        .isNotEmpty()
        .allSatisfy(
            cells ->
                assertThat(Double.parseDouble(cells[1]))
                    .isStrictlyBetween(Double.parseDouble(cells[2]), Double.parseDouble(cells[3])));
    assertThat(run.err()).contains("This is an estimate");
  }
}
