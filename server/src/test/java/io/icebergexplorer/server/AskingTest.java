package io.icebergexplorer.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.s3.Fault;
import io.modelcontextprotocol.spec.McpSchema.ElicitResult;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Questions, progress and cancellation on stdio, against storage that counts its reads. */
@Timeout(120)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class AskingTest {
  private static final int FILES = Parallel.SMALL_REQUESTS + 8;
  private static final String SUM = "SELECT sum(n) FROM t.numbers";
  private static final String ALWAYS_ASK = "\"limits\": {\"ask_above_bytes\": 0}";

  @TempDir static Path folder;
  static TestLake lake;

  @BeforeAll
  static void write() {
    lake = new TestLake(folder);
    TableWriter numbers =
        lake.create("numbers", new Schema(NestedField.required(1, "n", Types.IntegerType.get())));
    numbers.appendFiles(FILES, file -> List.of(numbers.row(file + 1), numbers.row(0)));
  }

  @BeforeEach
  void forget() {
    lake.s3().clearFaults();
    lake.s3().clearRequests();
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void takesNothingButAnExplicitYes() throws InterruptedException {
    String no = "declined: The user declined.*";
    String ways = ".* Ways forward: .*iceberg-explorer query.*client_prompt.*";
    String unanswered = "confirmation_unavailable: .*closed without an answer" + ways;
    String unticked =
        "confirmation_unavailable: .*accepted without \"Run this query\" ticked" + ways;
    Map<Person, String> others =
        Map.of(
            Person.DECLINES,
            no,
            question ->
                ElicitResult.builder(ElicitResult.Action.DECLINE)
                    .content(Map.of("approve", true))
                    .build(),
            no,
            Person.DISMISSES,
            unanswered,
            question -> {
              // The SDK's client sometimes does this to a handler that throws.
              Thread.currentThread().interrupt();
              throw new IllegalStateException("The dialog crashed");
            },
            unanswered,
            question -> Person.accepting(Map.of()),
            unticked,
            question -> Person.accepting(Map.of("approve", false)),
            unticked,
            question -> Person.accepting(Map.of("approve", "true")),
            unticked,
            question -> Person.accepting(Map.of("approve", 1)),
            unticked);
    try (McpTestClient client = McpTestClient.serve(Main::run, lake.config(ALWAYS_ASK))) {
      others.forEach(
          (person, words) ->
              assertThat(client.answering(person).error("run_query", "sql", SUM))
                  .matches("(?s)" + words));
      assertThat(lake.dataReads()).isEmpty();

      JsonNode result = client.answering(Person.APPROVES).call("run_query", "sql", SUM);
      assertThat(result.at("/rows/0/0").asInt()).isEqualTo(FILES * (FILES + 1) / 2);
      assertThat(client.questions()).hasSize(others.size() + 1);
      while (client.progress().stream().noneMatch(step -> step.progress().equals(step.total()))) {
        Thread.sleep(10);
      }
      assertThat(client.progress())
          .allSatisfy(
              step ->
                  assertThat(step.progress()).isBetween(0.0, result.at("/read/bytes").asDouble()));
    }
  }

  @Test
  void namesTheWaysForwardToAClientThatCannotAsk() {
    try (McpTestClient client =
        McpTestClient.builder()
            .withoutElicitation()
            .inProcess(Main::run, "serve", "--config", lake.config(ALWAYS_ASK))) {
      assertThat(client.error("run_query", "sql", SUM))
          .startsWith("confirmation_unavailable:")
          .contains("iceberg-explorer query", "client_prompt");
      assertThat(lake.dataReads()).isEmpty();
    }
  }

  @Test
  void marksConfirmQueryForTheClientAndKeepsItFromTheCommandLine() {
    Path config = lake.config(ALWAYS_ASK, "\"confirmation\": \"client_prompt\"");
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      assertThat(client.sdk().listTools().tools())
          .filteredOn(tool -> tool.meta() != null && !tool.meta().keySet().equals(Set.of("ui")))
          .singleElement()
          .satisfies(
              tool -> {
                assertThat(tool.name()).isEqualTo("confirm_query");
                assertThat(tool.meta()).containsEntry("anthropic/requiresUserInteraction", true);
              });
    }
    assertThat(CommandRun.of(Main::run, "call", "--config", config, "confirm_query").err())
        .contains("There is no tool confirm_query");
  }

  /** Last, since storage may log its requests after it has ended. */
  @Test
  @Order(Integer.MAX_VALUE)
  void stopsReadingWhenTheClientCancels() throws InterruptedException {
    CountDownLatch reading = new CountDownLatch(1);
    lake.s3()
        .inject(
            request -> {
              if (request.key().contains("/metadata/")) {
                return Fault.NONE;
              }
              reading.countDown();
              return new Fault.Delay(Duration.ofMinutes(5));
            });
    try (McpTestClient client =
        McpTestClient.serve(Main::run, lake.config(ALWAYS_ASK)).answering(Person.APPROVES)) {
      CompletableFuture<JsonNode> call = Parallel.start(() -> client.call("run_query", "sql", SUM));
      reading.await();
      client.cancelLastCall();
      while (!client.call("show_usage").at("/queries/0/outcome").asText().equals("cancelled")) {
        Thread.sleep(10);
      }
      assertThat(lake.dataReads()).hasSizeBetween(1, Parallel.SMALL_REQUESTS);
      assertThat(call).isNotDone();
    }
  }
}
