package io.icebergexplorer.server.http;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.server.mcp.Incoming;
import io.icebergexplorer.server.mcp.McpService;
import io.icebergexplorer.server.mcp.StatelessServer;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;

/**
 * Streamable HTTP: each request is a POST, whose response streams its progress, its questions and
 * its reply. The server never speaks unasked, so it offers no stream to GET.
 */
record StreamableTransport(Sessions sessions, StatelessTransport stateless) {
  static final String SESSION_HEADER = "Mcp-Session-Id";
  static final String REVISION_HEADER = "MCP-Protocol-Version";

  void handle(Exchange exchange, Identity caller) throws Refusal, IOException {
    if (exchange.method("POST", "DELETE").equals("DELETE")) {
      sessions.close(existing(exchange, caller));
      exchange.reply(HttpStatus.OK_200);
      return;
    }
    Incoming incoming = exchange.message();
    if (incoming.needsReply()) {
      exchange.expectEvents();
    }
    if (StatelessTransport.takes(incoming, exchange)) {
      stateless.handle(incoming, exchange, caller);
      return;
    }
    Sessions.Session session =
        incoming.isInitialize() ? sessions.open(caller) : existing(exchange, caller);
    Exchange.check(incoming, session.conversation());
    if (incoming.needsReply()) {
      answer(incoming, exchange, session);
    } else {
      session.conversation().receive(incoming, unsent -> {});
      exchange.reply(HttpStatus.ACCEPTED_202);
    }
  }

  private static void answer(Incoming incoming, Exchange exchange, Sessions.Session session) {
    exchange.response().getHeaders().put(SESSION_HEADER, session.id());
    // Streams cannot be resumed, so reading on for a client that is gone would only cost money.
    Cancellation cancellation = new Cancellation();
    EventStream stream = EventStream.open(exchange, cancellation::cancel);
    session.conversation().receive(incoming, cancellation, stream, stream::end);
  }

  private Sessions.Session existing(Exchange exchange, Identity caller) throws Refusal {
    if (!exchange.header(REVISION_HEADER).map(McpService.REVISIONS::contains).orElse(true)) {
      throw new Refusal(
          HttpStatus.BAD_REQUEST_400,
          ErrorCode.UNSUPPORTED,
          "The server speaks the protocol's revisions "
              + String.join(", ", McpService.REVISIONS)
              + " in a session, which initialize opens, and "
              + StatelessServer.REVISION
              + " without one.");
    }
    return sessions.find(
        caller,
        exchange
            .header(SESSION_HEADER)
            .orElseThrow(
                () ->
                    new Refusal(
                        HttpStatus.BAD_REQUEST_400,
                        ErrorCode.INVALID_ARGUMENT,
                        "Send initialize first, and then the "
                            + SESSION_HEADER
                            + " header of its response with every message.")));
  }
}
