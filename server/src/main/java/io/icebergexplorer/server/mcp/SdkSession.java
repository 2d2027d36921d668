package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.server.telemetry.RequestTrace;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** A session of the SDK's server, which routes one client's requests to their handlers. */
final class SdkSession implements AutoCloseable {
  /** Takes the response to one request. */
  private record Reply(Consumer<JSONRPCResponse> receiver) {}

  private final McpService service;
  private final McpServerSession session;

  SdkSession(McpService service, McpServerSession.Factory sessions) {
    this.service = service;
    this.session = sessions.create(new Transport());
  }

  /** Agrees on a revision, and notes what the client can do. */
  Mono<JSONRPCResponse> initialize(JSONRPCRequest request) {
    Messages.checkParams(request);
    // The SDK would hold every request, without a word, until the client sends this notification.
    return route(request)
        .flatMap(
            response ->
                session
                    .handle(
                        new JSONRPCNotification(
                            McpSchema.METHOD_NOTIFICATION_INITIALIZED, Map.of()))
                    .thenReturn(response));
  }

  /** The response to any later request. A failure becomes its error. */
  Mono<JSONRPCResponse> answer(
      JSONRPCRequest request, Identity caller, Cancellation cancellation, Backchannel client) {
    RequestTrace trace = service.trace(request, caller);
    RequestContext context = new RequestContext(caller, cancellation, client, trace);
    return Mono.defer(
            () ->
                service
                    .answerItself(request, context)
                    .map(result -> result.map(value -> JSONRPCResponse.result(request.id(), value)))
                    .orElseGet(() -> route(request)))
        .onErrorResume(failure -> Mono.just(Messages.failed(request, failure)))
        .doOnNext(
            response -> {
              if (response.error() != null) {
                trace.requestFailed(response.error().code());
              }
              trace.end();
            })
        .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context.forSdk()));
  }

  @Override
  public void close() {
    session.close();
  }

  private Mono<JSONRPCResponse> route(JSONRPCRequest request) {
    AtomicReference<@Nullable JSONRPCResponse> response = new AtomicReference<>();
    return session
        .handle(request)
        .contextWrite(reactor -> reactor.put(Reply.class, new Reply(response::set)))
        .then(Mono.fromSupplier(response::get));
  }

  private static final class Transport implements McpServerTransport {
    /** The SDK sends nothing but replies, each within its request's context. */
    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
      return Mono.deferContextual(
          reactor ->
              Mono.fromRunnable(
                  () -> reactor.get(Reply.class).receiver().accept((JSONRPCResponse) message)));
    }

    @Override
    public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
      return Messages.SDK_JSON.convertValue(data, type);
    }

    @Override
    public Mono<Void> closeGracefully() {
      return Mono.empty();
    }
  }
}
