package io.icebergexplorer.server.http;

import static io.icebergexplorer.server.http.ResourceServer.METADATA_PATH;

import io.icebergexplorer.config.HttpConfig;
import io.icebergexplorer.error.ErrorCode;
import java.io.IOException;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.Request;
import org.eclipse.jetty.server.Response;
import org.eclipse.jetty.util.Callback;

/** The server's paths. */
final class Routes extends Handler.Abstract {
  private final Admission admission;
  private final StreamableTransport streamable;
  private final SseTransport sse;
  private volatile boolean stopping;

  Routes(HttpConfig config, Sessions sessions) {
    this.admission = new Admission(config);
    this.streamable = new StreamableTransport(sessions, new StatelessTransport(sessions.service()));
    this.sse = new SseTransport(sessions);
  }

  void refuseNewRequests() {
    stopping = true;
  }

  @Override
  public boolean handle(Request request, Response response, Callback done) throws IOException {
    Exchange exchange = new Exchange(request, response, done);
    try {
      route(exchange);
    } catch (Refusal refusal) {
      exchange.reply(refusal.status(), refusal.body());
    }
    return true;
  }

  private void route(Exchange exchange) throws Refusal, IOException {
    if (stopping) {
      throw new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE_503,
          ErrorCode.UNAVAILABLE,
          "The server is shutting down. Try again when it is back.");
    }
    String path = Request.getPathInContext(exchange.request());
    switch (path) {
      case "/mcp", "/mcp/" -> streamable.handle(exchange, admission.admit(exchange));
      case "/sse" -> sse.handle(exchange, admission.admit(exchange));
      case METADATA_PATH, METADATA_PATH + "/mcp", METADATA_PATH + "/sse" ->
          admission.describe(exchange, path.substring(METADATA_PATH.length()));
      case "/health" -> {
        // Open to all, since a load balancer has no token and calls by address. It tells nothing.
        exchange.method("GET", "HEAD");
        exchange.reply(HttpStatus.OK_200, "{\"status\":\"ok\"}");
      }
      default ->
          throw new Refusal(
              HttpStatus.NOT_FOUND_404,
              ErrorCode.NOT_FOUND,
              "The paths are /mcp (Streamable HTTP), /sse and /health.");
    }
  }
}
