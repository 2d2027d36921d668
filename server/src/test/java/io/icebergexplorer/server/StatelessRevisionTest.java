package io.icebergexplorer.server;

import static io.icebergexplorer.server.StatelessClient.call;
import static io.icebergexplorer.server.StatelessClient.repeat;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.server.StatelessClient.Reply;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.s3.Fault;
import io.icebergexplorer.text.Json;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.net.http.HttpRequest;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.StreamSupport;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Revision 2026-07-28, against storage that counts its reads. Each test has a table of its own. */
@Timeout(120)
class StatelessRevisionTest {
  private static final Map<String, ?> YES =
      Map.of("action", "accept", "content", Map.of("approve", true));
  private static final String ANA = "ana-0123456789abcdef";
  private static final String BO = "bo-0123456789abcdef";

  @TempDir static Path folder;
  static TestLake lake;
  static Path config;
  static RunningServer server;
  static StatelessClient ana;
  static StatelessClient bo;
  static int tables;

  TableWriter table;
  String sql;
  ObjectNode sum;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
    config =
        lake.config(
            "\"limits\": {\"ask_above_bytes\": 0}",
            "\"http\": {\"tokens\": {\"ana\": \"%s\", \"bo\": \"%s\"}}".formatted(ANA, BO));
    server = RunningServer.start(Main::run, "--config", config);
    ana = new StatelessClient(server, ANA);
    bo = new StatelessClient(server, BO);
  }

  @BeforeEach
  void writeTable() {
    lake.s3().clearFaults();
    table =
        lake.create(
            "numbers" + ++tables,
            new Schema(NestedField.required(1, "n", Types.IntegerType.get())));
    append(1, 2);
    sql = "SELECT sum(n) FROM t.numbers" + tables;
    sum = call("run_query", Map.of("sql", sql));
    lake.s3().clearRequests();
  }

  @AfterAll
  static void stop() {
    server.close();
    lake.close();
  }

  @Test
  void asksAndThenRunsOnceOnTheAnswer() throws Exception {
    Reply asked = ana.callTool(sum);

    assertThat(asked.result().get("resultType").asText()).isEqualTo("input_required");
    assertThat(asked.result().at("/inputRequests/approval/params/message").asText())
        .contains("It will fetch up to", sql);
    assertThat(lake.dataReads()).isEmpty();

    ObjectNode answered = ana.body("tools/call", repeat(sum, asked, YES));
    Reply ran = StatelessClient.post(ana.request(answered));

    assertThat(rows(ran)).isEqualTo("[[3]]");
    assertThat(ran.messages().get(0).at("/params/progressToken"))
        .isEqualTo(answered.at("/params/_meta/progressToken"));
    assertApprovesNothing(StatelessClient.post(ana.request(answered)));
  }

  @Test
  void anAlteredRepeatApprovesNothingAndLeavesTheQuestionOpen() throws Exception {
    ObjectNode answered = repeat(sum, ana.callTool(sum), YES);
    ObjectNode otherSql = answered.deepCopy();
    otherSql.withObject("/arguments").put("sql", sql + " WHERE n > 0");
    ObjectNode otherArguments = answered.deepCopy();
    otherArguments.withObject("/arguments").put("max_bytes", 1_000_000);

    assertApprovesNothing(bo.callTool(answered));
    assertApprovesNothing(ana.callTool(otherSql));
    assertApprovesNothing(ana.callTool(otherArguments));
    assertApprovesNothing(ana.callTool(answered.deepCopy().put("name", "explain_query")));
    assertApprovesNothing(
        ana.callTool(
            answered.deepCopy().put("requestState", answered.get("requestState").asText() + "0")));
    assertThat(
            ana.callTool(answered.deepCopy().without("requestState")).result().has("inputRequests"))
        .isTrue();
    assertThat(lake.dataReads()).isEmpty();

    assertThat(rows(ana.callTool(answered))).isEqualTo("[[3]]");
  }

  @Test
  void takesNothingButAnExplicitYesAndNoSecondAnswer() throws Exception {
    Map<Map<String, ?>, String> others =
        Map.of(
            Map.of("action", "decline", "content", Map.of("approve", true)), "declined: ",
            Map.of("action", "cancel"), "closed without an answer",
            Map.of("action", "accept"), "accepted without",
            Map.of("action", "accept", "content", Map.of("approve", "true")), "accepted without");
    for (Map.Entry<Map<String, ?>, String> other : others.entrySet()) {
      Reply asked = ana.callTool(sum);
      assertThat(ana.callTool(repeat(sum, asked, other.getKey())).text())
          .contains(other.getValue());
      assertApprovesNothing(ana.callTool(repeat(sum, asked, YES)));
    }
    assertThat(new StatelessClient(server.uri(), ANA, Map.of()).callTool(sum).text())
        .startsWith("confirmation_unavailable: ")
        .contains("This client cannot ask");
    assertThat(lake.dataReads()).isEmpty();
  }

  @Test
  void asksAgainIfTheRepeatLacksTheAnswer() throws Exception {
    ObjectNode answered = repeat(sum, ana.callTool(sum), YES);
    Reply askedAgain = ana.callTool(answered.deepCopy().without("inputResponses"));

    assertApprovesNothing(ana.callTool(answered));
    assertThat(rows(ana.callTool(repeat(sum, askedAgain, YES)))).isEqualTo("[[3]]");
  }

  @Test
  void aYesRunsThePlanThatWasShownThoughTheTableHasGrown() throws Exception {
    Reply asked = ana.callTool(sum);
    append(100, 200);

    assertThat(rows(ana.callTool(repeat(sum, asked, YES)))).isEqualTo("[[3]]");
    assertThat(ana.callTool(sum).result().has("inputRequests")).isTrue();
  }

  @Test
  void abandonedQuestionsHoldNoBudgetAndGiveWayToNewOnes() throws Exception {
    Reply anas = ana.callTool(sum);
    long before = usedBytes(bo);
    Reply oldest = bo.callTool(sum);
    Reply newest = oldest;
    for (int i = 0; i < 16; i++) {
      newest = bo.callTool(sum);
    }

    assertThat(usedBytes(bo)).isEqualTo(before);
    assertApprovesNothing(bo.callTool(repeat(sum, oldest, YES)));
    assertThat(rows(bo.callTool(repeat(sum, newest, YES)))).isEqualTo("[[3]]");
    assertThat(usedBytes(bo)).isGreaterThan(before);
    assertThat(rows(ana.callTool(repeat(sum, anas, YES)))).isEqualTo("[[3]]");
  }

  @Test
  @Tag("slow")
  void hangingUpOnTheRepeatStopsTheRun() throws Exception {
    Reply asked = ana.callTool(sum);
    lake.s3().inject(request -> new Fault.Delay(Duration.ofMinutes(5)));

    StatelessClient.open(ana.request("tools/call", repeat(sum, asked, YES))).close();

    while (StreamSupport.stream(usage(ana).get("queries").spliterator(), false)
        .noneMatch(
            query ->
                query.get("sql").asText().equals(sql)
                    && query.get("outcome").asText().equals("cancelled"))) {
      Thread.sleep(50);
    }
  }

  @Test
  void givesWhatASessionGetsInItsOwnEnvelope() throws Exception {
    RawSession session = new RawSession(server, ANA);
    Map<String, Map<String, ?>> requests =
        Map.of(
            "tools/list", Map.of(),
            "prompts/list", Map.of(),
            "resources/list", Map.of(),
            "resources/templates/list", Map.of(),
            "prompts/get", Map.of("name", "explore"),
            "completion/complete",
                Map.of(
                    "ref",
                    Map.of("type", "ref/prompt", "name", "explore"),
                    "argument",
                    Map.of("name", "table", "value", "num")));
    for (Map.Entry<String, Map<String, ?>> request : requests.entrySet()) {
      String method = request.getKey();
      String events =
          session
              .postText(
                  Json.write(
                      Map.of(
                          "jsonrpc",
                          "2.0",
                          "id",
                          method,
                          "method",
                          method,
                          "params",
                          request.getValue())))
              .body();
      ObjectNode result = (ObjectNode) ana.send(method, request.getValue()).result();

      assertThat(result.remove("resultType").asText()).isEqualTo("complete");
      assertThat(result.remove("_meta").toString()).contains("iceberg-explorer");
      if (method.endsWith("/list")) {
        assertThat(result.remove("cacheScope").asText()).isEqualTo("private");
        assertThat(result.remove("ttlMs").asLong())
            .isEqualTo(method.equals("resources/list") ? 0 : 60_000);
      }
      assertThat(result)
          .as(method)
          .isEqualTo(Json.MAPPER.readTree(events.substring(events.indexOf('{'))).get("result"));
    }
    assertThat(
            ana.send("resources/read", Map.of("uri", "iceberg://tables/t.numbers" + tables))
                .result()
                .at("/contents/0/text")
                .asText())
        .contains("numbers" + tables);
  }

  @Test
  void keepsTheSpellingOfNumbers() throws Exception {
    String events =
        new String(
            StatelessClient.open(
                    ana.request(
                        "tools/call",
                        call(
                            "run_query",
                            Map.of("sql", "SELECT 100::DOUBLE, 0.1::FLOAT, 1e300, 7"))))
                .readAllBytes(),
            UTF_8);

    assertThat(events).contains("\"rows\":[[100.0,0.1,1.0E300,7]]");
  }

  @Test
  void refusesWithTheRevisionsCodesAndStatuses() throws Exception {
    ObjectNode later = ana.body("tools/list", Map.of());
    later.withObject("/params/_meta").put("io.modelcontextprotocol/protocolVersion", "2099-01-01");
    ObjectNode bare = ana.body("tools/list", Map.of());
    bare.putObject("params");

    assertRefused(
        ana.request(later).setHeader("MCP-Protocol-Version", "2099-01-01"),
        400,
        -32022,
        "\"2026-07-28\",\"2025-11-25\"");
    assertRefused(ana.request(later), 400, -32020, "MCP-Protocol-Version");
    assertRefused(ana.request(bare), 400, -32602, "_meta");
    assertRefused(
        ana.request("tools/call", sum).setHeader("Mcp-Name", "list_tables"),
        400,
        -32020,
        "Mcp-Name");
    assertRefused(
        ana.request("tools/call", sum).header("Mcp-Method", "tools/call"),
        400,
        -32020,
        "Mcp-Method");
    assertRefused(ana.request("ping", Map.of()), 404, -32601, "ping");
    assertRefused(ana.request("tools/call", call("run_qery", Map.of())), 400, -32602, "run_query?");
    assertRefused(
        ana.request("resources/read", Map.of("uri", "iceberg://tables/t.none")),
        400,
        -32602,
        "\"uri\":\"iceberg://tables/t.none\"");
    assertRefused(
        ana.request("tools/list", Map.of()).setHeader("Authorization", "Bearer unknown"),
        401,
        -32600,
        "unauthorized");
  }

  @Test
  void servesBothKindsOfRevisionOnOneStandardInput() throws Exception {
    String lines =
        ana.body("server/discover", Map.of())
            + "\n"
            + ana.body("tools/call", sum).put("id", 2)
            + "\n{'jsonrpc':'2.0','id':3,'method':'initialize','params':{'protocolVersion':'2025-06-18','capabilities':{},'clientInfo':{'name':'t','version':'1'}}}"
                .replace('\'', '"');
    ByteArrayOutputStream out = new ByteArrayOutputStream();

    Main.run(
        List.of("serve", "--config", config.toString()),
        CommandRun.ENVIRONMENT,
        new ByteArrayInputStream(lines.getBytes(UTF_8)),
        new PrintStream(out, true, UTF_8),
        System.err);

    Map<Integer, JsonNode> results = new HashMap<>();
    for (String line : out.toString(UTF_8).lines().toList()) {
      JsonNode reply = Json.MAPPER.readTree(line);
      results.put(reply.get("id").asInt(), reply.get("result"));
    }
    assertThat(results.get(1).at("/supportedVersions/0").asText()).isEqualTo("2026-07-28");
    assertThat(results.get(1).get("instructions")).isEqualTo(results.get(3).get("instructions"));
    assertThat(results.get(2).get("resultType").asText()).isEqualTo("input_required");
    assertThat(results.get(3).get("protocolVersion").asText()).isEqualTo("2025-06-18");
  }

  private void append(int first, int second) {
    table.commit(List.of(table.dataFile(List.of(table.row(first), table.row(second)))), List.of());
  }

  private static String rows(Reply reply) {
    return reply.result().at("/structuredContent/rows").toString();
  }

  private static JsonNode usage(StatelessClient caller) throws Exception {
    return caller.callTool(call("show_usage", Map.of())).result().get("structuredContent");
  }

  private static long usedBytes(StatelessClient caller) throws Exception {
    return usage(caller).get("budget").get("used_bytes").asLong();
  }

  private static void assertApprovesNothing(Reply reply) {
    assertThat(reply.error().path("message").asText()).contains("approves nothing");
  }

  private static void assertRefused(HttpRequest.Builder request, int status, int code, String words)
      throws Exception {
    Reply reply = StatelessClient.post(request);
    assertThat(reply.error().toString()).contains("\"code\":" + code, words);
    assertThat(reply.status()).isEqualTo(status);
  }
}
