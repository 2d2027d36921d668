package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.tools.toolbox.ToolDefinition;
import io.icebergexplorer.tools.toolbox.Toolbox;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncToolSpecification;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.CallToolRequest;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import io.modelcontextprotocol.spec.McpSchema.ToolAnnotations;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import reactor.core.publisher.Mono;

/** The toolbox, as the SDK takes it. */
final class ToolHandlers {
  private static final String ASKS_USER = "anthropic/requiresUserInteraction";

  private final Toolbox toolbox;
  private final Dispatcher dispatcher;

  ToolHandlers(Toolbox toolbox, Dispatcher dispatcher) {
    this.toolbox = toolbox;
    this.dispatcher = dispatcher;
  }

  List<AsyncToolSpecification> all() {
    return toolbox.definitions().stream()
        .map(
            definition ->
                AsyncToolSpecification.builder()
                    .tool(tool(definition))
                    .callHandler(this::call)
                    .build())
        .toList();
  }

  /** Throws for a call that the SDK would refuse without saying what is wrong. */
  void checkCall(JsonNode params) {
    toolbox.definition(params.path("name").asText());
    if (params.hasNonNull("arguments") && !params.get("arguments").isObject()) {
      throw ErrorCode.INVALID_ARGUMENT.error("The arguments must be a JSON object.");
    }
  }

  private static McpSchema.Tool tool(ToolDefinition definition) {
    McpSchema.Tool.Builder tool =
        McpSchema.Tool.builder(definition.name(), map(definition.inputSchema()))
            .description(definition.description())
            .outputSchema(map(definition.outputSchema()))
            .annotations(ToolAnnotations.builder().readOnlyHint(true).build());
    Map<String, Object> meta = new HashMap<>(Apps.metaOf(definition.name()));
    if (definition.asksUser()) {
      meta.put(ASKS_USER, true);
    }
    return (meta.isEmpty() ? tool : tool.meta(meta)).build();
  }

  private Mono<CallToolResult> call(McpAsyncServerExchange exchange, CallToolRequest request) {
    JsonNode arguments =
        Messages.JSON.valueToTree(Objects.requireNonNullElse(request.arguments(), Map.of()));
    RequestContext context = RequestContext.of(exchange);
    context.trace().callsTool(request.name());
    Caller caller = new McpCaller(exchange, dispatcher.calls());
    return dispatcher
        .run(
            context, () -> toolbox.reply(request.name(), arguments, caller, context.cancellation()))
        .map(ToolHandlers::success)
        .onErrorResume(failure -> Mono.just(failure(ExplorerException.from(failure), context)));
  }

  private static CallToolResult failure(ExplorerException failure, RequestContext context) {
    context.trace().toolFailed(failure);
    return CallToolResult.builder().addTextContent(failure.text()).isError(true).build();
  }

  /** Some clients show the model only the text, others only the structured part. */
  private static CallToolResult success(Toolbox.Reply reply) {
    CallToolResult.Builder result =
        CallToolResult.builder()
            .structuredContent(reply.structured())
            .addTextContent(reply.structured().toString())
            .isError(false);
    reply
        .png()
        .ifPresent(
            png -> result.addContent(McpSchema.ImageContent.builder(png, "image/png").build()));
    return result.build();
  }

  private static Map<String, Object> map(JsonNode schema) {
    return Messages.JSON.convertValue(schema, new TypeReference<Map<String, Object>>() {});
  }
}
