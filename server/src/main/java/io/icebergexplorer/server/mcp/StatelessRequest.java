package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.icebergexplorer.call.Cancellation;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.util.Map;

/** A request without a session, and what its transport knows of it, carried past the SDK. */
record StatelessRequest(
    JSONRPCRequest message, Identity caller, Cancellation cancellation, ProgressReports progress) {
  private static final String KEY = StatelessRequest.class.getName();

  static StatelessRequest of(McpRequestContext context) {
    return (StatelessRequest) context.transportContext().get(KEY);
  }

  McpTransportContext forSdk() {
    return McpTransportContext.create(Map.of(KEY, this));
  }

  /** One of its params, or a missing node. */
  JsonNode param(String name) {
    return message.params() instanceof Map<?, ?> params && params.get(name) != null
        ? Messages.JSON.valueToTree(params.get(name))
        : MissingNode.getInstance();
  }
}
