package io.icebergexplorer.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.text.Json;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Requests of revision 2026-07-28 over HTTP, one by one, for what a real client would not send. */
record StatelessClient(URI server, String token, Map<String, ?> capabilities) {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();

  /** A response: its notifications, and then its result or error. */
  record Reply(int status, List<JsonNode> messages) {
    JsonNode result() {
      assertThat(last().has("result")).as(last().toString()).isTrue();
      return last().get("result");
    }

    JsonNode error() {
      return last().path("error");
    }

    String text() {
      return result().at("/content/0/text").asText();
    }

    private JsonNode last() {
      return messages.get(messages.size() - 1);
    }
  }

  StatelessClient(RunningServer server, String token) {
    this(server.uri(), token, Map.of("elicitation", Map.of()));
  }

  static ObjectNode call(String tool, Map<String, ?> arguments) {
    return Json.MAPPER.valueToTree(Map.of("name", tool, "arguments", arguments));
  }

  /** The call again, with an answer to the question that it got. */
  static ObjectNode repeat(ObjectNode call, Reply asked, Map<String, ?> answer) {
    ObjectNode repeat =
        call.deepCopy().put("requestState", asked.result().get("requestState").asText());
    repeat
        .putObject("inputResponses")
        .set(
            asked.result().get("inputRequests").fieldNames().next(),
            Json.MAPPER.valueToTree(answer));
    return repeat;
  }

  Reply callTool(ObjectNode params) throws Exception {
    return send("tools/call", params);
  }

  Reply send(String method, Object params) throws Exception {
    return post(request(method, params));
  }

  ObjectNode body(String method, Object params) {
    ObjectNode body =
        Json.MAPPER.createObjectNode().put("jsonrpc", "2.0").put("id", 1).put("method", method);
    body.set("params", Json.MAPPER.valueToTree(params).deepCopy());
    body.withObject("/params/_meta")
        .put("progressToken", UUID.randomUUID().toString())
        .put("io.modelcontextprotocol/protocolVersion", "2026-07-28")
        .set("io.modelcontextprotocol/clientCapabilities", Json.MAPPER.valueToTree(capabilities));
    return body;
  }

  HttpRequest.Builder request(String method, Object params) {
    return request(body(method, params));
  }

  HttpRequest.Builder request(ObjectNode body) {
    JsonNode params = body.get("params");
    return HttpRequest.newBuilder(server)
        .header("Authorization", "Bearer " + token)
        .header("Content-Type", "application/json")
        .header("MCP-Protocol-Version", "2026-07-28")
        .header("Mcp-Method", body.get("method").asText())
        .header("Mcp-Name", params.path("name").asText(params.path("uri").asText("none")))
        .POST(HttpRequest.BodyPublishers.ofString(body.toString()));
  }

  static Reply post(HttpRequest.Builder request) throws Exception {
    HttpResponse<String> response =
        HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
    List<JsonNode> messages = new ArrayList<>();
    for (String line :
        response.body().lines().filter(text -> text.matches("(data: )?\\{.*")).toList()) {
      messages.add(Json.MAPPER.readTree(line.substring(line.indexOf('{'))));
    }
    return new Reply(response.statusCode(), messages);
  }

  /** Returns once the response has begun. */
  static InputStream open(HttpRequest.Builder request) throws Exception {
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofInputStream()).body();
  }
}
