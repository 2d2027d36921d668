package io.icebergexplorer.server.mcp;

import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.util.List;
import java.util.Optional;

/**
 * What a client sent at once: one message, or a batch.
 *
 * @param rejections the errors for those members of a batch that could not be read
 */
public record Incoming(List<JSONRPCMessage> messages, List<String> rejections, boolean isBatch) {
  public boolean needsReply() {
    return !rejections.isEmpty() || messages.stream().anyMatch(JSONRPCRequest.class::isInstance);
  }

  /** The request, if that is all that came. */
  public Optional<JSONRPCRequest> request() {
    return !isBatch && messages.get(0) instanceof JSONRPCRequest request
        ? Optional.of(request)
        : Optional.empty();
  }

  public boolean isInitialize() {
    return request()
        .filter(request -> request.method().equals(McpSchema.METHOD_INITIALIZE))
        .isPresent();
  }
}
