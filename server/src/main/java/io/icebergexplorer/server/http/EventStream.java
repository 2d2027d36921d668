package io.icebergexplorer.server.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.server.mcp.MessageSink;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import org.apache.iceberg.actions.Action;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.util.IteratingCallback;

/** A response of server-sent events. It holds no thread while it waits or writes. */
final class EventStream implements MessageSink {
  /** A write keeps proxies from hanging up, and is the only way to learn that a client has. */
  private static final Duration HEARTBEAT = Duration.ofSeconds(2);

  private static final int MOST_UNREAD_BYTES = 32 << 20;

  private final Exchange exchange;
  private final Runnable onLoss;
  private final Writer writer = new Writer();
  private final Queue<ByteBuffer> queue = new ArrayDeque<>();
  private long queuedBytes;
  private boolean begun;
  private boolean ended;

  private EventStream(Exchange exchange, Runnable onLoss) {
    this.exchange = exchange;
    this.onLoss = onLoss;
  }

  /** Starts the response. {@code onLoss} runs if the client goes away or stops reading. */
  static EventStream open(Exchange exchange, Runnable onLoss) {
    exchange
        .response()
        .getHeaders()
        .put(HttpHeader.CONTENT_TYPE, "text/event-stream")
        .put(HttpHeader.CACHE_CONTROL, "no-store")
        .put("X-Accel-Buffering", "no");
    EventStream stream = new EventStream(exchange, onLoss);
    stream.scheduleHeartbeat();
    return stream;
  }

  @Override
  public void send(String message) {
    send("message", message);
  }

  /** The data must be one line, as JSON without indentation is. */
  void send(String event, String data) {
    write("event: " + event + "\ndata: " + data + "\n\n");
  }

  /** Ends the response once all that was sent is written. */
  void end() {
    synchronized (this) {
      ended = true;
    }
    writer.iterate();
  }

  /**
   * Ends with this message. If nothing has been sent yet, it goes as plain JSON with this status.
   */
  void endWith(int status, String message) {
    boolean plain;
    synchronized (this) {
      plain = !begun && !ended;
      ended |= plain;
    }
    if (plain) {
      exchange.reply(status, message);
    } else {
      send(message);
      end();
    }
  }

  private void scheduleHeartbeat() {
    exchange.request().getComponents().getScheduler().schedule(this::beat, HEARTBEAT);
  }

  private void beat() {
    if (write(":\n\n")) {
      scheduleHeartbeat();
    }
  }

  private boolean write(String text) {
    ByteBuffer bytes = UTF_8.encode(text);
    boolean overflows;
    synchronized (this) {
      if (ended) {
        return false;
      }
      begun = true;
      overflows = queuedBytes > MOST_UNREAD_BYTES;
      queuedBytes += bytes.remaining();
      queue.add(bytes);
    }
    if (overflows) {
      writer.abort(new IOException("The client does not read its replies"));
    } else {
      writer.iterate();
    }
    return true;
  }

  private final class Writer extends IteratingCallback {
    @Override
    protected Action process() {
      ByteBuffer next;
      synchronized (EventStream.this) {
        next = queue.poll();
        if (next == null) {
          return ended ? Action.SUCCEEDED : Action.IDLE;
        }
        queuedBytes -= next.remaining();
      }
      exchange.response().write(false, next, this);
      return Action.SCHEDULED;
    }

    @Override
    protected void onCompleteSuccess() {
      exchange.done().succeeded();
    }

    @Override
    protected void onFailure(Throwable cause) {
      synchronized (EventStream.this) {
        ended = true;
        queue.clear();
      }
      onLoss.run();
    }

    @Override
    protected void onCompleteFailure(Throwable cause) {
      exchange.done().failed(cause);
    }
  }
}
