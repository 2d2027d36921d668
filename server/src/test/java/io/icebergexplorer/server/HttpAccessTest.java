package io.icebergexplorer.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.hash.Hashing;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.mcp.RunningServer.Transport;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.net.Socket;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Who gets in over HTTP, and what a malformed request is told. */
class HttpAccessTest {
  private static final String ANA = "ana-token-for-tests";
  private static final String BO = "bo-token-for-tests";
  private static final String INITIALIZE =
      """
      {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": {"protocolVersion": "2025-11-25",
       "capabilities": {}, "clientInfo": {"name": "test", "version": "1"}}}""";
  private static final String PING = "{\"jsonrpc\": \"2.0\", \"id\": 2, \"method\": \"ping\"}";
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  @TempDir static Path folder;
  static RunningServer server;

  @BeforeAll
  static void start() {
    server =
        RunningServer.start(
            Main::run,
            "--config",
            DemoCatalog.config(
                folder,
                """
        "http": {"tokens": {"ana": "%s", "bo": "sha256:%s"},
                 "allowed_hosts": ["lake.test"], "allowed_origins": "https://chat.test"}
        """
                    .formatted(ANA, Hashing.sha256().hashString(BO, UTF_8))));
  }

  @AfterAll
  static void stop() {
    server.close();
  }

  @ParameterizedTest
  @EnumSource
  void servesTheHolderOfAToken(Transport transport) {
    try (McpTestClient client = server.connect(transport, BO)) {
      assertThat(client.call("list_tables", "name", "orders").at("/tables/0/name").asText())
          .isEqualTo("sales.orders");
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"/mcp", "/sse"})
  void refusesNoTokenAndAWrongOne(String path) throws Exception {
    HttpResponse<String> none = send(request(path).POST(body(INITIALIZE)));
    assertThat(none.statusCode()).isEqualTo(401);
    assertThat(none.headers().firstValue("WWW-Authenticate"))
        .hasValue("Bearer realm=\"iceberg-explorer\"");
    assertThat(none.body()).contains("unauthorized: Send the header");
    for (String wrong :
        List.of(
            ANA + "x",
            ANA.toUpperCase(Locale.ROOT),
            "sha256:" + Hashing.sha256().hashString(BO, UTF_8))) {
      HttpResponse<String> refused = send(as(wrong, path).POST(body(INITIALIZE)));
      assertThat(refused.statusCode()).isEqualTo(401);
      assertThat(refused.body()).contains("does not know this token").doesNotContain(wrong);
    }
  }

  @Test
  void keepsASessionToItsCaller() throws Exception {
    String session = openSession(ANA);
    assertThat(ping(BO, session).statusCode()).isEqualTo(404);
    assertThat(send(as(BO, "/mcp").header("Mcp-Session-Id", session).DELETE()).statusCode())
        .isEqualTo(404);
    assertThat(ping(ANA, session).body())
        .isEqualTo("event: message\ndata: {\"jsonrpc\":\"2.0\",\"id\":2,\"result\":{}}\n\n");
    assertThat(send(as(ANA, "/mcp").header("Mcp-Session-Id", session).DELETE()).statusCode())
        .isEqualTo(200);
    assertThat(ping(ANA, session).statusCode()).isEqualTo(404);
  }

  @Test
  void dropsTheLongestUnusedSessionForANewOne() throws Exception {
    String used = openSession(ANA);
    String unused = openSession(ANA);
    String anothers = openSession(BO);
    ping(ANA, used);
    for (int i = 0; i < 199; i++) {
      openSession(ANA);
    }
    assertThat(ping(ANA, unused).statusCode()).isEqualTo(404);
    assertThat(ping(ANA, used).statusCode()).isEqualTo(200);
    assertThat(ping(BO, anothers).statusCode()).isEqualTo(200);
  }

  @ParameterizedTest
  @CsvSource({
    "localhost:1,,200",
    "LAKE.test,,200",
    "lake.test,https://lake.test,200",
    "lake.test,https://chat.test,200",
    "other.test,,421",
    "other.test,http://other.test,421",
    "localhost,https://other.test,403",
    "localhost,null,403",
    "localhost:1,http://localhost:2,403"
  })
  void checksHostAndOrigin(String host, String origin, int status) throws IOException {
    // Java's client will not send a Host of our choosing.
    try (Socket socket = new Socket(server.uri().getHost(), server.uri().getPort())) {
      String head =
          "POST /mcp HTTP/1.1\r\nHost: %s\r\n%sAuthorization: Bearer %s\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n"
              .formatted(
                  host,
                  origin == null ? "" : "Origin: " + origin + "\r\n",
                  BO,
                  INITIALIZE.length());
      socket.getOutputStream().write((head + INITIALIZE).getBytes(UTF_8));
      assertThat(new String(socket.getInputStream().readNBytes(12), UTF_8))
          .isEqualTo("HTTP/1.1 " + status);
    }
  }

  @Test
  void answersAnAllowedPagesPreflight() throws Exception {
    HttpResponse<String> preflight =
        send(
            request("/mcp")
                .header("Origin", "https://chat.test")
                .header("Access-Control-Request-Method", "POST")
                .method("OPTIONS", body("")));
    assertThat(preflight.headers().firstValue("Access-Control-Allow-Origin"))
        .hasValue("https://chat.test");
  }

  @Test
  void saysWhatIsWrongWithARequest() throws Exception {
    assertRefused(as(ANA, "/mcp").POST(body("{")), 400, "not valid JSON");
    assertRefused(as(ANA, "/mcp").POST(body("[]")), 400, "not one JSON-RPC");
    assertRefused(as(ANA, "/mcp").POST(body(PING)), 400, "Send initialize first");
    assertRefused(
        as(ANA, "/mcp").header("MCP-Protocol-Version", "2099-01-01").POST(body(PING)),
        400,
        "2025-11-25");
    assertRefused(as(ANA, "/mcp").POST(body(" ".repeat((4 << 20) + 1))), 413, "at most 4 MiB");
    assertRefused(
        as(ANA, "/mcp").setHeader("Content-Type", "text/plain").POST(body(PING)),
        415,
        "application/json");
    assertRefused(
        as(ANA, "/mcp").header("Accept", "application/json").POST(body(INITIALIZE)),
        406,
        "text/event-stream");
    assertRefused(as(ANA, "/mcp").GET(), 405, "POST or DELETE");
    assertRefused(as(ANA, "/sse").POST(body(PING)), 400, "GET /sse first");
    assertRefused(request("/").GET(), 404, "/mcp");
  }

  @Test
  void tellsAnyoneThatItIsUp() throws Exception {
    assertThat(send(request("/health").GET()).body()).isEqualTo("{\"status\":\"ok\"}\n");
  }

  @Test
  void doesNotStartOpen() {
    CommandRun noToken =
        CommandRun.of(
            Main::run,
            "serve",
            "--http",
            0,
            "--config",
            DemoCatalog.config(folder.resolve("open")));
    assertThat(noToken.status()).isEqualTo(2);
    assertThat(noToken.err()).contains("ICEBERG_EXPLORER_HTTP_TOKEN", "http.tokens");
    CommandRun taken =
        CommandRun.of(
            Main::run,
            "serve",
            "--http",
            server.uri().getPort(),
            "--config",
            folder.resolve("config.json"));
    assertThat(taken.err()).startsWith("unavailable: Cannot listen on 127.0.0.1");
  }

  @Test
  void listsEveryFaultOfItsSettings() {
    Path config =
        DemoCatalog.config(
            folder.resolve("faults"),
            """
        "http": {"tokens": {"../a": "%s", "b": "%1$s", "local": "hunter22", "c": ""},
                 "allowed_hosts": ["lake.test:80"], "allowed_origins": ["*"], "queued_calls": 0}"""
                .formatted(ANA));
    assertThat(CommandRun.of(Main::run, "serve", "--http", 0, "--config", config).err())
        .contains(
            "../a cannot name a caller",
            "b has the same token",
            "local cannot name",
            "local must be 16",
            "c is missing",
            "without a port",
            "without a path",
            "queued_calls")
        .doesNotContain(ANA, "hunter22");
  }

  private static void assertRefused(HttpRequest.Builder request, int status, String why)
      throws Exception {
    HttpResponse<String> response = send(request);
    assertThat(response.statusCode()).as(why).isEqualTo(status);
    assertThat(Json.MAPPER.readTree(response.body()).at("/error/message").asText()).contains(why);
  }

  private static String openSession(String token) throws Exception {
    return send(as(token, "/mcp").POST(body(INITIALIZE)))
        .headers()
        .firstValue("Mcp-Session-Id")
        .orElseThrow();
  }

  private static HttpResponse<String> ping(String token, String session) throws Exception {
    return send(as(token, "/mcp").header("Mcp-Session-Id", session).POST(body(PING)));
  }

  private static HttpRequest.Builder as(String token, String path) {
    return request(path).header("Authorization", "Bearer " + token);
  }

  private static HttpRequest.Builder request(String path) {
    return HttpRequest.newBuilder(server.uri().resolve(path))
        .header("Content-Type", "application/json");
  }

  private static HttpRequest.BodyPublisher body(String text) {
    return HttpRequest.BodyPublishers.ofString(text);
  }

  private static HttpResponse<String> send(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }
}
