package io.icebergexplorer.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.toolbox.Toolbox;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncResourceTemplateSpecification;
import io.modelcontextprotocol.spec.McpSchema.ListResourcesResult;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceResult;
import io.modelcontextprotocol.spec.McpSchema.Resource;
import io.modelcontextprotocol.spec.McpSchema.ResourceTemplate;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Table schemas, and each caller's files. */
record Resources(Toolbox toolbox, Dispatcher dispatcher, TableDirectory directory) {
  private static final String TABLE_PREFIX = "iceberg://tables/";
  static final String TABLE_TEMPLATE = TABLE_PREFIX + "{" + Prompts.TABLE + "}";

  private static final String JSON = "application/json";

  List<AsyncResourceTemplateSpecification> templates() {
    AsyncResourceTemplateSpecification tables =
        template(
            ResourceTemplate.builder(TABLE_TEMPLATE, "table")
                .description("A table's schema, layout and totals, as load_table gives them.")
                .mimeType(JSON)
                .build(),
            this::table);
    return Stream.concat(Stream.of(tables), new FileResources(dispatcher).templates().stream())
        .toList();
  }

  Mono<ListResourcesResult> list(RequestContext request, Optional<String> cursor) {
    return directory
        .names(request.identity())
        .map(
            names -> {
              Page<String> page = Page.of(names, cursor);
              return new ListResourcesResult(
                  page.items().stream().map(Resources::resource).toList(),
                  page.nextCursor().orElse(null),
                  null);
            });
  }

  private Mono<String> table(RequestContext request, String uri) {
    return dispatcher.run(
        request,
        () ->
            toolbox
                .call(
                    "load_table",
                    Messages.JSON.createObjectNode().put("table", after(TABLE_PREFIX, uri)),
                    request.caller(),
                    request.cancellation())
                .toString());
  }

  private static AsyncResourceTemplateSpecification template(
      ResourceTemplate template, BiFunction<RequestContext, String, Mono<String>> reader) {
    return new AsyncResourceTemplateSpecification(
        template,
        (exchange, request) ->
            reader
                .apply(RequestContext.of(exchange), request.uri())
                .map(
                    text ->
                        ReadResourceResult.builder(
                                List.of(
                                    TextResourceContents.builder(request.uri(), text)
                                        .mimeType(template.mimeType())
                                        .build()))
                            .build())
                .onErrorMap(Messages::failure));
  }

  private static Resource resource(String table) {
    return Resource.builder(
            TABLE_PREFIX + URLEncoder.encode(table, UTF_8).replace("+", "%20"), table)
        .description("The schema of " + table)
        .mimeType(JSON)
        .build();
  }

  private static String after(String prefix, String uri) {
    try {
      return URLDecoder.decode(uri.substring(prefix.length()).replace("+", "%2B"), UTF_8);
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error("The URI has a stray %. Write it as %25.", e);
    }
  }
}
