package io.icebergexplorer.server;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The protocol on standard input, line by line. */
class StdioTest {
  private static final String INITIALIZE =
      """
      {"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"t","version":"1"}}}
      """;

  @TempDir Path folder;

  @Test
  void outlivesMalformedLines() throws IOException {
    List<JsonNode> replies =
        exchange(
            INITIALIZE
                + "\n{\n[]\n42\n"
                + "[".repeat(5000)
                + "\n"
                + "x".repeat((4 << 20) + 1)
                + "\n"
                + request(1, "ping", "{}"));
    assertThat(replies.stream().map(reply -> reply.at("/error/code").asInt()))
        .containsExactly(0, -32700, -32600, -32600, -32700, -32600, 0);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
      tools/call          | {"name": "list_table"}                  | Did you mean list_tables?
      tools/call          | {"name": "list_tables", "arguments": 1} | must be a JSON object
      tools/call          | null                                    | There is no tool
      tools/call          | {"name": "list_tables", "_meta": 1}     | do not fit its method
      prompts/get         | null                                    | do not fit its method
      prompts/get         | {"name": "nothing"}                     | prompt
      resources/read      | {"uri": []}                             | do not fit its method
      resources/list      | {"cursor": "x"}                         | not of this list
      completion/complete | {"ref": 1}                              | do not fit its method
      no/such             | {}                                      | Method not found
      """)
  void saysWhatIsWrongWithARequest(String method, String params, String why) throws IOException {
    assertThat(
            exchange(INITIALIZE + request(1, method, params)).get(1).at("/error/message").asText())
        .contains(why)
        .doesNotContain("io.modelcontextprotocol");
  }

  @Test
  void sendsARequestThatNamesNoRevisionToInitialize() throws IOException {
    List<JsonNode> replies = exchange(request(1, "server/discover", "{}") + INITIALIZE);
    assertThat(replies.get(0).at("/error/code").asInt()).isEqualTo(-32601);
    assertThat(replies.get(1).at("/result/protocolVersion").asText()).isEqualTo("2025-06-18");
  }

  @Test
  void answersEveryCallOfABurstThatEndsItsInput() throws IOException {
    String burst =
        IntStream.rangeClosed(1, 1000)
            .mapToObj(id -> request(id, "tools/call", "{\"name\": \"load_table\"}"))
            .collect(joining());
    assertThat(exchange(INITIALIZE + burst).stream().map(reply -> reply.get("id").asInt()).sorted())
        .isEqualTo(IntStream.rangeClosed(0, 1000).boxed().toList());
  }

  @Test
  void answersABatchInOneListWhereTheRevisionHasThem() throws IOException {
    String notice = "{\"jsonrpc\":\"2.0\",\"method\":\"notifications/initialized\"}";
    String batch =
        Stream.of(
                request(1, "ping", "{}"),
                notice,
                request(2, "tools/call", "{\"name\": \"list_namespaces\"}"),
                "7",
                request(3, "initialize", "{}"))
            .map(String::strip)
            .collect(joining(",", "[", "]\n"));
    List<JsonNode> replies =
        exchange(INITIALIZE.replace("2025-06-18", "2025-03-26") + "[" + notice + "]\n" + batch);
    assertThat(replies).hasSize(2);
    assertThat(
            replies.get(1).valueStream().map(reply -> reply.get("id") + " " + reply.has("result")))
        .containsExactlyInAnyOrder("1 true", "2 true", "null false", "3 false");
    assertThat(exchange(INITIALIZE + batch).get(1).at("/error/message").asText())
        .contains("Batches need");
    assertThat(
            exchange(INITIALIZE + "[" + "1,".repeat(100) + "1]\n")
                .get(1)
                .at("/error/message")
                .asText())
        .contains("at most 100");
  }

  @Test
  void takesWhatWorkflowToolsAddAndStillCatchesASlip() throws IOException {
    String added =
        "\"toolCallId\": \"c1\", \"sessionId\": \"s\", \"action\": \"sendMessage\", \"chatInput\": \"Hi\"";
    Function<String, String> call =
        arguments ->
            "{\"name\": \"run_query\", \"arguments\": {\"sql\": \"SELECT 7\", " + arguments + "}}";
    assertThat(
            exchange(
                    INITIALIZE
                        + request(
                            1,
                            "tools/call",
                            call.apply(added + ", \"plan_id\": \"null\", \"max_bytes\": \"null\"")))
                .get(1)
                .at("/result/structuredContent/rows"))
        .hasToString("[[7]]");
    assertThat(
            exchange(INITIALIZE + request(1, "tools/call", call.apply(added + ", \"maxBytes\": 1")))
                .get(1)
                .at("/result/content/0/text")
                .asText())
        .startsWith("invalid_argument: There is no argument maxBytes. Did you mean max_bytes?");
    assertThat(
            exchange(
                    INITIALIZE
                        + request(
                            1,
                            "tools/call",
                            "{\"name\": \"list_tables\", \"arguments\": {\"cursor\": \"null\", \"name\": \"null\"}}"))
                .get(1)
                .at("/result/structuredContent/summary")
                .asText())
        .startsWith("0 tables named like 'null'");
  }

  private static String request(int id, String method, String params) {
    return "{\"jsonrpc\":\"2.0\",\"id\":%d,\"method\":\"%s\",\"params\":%s}\n"
        .formatted(id, method, params);
  }

  private List<JsonNode> exchange(String input) throws IOException {
    CommandRun run =
        CommandRun.of(
            Main::run,
            CommandRun.ENVIRONMENT,
            input,
            "serve",
            "--config",
            DemoCatalog.config(folder));
    assertThat(run.status()).isZero();
    return Json.MAPPER.readerFor(JsonNode.class).<JsonNode>readValues(run.out()).readAll();
  }
}
