package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.text.Words;
import io.modelcontextprotocol.common.McpTransportContext;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransport;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * One client's session, on any transport. It stands in for the SDK's transports, which ignore
 * cancellation, can lose concurrent replies and end on a malformed message.
 */
public final class Conversation implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

  private static final Set<String> REVISIONS_WITH_BATCHES = Set.of("2024-11-05", "2025-03-26");

  private final McpService service;
  private volatile Identity identity;
  private final McpServerSession session;
  private final InFlight inFlight = new InFlight();
  private final Questions questions = new Questions();
  private volatile boolean initialized;
  private volatile boolean takesBatches;

  Conversation(McpService service, McpServerSession.Factory sessions, Identity identity) {
    this.service = service;
    this.identity = identity;
    this.session = sessions.create(new Transport());
  }

  /** Takes the token and groups that the session's owner has now, for the requests that follow. */
  public void renew(Identity owner) {
    identity = owner;
  }

  /** Throws for a batch, unless the agreed revision has them. */
  public void check(Incoming incoming) throws Messages.Rejected {
    if (incoming.isBatch() && !takesBatches) {
      throw Messages.noBatches();
    }
  }

  /** Starts on what came over a transport that has one stream for all replies. */
  public void receive(Incoming incoming, MessageSink sink) {
    receive(incoming, new Cancellation(), sink, () -> {});
  }

  /**
   * Starts on what came, and runs {@code afterReplies} when nothing more will be sent for it.
   *
   * @param whole cancels all its requests
   */
  public void receive(
      Incoming incoming, Cancellation whole, MessageSink sink, Runnable afterReplies) {
    BatchReplies batch = new BatchReplies(sink);
    incoming.rejections().forEach(batch::reply);
    AtomicInteger open = new AtomicInteger(1);
    Runnable oneDone =
        () -> {
          if (open.decrementAndGet() == 0) {
            batch.finish();
            afterReplies.run();
          }
        };
    for (JSONRPCMessage message : incoming.messages()) {
      if (message instanceof JSONRPCRequest request) {
        Cancellation own = new Cancellation();
        Cancellation.Scope link = whole.onCancel(own::cancel);
        open.incrementAndGet();
        request(
            request,
            own,
            incoming.isBatch() ? batch : sink,
            () -> {
              link.close();
              oneDone.run();
            });
      } else {
        accept(message);
      }
    }
    oneDone.run();
  }

  private void accept(JSONRPCMessage message) {
    if (message instanceof JSONRPCResponse response) {
      questions.receive(response);
    } else if (message instanceof JSONRPCNotification notification) {
      inFlight.handle(notification);
    }
  }

  private void request(
      JSONRPCRequest request, Cancellation cancellation, MessageSink sink, Runnable afterReply) {
    if (!inFlight.begin(request.id(), cancellation)) {
      sink.reply(Messages.idInUse(request.id()));
      afterReply.run();
      return;
    }
    RequestContext context = new RequestContext(identity, cancellation, sink, questions);
    Mono.defer(() -> handle(request, context))
        .onErrorResume(
            failure ->
                Mono.fromRunnable(
                    () ->
                        reply(
                            JSONRPCResponse.error(
                                request.id(), Messages.failure(failure).getJsonRpcError()),
                            context)))
        .contextWrite(reactor -> reactor.put(McpTransportContext.KEY, context.forSdk()))
        .doFinally(
            signal -> {
              questions.withdraw(cancellation);
              // A batch is sent before its last request ends, so that draining waits for it.
              afterReply.run();
              inFlight.end(request.id());
            })
        .subscribe(null, Conversation::log);
  }

  public boolean isIdle() {
    return inFlight.isEmpty();
  }

  /** Lets unanswered requests finish, for a time. Nobody is left to answer a question. */
  public void drain(Duration patience) {
    questions.stop();
    try {
      inFlight.awaitNone(patience);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /** Stops the session's calls, without waiting for them. */
  @Override
  public void close() {
    inFlight.cancelAll();
    session.close();
  }

  private Mono<Void> handle(JSONRPCRequest request, RequestContext context) {
    if (request.method().equals(McpSchema.METHOD_INITIALIZE)) {
      Messages.checkParams(request);
      takesBatches =
          REVISIONS_WITH_BATCHES.contains(
              Messages.JSON.valueToTree(request.params()).path("protocolVersion").asText());
      // The SDK would hold every request, without a word, until the client sends this notification.
      return session
          .handle(request)
          .then(
              session.handle(
                  new JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_INITIALIZED, Map.of())))
          .doOnSubscribe(started -> initialized = true);
    }
    return (initialized
            ? service.answerItself(request, context)
            : Optional.of(beforeInitialize(request)))
        .map(
            result ->
                result
                    .doOnNext(value -> reply(JSONRPCResponse.result(request.id(), value), context))
                    .then())
        .orElseGet(() -> session.handle(request));
  }

  private void reply(JSONRPCResponse response, RequestContext context) {
    if (!inFlight.wasWithdrawn(response.id())) {
      context.sink().reply(Messages.write(response));
    }
  }

  /** "Method not found" is what sends a client that probes for a later revision to initialize. */
  private static Mono<Object> beforeInitialize(JSONRPCRequest request) {
    return request.method().equals(McpSchema.METHOD_PING)
        ? Mono.just(Map.of())
        : Mono.error(
            McpError.builder(ErrorCodes.METHOD_NOT_FOUND)
                .message(
                    "Method not found: "
                        + Words.shorten(request.method(), 60)
                        + ". Send initialize first.")
                .build());
  }

  private static void log(Throwable failure) {
    LOG.warn("A request was left without a reply", failure);
  }

  private final class Transport implements McpServerTransport {
    /** The SDK sends nothing but replies, each within its request's context. */
    @Override
    public Mono<Void> sendMessage(JSONRPCMessage message) {
      return Mono.deferContextual(
          reactor ->
              Mono.fromRunnable(
                  () ->
                      reply(
                          (JSONRPCResponse) message,
                          RequestContext.of(
                              reactor.<McpTransportContext>get(McpTransportContext.KEY)))));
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
