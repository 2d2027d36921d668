package io.icebergexplorer.server.query;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.catalogs.Readings;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.s3.Fault;
import io.icebergexplorer.testkit.s3.S3Exchange;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What is fetched is fetched once and counted, and a ledger in trouble stops only what it must. */
@Timeout(120)
@Tag("slow")
class AccountsTest {
  private static final String SCAN = Readings.query("t.readings");
  private static final String COUNT = "SELECT count(*) FROM t.readings$files";
  private static final String ALWAYS_ASK = "\"limits\": {\"ask_above_bytes\": 0}";

  static TestLake lake;

  @BeforeAll
  static void write(@TempDir Path folder) {
    lake = new TestLake(folder);
    Readings.create(lake.catalog(), "t");
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @BeforeEach
  void forgetRequests() {
    lake.s3().clearFaults();
    lake.s3().clearRequests();
  }

  @Test
  void metadataToolsCountInTheBudgetOnceAndAreNoQueries() {
    try (McpTestClient client = McpTestClient.serve(Main::run, lake.config())) {
      client.call("profile", "table", "t.readings");
      JsonNode usage = client.call("show_usage");
      assertThat(usage.at("/budget/used_bytes").asLong()).isPositive().isEqualTo(served());
      assertThat(usage.get("queries")).isEmpty();
      assertThat(usage.get("summary").asText()).contains("as metadata");
    }
    lake.s3().clearRequests();
    try (McpTestClient client = McpTestClient.serve(Main::run, lake.config())) {
      client.call("run_query", "sql", SCAN);
      client.call("profile", "table", "t.readings");
      assertThat(client.call("show_usage").at("/budget/used_bytes").asLong()).isEqualTo(served());
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void sixIdenticalCallsAskOnceAndFetchEachByteOnce(boolean asks) {
    lake.s3().inject(request -> new Fault.Delay(Duration.ofMillis(100)));
    try (McpTestClient client =
        McpTestClient.serve(Main::run, asks ? lake.config(ALWAYS_ASK) : lake.config())
            .answering(slowly(Person.APPROVES))) {
      assertThat(
              sixTimes(() -> client.call("run_query", "sql", SCAN).get("rows")).stream().distinct())
          .hasSize(1);
      assertThat(client.questions()).hasSize(asks ? 1 : 0);
      assertThat(reads().map(read -> read.key() + read.range()))
          .isNotEmpty()
          .doesNotHaveDuplicates();
      assertThat(client.call("show_usage").at("/budget/used_bytes").asLong()).isEqualTo(served());
    }
  }

  @Test
  void oneNoAnswersTheIdenticalCallsThatWaitedForIt() {
    try (McpTestClient client =
        McpTestClient.serve(Main::run, lake.config(ALWAYS_ASK))
            .answering(slowly(Person.DECLINES))) {
      client.call("explain_query", "sql", SCAN);
      assertThat(sixTimes(() -> client.error("run_query", "sql", SCAN)))
          .allMatch(error -> error.startsWith("declined:"));
      assertThat(client.questions()).hasSize(1);
      assertThat(lake.dataReads()).isEmpty();
    }
  }

  @Test
  void anOpenQuestionHoldsUpNoOtherQueryOfTheSameFiles() {
    CompletableFuture<Boolean> asked = new CompletableFuture<>();
    CompletableFuture<Boolean> otherIsDone = new CompletableFuture<>();
    try (McpTestClient client = McpTestClient.serve(Main::run, lake.config(ALWAYS_ASK))) {
      client.answering(
          question -> {
            if (asked.complete(true)) {
              otherIsDone.join();
            }
            return Person.APPROVES.answer(question);
          });
      CompletableFuture<JsonNode> first =
          Parallel.start(() -> client.call("run_query", "sql", SCAN));
      asked.join();
      JsonNode other = client.call("run_query", "sql", SCAN + " -- again");
      otherIsDone.complete(true);

      assertThat(first.join().get("rows")).isEqualTo(other.get("rows"));
      assertThat(first.join().at("/read/bytes").asLong()).isZero();
    }
  }

  @Test
  void aLockedLedgerStopsNoFreeAnswerAndLosesNoLine() throws SQLException {
    Path config = lake.config();
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      client.call("run_query", "sql", SCAN);
      try (Connection other = DriverManager.getConnection("jdbc:sqlite:" + ledger(config));
          Statement statement = other.createStatement()) {
        statement.execute("BEGIN IMMEDIATE");
        // Were each call to wait for the lock as a reservation does, the test would time out.
        for (int i = 0; i < 5; i++) {
          client.call("run_query", "sql", COUNT);
          client.call(
              "run_query",
              "plan_id",
              client.call("explain_query", "sql", SCAN).get("plan_id").asText());
        }
      }
      assertThat(client.call("show_usage").get("queries")).hasSize(16);
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void anEmptiedLedgerIsReportedAndNotTakenAsNew(boolean whileRunning) throws IOException {
    Path config = lake.config();
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      client.call("run_query", "sql", COUNT);
      if (whileRunning) {
        assertEmptyingIsReported(client, config);
      }
    }
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      assertEmptyingIsReported(client, config);
      Files.delete(ledger(config));
      Readings.verify(client, "t.readings");
    }
  }

  private static void assertEmptyingIsReported(McpTestClient client, Path config)
      throws IOException {
    Files.write(ledger(config), new byte[0]);
    assertThat(List.of(client.error("run_query", "sql", SCAN), client.error("show_usage")))
        .allMatch(
            error -> error.matches("unavailable: The ledger .* has been emptied or damaged.*"));
    assertThat(client.call("run_query", "sql", COUNT).get("rows")).hasSize(1);
    assertThat(lake.dataReads()).isEmpty();
    assertThat(CommandRun.of(Main::run, "check", "--config", config).out())
        .containsPattern("FAIL +ledger .* has been emptied or damaged");
  }

  private static Path ledger(Path config) {
    return config.resolveSibling("state/ledger.sqlite");
  }

  private static Person slowly(Person person) {
    return question -> {
      new Cancellation().sleep(Duration.ofSeconds(2));
      return person.answer(question);
    };
  }

  private static <T> List<T> sixTimes(Supplier<T> call) {
    return Stream.generate(() -> Parallel.start(call)).limit(6).toList().stream()
        .map(CompletableFuture::join)
        .toList();
  }

  /** The catalog, too, reads from this store. */
  private static Stream<S3Exchange> reads() {
    return lake.s3().requests().stream().filter(read -> !read.key().endsWith(".json"));
  }

  private static long served() {
    return reads().mapToLong(S3Exchange::bytesSent).sum();
  }
}
