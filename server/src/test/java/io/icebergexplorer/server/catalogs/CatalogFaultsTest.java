package io.icebergexplorer.server.catalogs;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Maps;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.testkit.catalogs.ConfigJson;
import io.icebergexplorer.testkit.catalogs.Readings;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class CatalogFaultsTest extends Fixture {
  private static final Map<String, UnaryOperator<StubReply>> FAULTS =
      Map.of(
          "429", reply -> StubReply.error(429, "Slow down"),
          "503", reply -> StubReply.of(503, "<html>Down</html>"),
          "reset", reply -> reply.delivered(StubReply.Delivery.RESET),
          "short body", reply -> reply.delivered(StubReply.Delivery.HALF_THEN_CLOSE),
          "stall", reply -> reply.delivered(StubReply.Delivery.SILENCE),
          "stalled body", reply -> reply.delivered(StubReply.Delivery.HALF_THEN_SILENCE),
          "long Retry-After", reply -> StubReply.error(429, "Later").with("Retry-After", "3600"),
          "empty", reply -> StubReply.of(204, ""),
          "web page", reply -> StubReply.of(200, "<html>Sign in</html>"));

  @Test
  void aPassingFaultIsRetried() {
    McpTestClient client = serve(config());
    for (String fault : List.of("429", "503", "reset", "short body")) {
      AtomicBoolean first = new AtomicBoolean(true);
      catalog.answer(
          request ->
              request.loadsTable() && first.getAndSet(false)
                  ? FAULTS.get(fault).apply(lake(request))
                  : lake(request));
      Readings.verify(client, TABLE);
      assertThat(first).as(fault).isFalse();
    }
  }

  /** Each fault has a catalog of its own, so that all can wait at once. */
  @ParameterizedTest
  @ValueSource(strings = {"/config", "/readings"})
  void aLastingFaultGivesACodedErrorAndIsThenForgotten(String path) {
    AtomicBoolean broken = new AtomicBoolean(true);
    ConfigJson config = config();
    FAULTS.forEach(
        (name, fault) ->
            config.and(
                name,
                ConfigJson.of(
                        stub(request ->
                                broken.get() && request.path().endsWith(path)
                                    ? fault.apply(lake(request))
                                    : lake(request))
                            .uri())
                    .properties(
                        "rest.client.max-retries", 1, "rest.client.socket-timeout-ms", 600)));
    McpTestClient client = serve(config);
    Map<String, CompletableFuture<String>> errors =
        Maps.toMap(
            FAULTS.keySet(),
            name ->
                Parallel.start(
                    () ->
                        client.error(
                            "run_query", "sql", Readings.query('"' + name + "\"." + TABLE))));
    errors.forEach(
        (name, error) -> assertThat(error.join()).startsWith("unavailable: Catalog " + name));
    broken.set(false);
    assertThat(client.call("list_tables").findValues("rows")).hasSize(FAULTS.size() + 1);
  }

  @Test
  void theCallsTimeoutEndsAStall() {
    catalog.answer(request -> lake(request).delivered(StubReply.Delivery.SILENCE));
    assertThat(serve(config().limits("timeout_seconds", 1)).error("list_tables"))
        .startsWith("timeout:");
  }
}
