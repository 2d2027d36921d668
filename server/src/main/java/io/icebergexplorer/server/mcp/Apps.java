package io.icebergexplorer.server.mcp;

import io.icebergexplorer.tools.files.KeptFiles;
import io.icebergexplorer.viewer.ViewerPage;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncResourceSpecification;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceResult;
import io.modelcontextprotocol.spec.McpSchema.Resource;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.util.List;
import java.util.Map;
import reactor.core.publisher.Mono;

/**
 * The pages in which a host with the MCP Apps extension shows a tool's result. They hold no data:
 * each reads the resource that the result names. Other hosts ignore them.
 */
final class Apps {
  private static final String MEDIA_TYPE = "text/html;profile=mcp-app";

  private record App(KeptFiles shown, ViewerPage page) {
    String uri() {
      return "ui://iceberg-explorer/" + shown.noun() + ".html";
    }
  }

  private static final List<App> ALL =
      List.of(
          new App(KeptFiles.CHART, ViewerPage.CHART), new App(KeptFiles.REPORT, ViewerPage.REPORT));

  private Apps() {}

  /** What a tool's {@code _meta} says of its page. Empty if it has none. */
  static Map<String, Object> metaOf(String tool) {
    return ALL.stream()
        .filter(app -> app.shown().tool().equals(tool))
        .findFirst()
        .map(app -> Map.<String, Object>of("ui", Map.of("resourceUri", app.uri())))
        .orElse(Map.of());
  }

  static List<AsyncResourceSpecification> resources() {
    return ALL.stream()
        .map(
            app ->
                new AsyncResourceSpecification(
                    Resource.builder(app.uri(), app.shown().noun()).mimeType(MEDIA_TYPE).build(),
                    (exchange, request) -> Mono.fromSupplier(() -> read(app))))
        .toList();
  }

  private static ReadResourceResult read(App app) {
    return ReadResourceResult.builder(
            List.of(
                TextResourceContents.builder(app.uri(), app.page().asApp())
                    .mimeType(MEDIA_TYPE)
                    .meta(Map.of("ui", Map.of("prefersBorder", true)))
                    .build()))
        .build();
  }
}
