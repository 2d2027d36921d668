package io.icebergexplorer.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.sun.net.httpserver.HttpServer;
import io.icebergexplorer.testkit.catalogs.Readings;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.s3.S3Exchange;
import io.opentelemetry.proto.common.v1.KeyValue;
import io.opentelemetry.proto.metrics.v1.Metric;
import io.opentelemetry.proto.metrics.v1.MetricsData;
import io.opentelemetry.proto.trace.v1.Span;
import io.opentelemetry.proto.trace.v1.TracesData;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What a collector receives, decoded with OpenTelemetry's own protocol classes. */
@Tag("slow")
@Timeout(120)
class TelemetryTest {
  private static final String TOKEN = "ana-0123456789abcdef";
  private static final String TRACE = "0af7651916cd43dd8448eb211c80319c";
  private static final String SQL = Readings.query("t.readings") + " WHERE note <> 'private'";

  @SuppressWarnings("ArrayRecordComponent")
  private record Post(String path, String authorization, byte[] body) {}

  @TempDir static Path folder;
  static TestLake lake;
  final List<Post> posts = new CopyOnWriteArrayList<>();
  HttpServer collector;

  @BeforeAll
  static void write() {
    lake = new TestLake(folder);
    Readings.create(lake.catalog(), "t");
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @BeforeEach
  void startCollector() throws IOException {
    collector = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
    collector.createContext(
        "/",
        exchange -> {
          posts.add(
              new Post(
                  exchange.getRequestURI().getPath(),
                  exchange.getRequestHeaders().getFirst("Authorization"),
                  exchange.getRequestBody().readAllBytes()));
          exchange.sendResponseHeaders(200, -1);
          exchange.close();
        });
    collector.start();
    lake.s3().clearRequests();
  }

  @AfterEach
  void stopCollector() {
    collector.stop(0);
  }

  @Test
  void tracesAConfirmedQueryAndCountsWhatStorageServed() throws Exception {
    try (RunningServer server = RunningServer.start(Main::run, "--config", config(60))) {
      StatelessClient ana = new StatelessClient(server, TOKEN);
      ana.callTool(StatelessClient.call("run_query", Map.of("sql", SQL, "max_bytes", 0)));
      ObjectNode query = StatelessClient.call("run_query", Map.of("sql", SQL));
      query.putObject("_meta").put("traceparent", "00-" + TRACE + "-b7ad6b7169203331-01");
      ana.callTool(
          StatelessClient.repeat(
              query,
              ana.callTool(query),
              Map.of("action", "accept", "content", Map.of("approve", true))));
      ana.callTool(StatelessClient.call("private", Map.of()));
      new RawSession(server, TOKEN).postText("{'jsonrpc': '2.0', 'id': 1, 'method': 'private'}");
    }

    List<Span> trace =
        spans()
            .filter(span -> HexFormat.of().formatHex(span.getTraceId().toByteArray()).equals(TRACE))
            .toList();
    assertThat(trace)
        .extracting(Span::getName)
        .containsExactly("queue", "approval", "query", "tools/call run_query");
    assertThat(trace.subList(0, 3))
        .extracting(Span::getParentSpanId)
        .containsOnly(trace.get(3).getSpanId());
    assertThat(words(trace.get(1).getAttributesList())).isEqualTo("outcome=approved");
    assertThat(words(trace.get(3).getAttributesList())).contains("enduser.id=ana");

    assertThat(latest("iceberg_explorer.queries").getSum().getDataPointsList())
        .extracting(point -> point.getAsInt() + " " + words(point.getAttributesList()))
        .containsExactlyInAnyOrder(
            "1 engine=embedded outcome=done verdict=needs_confirmation",
            "1 engine=embedded outcome=refused verdict=refused");
    assertThat(latest("iceberg_explorer.fetched.bytes").getSum().getDataPointsList())
        .extracting(point -> point.getAsInt() + " " + words(point.getAttributesList()))
        .containsExactlyInAnyOrder(
            lake.dataBytes() + " engine=embedded kind=data",
            lake.s3().requests().stream()
                    .filter(read -> read.key().endsWith(".avro"))
                    .mapToLong(S3Exchange::bytesSent)
                    .sum()
                + " kind=metadata");
    String tool = "gen_ai.operation.name=execute_tool gen_ai.tool.name=run_query ";
    assertThat(latest("mcp.server.operation.duration").getHistogram().getDataPointsList())
        .extracting(point -> point.getCount() + " " + words(point.getAttributesList()))
        .containsExactlyInAnyOrder(
            "1 " + tool + "mcp.method.name=tools/call",
            "1 error.code=refused error.type=tool_error " + tool + "mcp.method.name=tools/call",
            "1 error.type=-32602 mcp.method.name=tools/call rpc.response.status_code=-32602",
            "1 error.type=-32601 mcp.method.name=_OTHER rpc.response.status_code=-32601");
    assertThat(posts)
        .allSatisfy(
            post -> {
              assertThat(post.authorization()).isEqualTo("Basic made-up-key");
              assertThat(new String(post.body(), UTF_8))
                  .doesNotContain("private", "readings", TOKEN);
            });
  }

  @Test
  void showsWhatRunsAndWhatWaits() throws Exception {
    try (RunningServer server = RunningServer.start(Main::run, "--config", config(1))) {
      ObjectNode endless =
          StatelessClient.call(
              "run_query", Map.of("sql", "SELECT max(hash(range)) FROM range(1000000000000)"));
      for (int i = 0; i < 3; i++) {
        new Thread(new FutureTask<>(() -> new StatelessClient(server, TOKEN).callTool(endless)))
            .start();
      }
      // One caller never gets the last of the three places, nor the last of the two workers.
      while (!gauge("calls").equals(Set.of("2 state=busy", "1 state=waiting"))
          || !gauge("workers").equals(Set.of("1 state=busy", "1 state=waiting"))) {
        Thread.sleep(100);
      }
    }
  }

  @Test
  void isOffUnlessTheConfigAsks() {
    try (McpTestClient client =
        McpTestClient.builder()
            .environment("OTEL_EXPORTER_OTLP_ENDPOINT", endpoint())
            .inNewJvm("serve", "--config", lake.config())) {
      client.call("list_namespaces");
    }
    assertThat(posts).isEmpty();
  }

  @Test
  void aCollectorThatFailsStopsNoCall() {
    collector.removeContext("/");
    try (McpTestClient client =
        McpTestClient.serve(Main::run, config(1)).answering(Person.APPROVES)) {
      Readings.verify(client, "t.readings");
    }
  }

  private Path config(int intervalSeconds) {
    return lake.config(
        """
        "limits": {"ask_above_bytes": 0, "workers": 2},
        "http": {"tokens": {"ana": "%s"}, "running_calls": 3},
        "telemetry": {"otlp_endpoint": "%s/v1/traces", "headers": {"Authorization": "Basic made-up-key"}, "interval_seconds": %s}
        """
            .formatted(TOKEN, endpoint(), intervalSeconds));
  }

  private String endpoint() {
    return "http://127.0.0.1:" + collector.getAddress().getPort();
  }

  private Stream<Span> spans() throws IOException {
    List<Span> spans = new ArrayList<>();
    for (byte[] body : bodies("/v1/traces")) {
      spans.addAll(TracesData.parseFrom(body).getResourceSpans(0).getScopeSpans(0).getSpansList());
    }
    return spans.stream();
  }

  private Metric latest(String name) throws IOException {
    Metric found = Metric.getDefaultInstance();
    for (byte[] body : bodies("/v1/metrics")) {
      found =
          MetricsData.parseFrom(body)
              .getResourceMetrics(0)
              .getScopeMetrics(0)
              .getMetricsList()
              .stream()
              .filter(metric -> metric.getName().equals(name))
              .findFirst()
              .orElse(found);
    }
    return found;
  }

  private Set<String> gauge(String name) throws IOException {
    return latest("iceberg_explorer." + name).getGauge().getDataPointsList().stream()
        .map(point -> point.getAsInt() + " " + words(point.getAttributesList()))
        .collect(toSet());
  }

  private List<byte[]> bodies(String path) {
    return posts.stream().filter(post -> post.path().equals(path)).map(Post::body).toList();
  }

  private static String words(List<KeyValue> attributes) {
    return attributes.stream()
        .map(
            pair ->
                pair.getKey().replace("iceberg_explorer.", "")
                    + "="
                    + pair.getValue().getStringValue())
        .sorted()
        .collect(joining(" "));
  }
}
