package io.icebergexplorer.server.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.RunningServer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

/** SQL that crashes DuckDB, ignores its interrupts or outgrows its memory, on a shared server. */
@Tag("slow")
@Timeout(120)
class RunawaySqlTest {
  private static final String ANA = "ana-token-0123456789";
  private static final String BO = "bo-token-0123456789";
  private static final String CY = "cy-token-0123456789";
  private static final String CRASH =
      "SELECT (repeat('[',500000) || repeat(']',500000))::JSON::VARIANT IS NULL";

  static RunningServer server;
  static McpTestClient ana;
  static McpTestClient bo;

  /** Has time enough that, on a slow machine too, only another limit can end a query. */
  static McpTestClient cy;

  @BeforeAll
  static void start(@TempDir Path folder) {
    server =
        RunningServer.start(
            Main::run,
            "--config",
            DemoCatalog.config(
                folder,
                """
                "limits": {"memory": "256MiB", "timeout_seconds": 60,
                  "overrides": [{"callers": ["ana"], "timeout_seconds": 8}]},
                "http": {"tokens": {"ana": "%s", "bo": "%s", "cy": "%s"}}
                """
                    .formatted(ANA, BO, CY)));
    ana = server.connect(RunningServer.Transport.STREAMABLE, ANA);
    bo = server.connect(RunningServer.Transport.STREAMABLE, BO);
    cy = server.connect(RunningServer.Transport.STREAMABLE, CY);
  }

  @AfterAll
  static void stop() {
    ana.close();
    bo.close();
    cy.close();
    server.close();
  }

  static Stream<Arguments> statements() {
    String stopped = "(limit_exceeded|timeout): .*";
    String aliases =
        IntStream.range(0, 24)
            .mapToObj(i -> ", a%1$d + a%1$d * 0.05 AS a%2$d".formatted(i, i + 1))
            .collect(joining());
    String keys = IntStream.range(0, 15).mapToObj(i -> "k + " + i).collect(joining(", "));
    return Stream.of(
        Arguments.of("explain_query", CRASH, "unavailable: The SQL engine crashed.*"),
        Arguments.of(
            "run_query", "SELECT k::DOUBLE AS a0" + aliases + " FROM range(3) t(k)", stopped),
        Arguments.of(
            "run_query",
            "SELECT " + "nullif(".repeat(24) + "k" + ", 1)".repeat(24) + " FROM range(3) t(k)",
            stopped),
        Arguments.of(
            "run_query",
            "SELECT "
                + "date_trunc('day', ".repeat(24)
                + "order_time"
                + ")".repeat(24)
                + " FROM (SELECT now() AS order_time)",
            stopped),
        Arguments.of(
            "run_query",
            "SELECT count(*) FROM range(3) t(k) GROUP BY CUBE (" + keys + ")",
            stopped),
        Arguments.of(
            "run_query",
            "SELECT damerau_levenshtein(repeat('a',30000), repeat('b',30000))",
            "limit_exceeded: .*limits.memory.*"),
        Arguments.of(
            "run_query", "SELECT len(range(1000000000))", "limit_exceeded: .*limits.memory.*"),
        Arguments.of("run_query", "SELECT repeat('a', 70000000)", "limit_exceeded: .*"));
  }

  @ParameterizedTest(name = "{index}")
  @MethodSource("statements")
  void endsWithACodeAndHarmsNoOtherCaller(String tool, String sql, String error) {
    McpTestClient caller = error.contains("timeout") ? ana : cy;
    CompletableFuture<String> runaway = Parallel.start(() -> caller.error(tool, "sql", sql));
    do {
      assertThat(
              bo.call("run_query", "sql", "SELECT sum(range) FROM range(3000000)")
                  .at("/rows/0/0")
                  .asLong())
          .isEqualTo(2_999_999L * 3_000_000 / 2);
      new Cancellation().sleep(Duration.ofMillis(100));
    } while (!runaway.isDone());

    assertThat(runaway.join()).matches("(?s)" + error);
    awaitIdleWorkers();
    assertThat(caller.call("run_query", "sql", "SELECT 1").get("rows")).hasToString("[[1]]");
  }

  @Test
  void oneCallersEndlessQueriesLeaveAWorkerForAnother() {
    ana.call("run_query", "sql", "SELECT 1");
    List<CompletableFuture<String>> endless =
        Stream.generate(
                () ->
                    Parallel.start(
                        () ->
                            ana.error(
                                "run_query",
                                "sql",
                                "SELECT max(range) FROM range(1000000000000000)")))
            .limit(6)
            .toList();
    while (ProcessHandle.current().children().count() < 3) {
      new Cancellation().sleep(Duration.ofMillis(50));
    }

    assertThat(bo.call("run_query", "sql", "SELECT 2").get("rows")).hasToString("[[2]]");
    assertThat(endless)
        .noneMatch(CompletableFuture::isDone)
        .allMatch(call -> call.join().startsWith("timeout:"));
    awaitIdleWorkers();
  }

  /** Never returns while a worker goes on computing. */
  private static void awaitIdleWorkers() {
    for (long before = -1000, now = workersCpuMillis();
        Math.abs(now - before) > 20;
        before = now, now = workersCpuMillis()) {
      new Cancellation().sleep(Duration.ofMillis(300));
    }
  }

  private static long workersCpuMillis() {
    return ProcessHandle.current()
        .children()
        .flatMap(worker -> worker.info().totalCpuDuration().stream())
        .mapToLong(Duration::toMillis)
        .sum();
  }
}
