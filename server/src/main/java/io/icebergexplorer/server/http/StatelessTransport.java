package io.icebergexplorer.server.http;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.server.mcp.Incoming;
import io.icebergexplorer.server.mcp.McpService;
import io.icebergexplorer.server.mcp.Messages;
import io.icebergexplorer.server.mcp.StatelessServer;
import io.icebergexplorer.text.Words;
import io.modelcontextprotocol.modern.McpHttp;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.McpSchema.ErrorCodes;
import io.modelcontextprotocol.modern.server.transport.McpHeaderDecoder;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/**
 * Streamable HTTP in revision 2026-07-28: a POST is one request, with no session. Its response is
 * plain JSON if it comes at once, and otherwise a stream, which the client closes to cancel.
 */
record StatelessTransport(McpService service) {
  /** The param that the header Mcp-Name repeats, by method. */
  private static final Map<String, String> NAME_PARAMS =
      Map.of(
          McpSchema.METHOD_TOOLS_CALL, "name",
          McpSchema.METHOD_PROMPTS_GET, "name",
          McpSchema.METHOD_RESOURCES_READ, "uri");

  /**
   * Whether the body or the header names the revision. An initialize opens a session all the same.
   */
  static boolean takes(Incoming incoming, Exchange exchange) {
    return incoming.request().filter(StatelessServer::takes).isPresent()
        || (!incoming.isInitialize()
            && exchange
                .header(StreamableTransport.REVISION_HEADER)
                .equals(Optional.of(StatelessServer.REVISION)));
  }

  void handle(Incoming incoming, Exchange exchange, Identity caller) throws Refusal {
    if (incoming.isBatch()) {
      throw new Refusal(HttpStatus.BAD_REQUEST_400, Messages.noBatches().reply());
    }
    if (incoming.request().isEmpty()) {
      exchange.reply(HttpStatus.ACCEPTED_202);
      return;
    }
    JSONRPCRequest request = incoming.request().get();
    checkHeaders(request, exchange);
    Cancellation cancellation = new Cancellation();
    EventStream stream = EventStream.open(exchange, cancellation::cancel);
    service
        .stateless()
        .answer(request, caller, cancellation, stream)
        .subscribe(response -> stream.endWith(status(response), Messages.write(response)));
  }

  /** A proxy may route or permit a request by its headers, so they must say what the body says. */
  private static void checkHeaders(JSONRPCRequest request, Exchange exchange) throws Refusal {
    Map<String, String> expected = new LinkedHashMap<>();
    StatelessServer.revisionOf(request)
        .ifPresent(revision -> expected.put(StreamableTransport.REVISION_HEADER, revision));
    expected.put(McpHttp.Headers.MCP_METHOD, request.method());
    if (NAME_PARAMS.containsKey(request.method())
        && request.params() instanceof Map<?, ?> params
        && params.get(NAME_PARAMS.get(request.method())) instanceof String name) {
      expected.put(McpHttp.Headers.MCP_NAME, name);
    }
    for (Map.Entry<String, String> header : expected.entrySet()) {
      List<String> sent = exchange.request().getHeaders().getValuesList(header.getKey());
      if (sent.size() != 1 || !header.getValue().equals(decode(header.getKey(), sent.get(0)))) {
        throw new Refusal(
            HttpStatus.BAD_REQUEST_400,
            Messages.error(
                request.id(),
                ErrorCodes.HEADER_MISMATCH,
                "Send the header %s once, with the value that the body has: %s."
                    .formatted(header.getKey(), Words.shorten(header.getValue(), 100))));
      }
    }
  }

  /** Only a name may come in Base64. */
  private static @Nullable String decode(String header, String value) {
    return header.equals(McpHttp.Headers.MCP_NAME) ? McpHeaderDecoder.decodeValue(value) : value;
  }

  private static int status(JSONRPCResponse response) {
    if (response.error() == null) {
      return HttpStatus.OK_200;
    }
    return switch (response.error().code()) {
      case ErrorCodes.METHOD_NOT_FOUND -> HttpStatus.NOT_FOUND_404;
      case ErrorCodes.INVALID_PARAMS, ErrorCodes.UNSUPPORTED_PROTOCOL_VERSION ->
          HttpStatus.BAD_REQUEST_400;
      default -> HttpStatus.OK_200;
    };
  }
}
