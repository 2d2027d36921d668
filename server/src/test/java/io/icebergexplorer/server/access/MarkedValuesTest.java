package io.icebergexplorer.server.access;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Sets;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.server.access.LeakProbes.Probe;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.http.StubServer;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.modelcontextprotocol.client.McpSyncClient;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calls every tool, resource and prompt, and looks for what the access rules keep back. */
class MarkedValuesTest {
  // Blobs are shown in hexadecimal.
  private static final Pattern VALUE =
      Pattern.compile("zqxmark|7a71786d61726b|" + MarkedLake.NUMBER);
  private static final Pattern NAME =
      Pattern.compile("vip(e?mail|zip|phone|region|score|salaries|hr)(?![a-zA-Z0-9])");

  /** What came back for a request: a reply, a file or a resource. */
  private record Seen(String source, String request, String text) {
    /** A name that the caller wrote may be echoed, also later, from their own history. */
    Stream<String> marks() {
      boolean mayEcho =
          NAME.matcher(request.toLowerCase(Locale.ROOT)).find()
              || source.equals("show_usage")
              || request.startsWith("ledger.");
      return Stream.concat(
              VALUE.matcher(text).results(),
              mayEcho ? Stream.empty() : NAME.matcher(text).results())
          .limit(1)
          .map(
              mark ->
                  source
                      + " "
                      + request
                      + ": "
                      + text.substring(
                          Math.max(0, mark.start() - 100),
                          Math.min(text.length(), mark.end() + 100)));
    }
  }

  @TempDir static Path folder;
  static MarkedLake marked;
  static StubServer polaris;
  static StubServer trino;
  static List<Probe> probes;

  private final List<Seen> seen = new ArrayList<>();
  private final Set<String> resourcesRead = new TreeSet<>();

  @BeforeAll
  static void plant() throws IOException {
    marked = new MarkedLake(folder);
    trino = new StubServer(request -> StubReply.of(404, "zqxmark"));
    polaris =
        new StubServer(
            request ->
                request.path().startsWith("/api/catalog/")
                    ? request
                        .withPath(request.path().replace("/api/catalog", ""))
                        .forward(marked.lake.server().uri())
                    : StubReply.json(
                        """
              {'roles': [{'name': 'reader'}], 'principals': [], 'grants': [
                {'type': 'table', 'namespace': ['t'], 'tableName': 'vipsalaries', 'privilege': 'TABLE_READ_DATA'},
                {'type': 'namespace', 'namespace': ['viphr'], 'privilege': 'TABLE_LIST'}]}"""));
    Files.writeString(
        Files.createDirectory(folder.resolve("plugins")).resolve("all_customers.yaml"),
        "description: All.\nsql: FROM t.customers\n");
    Files.writeString(
        folder.resolve("log.sql"),
        "SELECT id FROM t.customers WHERE vipemail = 'zqxmark-log' AND ((;");
    Files.writeString(folder.resolve("model.yaml"), MarkedLake.MODEL);
    Path artifact = folder.resolve("regional.icediag.json");
    assertThat(
            CommandRun.of(
                    Main::run,
                    "collect",
                    "--config",
                    marked.lake.config(),
                    "t.regional",
                    "--output",
                    artifact)
                .status())
        .isZero();
    probes = LeakProbes.all(artifact);
  }

  @AfterAll
  static void close() {
    polaris.close();
    trino.close();
    marked.close();
  }

  @Test
  void noReplyOrFileHoldsAMark() throws IOException {
    trino.clearRequests();
    tryEverything(MarkedLake.ACCESS);

    assertThat(seen.stream().flatMap(Seen::marks)).isEmpty();
    assertThat(trino.requests()).isEmpty();
    assertThat(seen.stream().filter(reply -> reply.text().contains("unavailable: Internal error")))
        .isEmpty();
    assertThat(
            seen.stream()
                .filter(reply -> reply.text().contains("\"isError\":false"))
                .map(Seen::source))
        .as("a tool that only fails has shown nothing")
        .containsAll(tools());
  }

  /** Shows that the other test can fail for each tool. */
  @Test
  @Tag("slow")
  void withoutTheRulesEachToolShowsAMark() throws IOException {
    tryEverything("\"access\": {}");

    assertThat(
            seen.stream()
                .filter(reply -> reply.marks().findAny().isPresent())
                .map(Seen::source)
                .distinct())
        .containsAll(Sets.difference(tools(), Set.of("show_usage")))
        .contains("resources/list", "resources/read", "completion/complete", "state");
  }

  /** Plans, manifests, footers and chunks are cached for all callers alike. */
  @Test
  @Tag("slow")
  void norDoesWhatAnotherCallerHasLeftInTheCaches() {
    Path config =
        config(
            MarkedLake.ACCESS.replaceFirst(
                    "\\{(?s)(.*)}", "{\"rules\": [{\"callers\": \"guest\", $1}]}")
                + ", \"http\": {\"tokens\": {\"boss\": \"boss-0123456789abcdef\", \"guest\": \"guest-0123456789abcdef\"}}");
    try (RunningServer server = RunningServer.start(Main::run, "--config", config)) {
      for (String caller : List.of("boss", "guest")) {
        seen.clear();
        try (McpTestClient client =
            server.connect(RunningServer.Transport.STREAMABLE, caller + "-0123456789abcdef")) {
          ask(client);
        }
        assertThat(seen.stream().flatMap(Seen::marks).findAny().isPresent())
            .as("%s sees %s", caller, seen.stream().flatMap(Seen::marks).limit(5).toList())
            .isEqualTo(caller.equals("boss"));
      }
    }
  }

  private static Set<String> tools() {
    return probes.stream().map(Probe::tool).collect(toSet());
  }

  private void tryEverything(String access) throws IOException {
    Path config = config(access);
    try (McpTestClient client = McpTestClient.serve(Main::run, config)) {
      ask(client);
    }
    files(config.resolveSibling("state"));
  }

  private static Path config(String access) {
    return marked.lake.config(
        access,
        """
        "semantic_models": ["../model.yaml"],
        "confirmation": "client_prompt", "plugin_dir": "../plugins", "advice": {"workload_folders": ".."},
        "catalogs": [{"catalog_alias": "polaris", "catalog_uri": "%s/api/catalog", "auth_type": "none", "warehouse": "lake"}],
        "engines": {"trino": {"url": "jdbc:trino://%s", "user": "me", "catalogs": {"iceberg": "iceberg_catalog"}}}"""
            .formatted(polaris.uri(), trino.uri().getAuthority()));
  }

  private void ask(McpTestClient client) {
    client.answering(Person.APPROVES);
    assertThat(client.sdk().listTools().tools())
        .extracting(McpSchema.Tool::name)
        .as("each tool needs calls in LeakProbes that try to draw a mark out of it")
        .containsExactlyInAnyOrderElementsOf(tools());
    probes.forEach(probe -> call(probe, client));
    resources(client);
    prompts(client.sdk());
  }

  private void call(Probe probe, McpTestClient client) {
    List<Object> arguments = new ArrayList<>(probe.arguments());
    if (probe.tool().equals("confirm_query")) {
      JsonNode plan = structured(client.result("explain_query", arguments.toArray()));
      arguments.addAll(
          List.of(
              "plan_id",
              plan.path("plan_id").asText("none"),
              "price",
              Map.of(
                  "bytes",
                  plan.at("/price/bytes").asLong(),
                  "requests",
                  plan.at("/price/requests").asLong())));
    }
    CallToolResult result = client.result(probe.tool(), arguments.toArray());
    note(probe.tool(), probe.arguments(), () -> result);
    if (probe.tool().equals("run_query") && structured(result).has("next_cursor")) {
      note(
          probe.tool(),
          probe.arguments(),
          () ->
              client.result(
                  probe.tool(), "cursor", structured(result).get("next_cursor").asText()));
    }
    if (structured(result).has("uri")) {
      read(structured(result).get("uri").asText(), probe.tool(), client);
    }
  }

  private void resources(McpTestClient client) {
    McpSyncClient sdk = client.sdk();
    note("resources/list", "", sdk::listResources);
    Stream.concat(
            sdk.listResources().resources().stream().map(McpSchema.Resource::uri),
            LeakProbes.TABLES.stream().map(table -> "iceberg://tables/" + table))
        .distinct()
        .forEach(uri -> read(uri, "resources/read", client));
    for (McpSchema.ResourceTemplate template : sdk.listResourceTemplates().resourceTemplates()) {
      String start = template.uriTemplate().replaceFirst("\\{.*", "");
      assertThat(resourcesRead)
          .as("a resource of %s must be read", start)
          .anyMatch(uri -> uri.startsWith(start));
    }
  }

  private void read(String uri, String source, McpTestClient client) {
    note(
        source,
        uri,
        () -> {
          List<String> contents =
              client
                  .sdk()
                  .readResource(ReadResourceRequest.builder(uri).build())
                  .contents()
                  .stream()
                  .map(
                      content ->
                          content instanceof McpSchema.BlobResourceContents blob
                              ? readable(Base64.getDecoder().decode(blob.blob()))
                              : readable(
                                  ((McpSchema.TextResourceContents) content)
                                      .text()
                                      .getBytes(UTF_8)))
                  .toList();
          resourcesRead.add(uri);
          return contents;
        });
  }

  private void prompts(McpSyncClient sdk) {
    for (McpSchema.Prompt prompt : sdk.listPrompts().prompts()) {
      Map<String, Object> arguments =
          prompt.arguments().stream()
              .collect(toMap(McpSchema.PromptArgument::name, argument -> "t.customers"));
      note(
          "prompts/get",
          prompt.name(),
          () -> sdk.getPrompt(new McpSchema.GetPromptRequest(prompt.name(), arguments, null)));
      note(
          "completion/complete",
          prompt.name(),
          () ->
              sdk.completeCompletion(
                  new McpSchema.CompleteRequest(
                      McpSchema.PromptReference.builder(prompt.name()).build(),
                      new McpSchema.CompleteRequest.CompleteArgument("table", ""),
                      null,
                      null)));
    }
  }

  /**
   * The cache is left out: it holds manifests and footers as storage has them, and is never served.
   */
  private void files(Path state) throws IOException {
    try (Stream<Path> tree = Files.walk(state)) {
      for (Path file :
          tree.filter(file -> Files.isRegularFile(file) && !file.startsWith(state.resolve("cache")))
              .toList()) {
        seen.add(
            new Seen(
                "state", state.relativize(file).toString(), readable(Files.readAllBytes(file))));
      }
    }
  }

  private void note(String source, Object request, Supplier<Object> reply) {
    String text;
    try {
      text = new ObjectMapper().valueToTree(reply.get()).toString();
    } catch (McpError e) {
      text = String.valueOf(e.getMessage());
    }
    seen.add(new Seen(source, request.toString(), text));
  }

  private static String readable(byte[] content) {
    return new String(content, ISO_8859_1);
  }

  private static JsonNode structured(CallToolResult result) {
    return new ObjectMapper()
        .valueToTree(Objects.requireNonNullElse(result.structuredContent(), Map.of()));
  }
}
