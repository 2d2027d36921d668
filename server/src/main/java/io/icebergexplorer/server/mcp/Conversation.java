package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.text.Words;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * One client's session, on any transport, or all the requests on standard input. It stands in for
 * the SDK's transports, which ignore cancellation, can lose concurrent replies and end on a
 * malformed message.
 */
public final class Conversation implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Conversation.class);

  private static final Set<String> REVISIONS_WITH_BATCHES = Set.of("2024-11-05", "2025-03-26");

  private final McpService service;
  private volatile Identity identity;
  private final SdkSession session;
  private final InFlight inFlight = new InFlight();
  private final Questions questions = new Questions();
  private volatile boolean initialized;
  private volatile boolean takesBatches;

  Conversation(McpService service, SdkSession session, Identity identity) {
    this.service = service;
    this.identity = identity;
    this.session = session;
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
    Mono.defer(() -> answer(request, cancellation, sink))
        .onErrorResume(failure -> Mono.just(Messages.failed(request, failure)))
        .filter(response -> !inFlight.wasWithdrawn(request.id()))
        .doOnNext(response -> sink.reply(Messages.write(response)))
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

  private Mono<JSONRPCResponse> answer(
      JSONRPCRequest request, Cancellation cancellation, MessageSink sink) {
    if (StatelessServer.takes(request)) {
      return service.stateless().answer(request, identity, cancellation, sink);
    }
    if (request.method().equals(McpSchema.METHOD_INITIALIZE)) {
      Mono<JSONRPCResponse> agreed = session.initialize(request);
      takesBatches =
          REVISIONS_WITH_BATCHES.contains(
              Messages.JSON.valueToTree(request.params()).path("protocolVersion").asText());
      initialized = true;
      return agreed;
    }
    if (!initialized) {
      return Mono.just(beforeInitialize(request));
    }
    Backchannel client =
        questions.backchannel(sink, cancellation, new ProgressReports(request, sink));
    return session.answer(request, identity, cancellation, client);
  }

  private static JSONRPCResponse beforeInitialize(JSONRPCRequest request) {
    if (!request.method().equals(McpSchema.METHOD_PING)) {
      throw McpError.builder(ErrorCodes.METHOD_NOT_FOUND)
          .message(
              "Method not found: %s. Send initialize first, or name revision %s in the request's _meta."
                  .formatted(Words.shorten(request.method(), 60), StatelessServer.REVISION))
          .build();
    }
    return JSONRPCResponse.result(request.id(), Map.of());
  }

  private static void log(Throwable failure) {
    LOG.warn("A request was left without a reply", failure);
  }
}
