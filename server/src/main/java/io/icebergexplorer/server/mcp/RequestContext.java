package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.server.telemetry.RequestTrace;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import java.util.Map;

/** What a transport knows of a request, carried past the SDK to the handler. */
record RequestContext(
    Identity identity, Cancellation cancellation, Backchannel client, RequestTrace trace) {
  private static final String KEY = RequestContext.class.getName();

  static RequestContext of(McpTransportContext context) {
    return (RequestContext) context.get(KEY);
  }

  static RequestContext of(McpAsyncServerExchange exchange) {
    return of(exchange.transportContext());
  }

  /** The caller of work that asks the person nothing. */
  Caller caller() {
    return new McpCaller(this);
  }

  McpTransportContext forSdk() {
    return McpTransportContext.create(Map.of(KEY, this));
  }
}
