package io.icebergexplorer.server.http;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.server.mcp.Conversation;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.server.mcp.McpService;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.eclipse.jetty.http.HttpStatus;
import org.jspecify.annotations.Nullable;

/** The open sessions. Each belongs to the caller who opened it, and no other can find it. */
final class Sessions {
  static final int MOST_PER_CALLER = 200;
  private static final Duration TIME_TO_REPLY = Duration.ofSeconds(5);

  /**
   * One client's session.
   *
   * @param stream carries all replies on the SSE transport; Streamable HTTP has one for each
   *     request
   */
  record Session(
      String id,
      Identity owner,
      Conversation conversation,
      AtomicReference<@Nullable EventStream> stream) {
    private boolean isIdle() {
      return conversation.isIdle() && stream.get() == null;
    }

    private void close() {
      conversation.close();
      Optional.ofNullable(stream.get()).ifPresent(EventStream::end);
    }
  }

  private final McpService service;
  private final Map<String, Map<String, Session>> byCaller = new HashMap<>();

  Sessions(McpService service) {
    this.service = service;
  }

  McpService service() {
    return service;
  }

  /**
   * Most clients never say goodbye, so a caller's longest unused session makes room for a new one.
   */
  synchronized Session open(Identity caller) throws Refusal {
    Map<String, Session> sessions = of(caller);
    if (sessions.size() >= MOST_PER_CALLER) {
      Session oldest =
          sessions.values().stream()
              .filter(Session::isIdle)
              .findFirst()
              .orElseThrow(
                  () ->
                      new Refusal(
                          HttpStatus.SERVICE_UNAVAILABLE_503,
                          ErrorCode.UNAVAILABLE,
                          "The server is busy: this token has "
                              + MOST_PER_CALLER
                              + " sessions in use. Close some, or try again later."));
      sessions.remove(oldest.id());
      oldest.close();
    }
    Session session =
        new Session(
            UUID.randomUUID().toString(),
            caller,
            service.converse(caller),
            new AtomicReference<>());
    sessions.put(session.id(), session);
    return session;
  }

  synchronized Session find(Identity caller, String id) throws Refusal {
    Session session = of(caller).get(id);
    if (session == null) {
      throw new Refusal(
          HttpStatus.NOT_FOUND_404,
          ErrorCode.NOT_FOUND,
          "You have no such session. It may have ended; connect again.");
    }
    session.conversation().renew(caller);
    return session;
  }

  void close(Session session) {
    synchronized (this) {
      of(session.owner()).remove(session.id());
    }
    session.close();
  }

  /** Lets calls that were stopped say so, and then ends every session. */
  void closeAll() {
    long deadline = System.nanoTime() + TIME_TO_REPLY.toNanos();
    for (Session session : all()) {
      session.conversation().drain(Duration.ofNanos(deadline - System.nanoTime()));
      close(session);
    }
  }

  private synchronized List<Session> all() {
    return byCaller.values().stream().flatMap(sessions -> sessions.values().stream()).toList();
  }

  /** The open sessions by id, the least recently used first. */
  private Map<String, Session> of(Identity caller) {
    return byCaller.computeIfAbsent(caller.name(), absent -> new LinkedHashMap<>(16, 0.75f, true));
  }
}
