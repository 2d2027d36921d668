package io.icebergexplorer.call;

import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.ByteSizes;
import java.time.Duration;
import java.util.function.Supplier;

/** One tool call, from its start to its result. */
public final class Call implements AutoCloseable {
  private final Caller caller;
  private final Cancellation cancellation;

  private final Limits limits;
  private final Meter metadata;
  private volatile String timeoutMessage;
  private final Duration timeQueued;
  private final HeapReservation heap = new HeapReservation(HeapBudget.PROCESS);
  private Duration timeLeft;
  private long timerStart;
  private Cancellation.Scope timer;

  public Call(Caller caller, Cancellation cancellation, Limits general) {
    this.caller = caller;
    this.limits = general.forCaller(caller.name(), caller.groups());
    this.cancellation = cancellation;
    this.timeQueued = cancellation.age();
    this.timeLeft = limits.timeout().minus(timeQueued);
    this.timeoutMessage =
        "Stopped after "
            + limits.timeout().toSeconds()
            + " s ("
            + limitPath("timeout_seconds")
            + ")"
            + (timeQueued.toSeconds() > 1
                ? ", of which " + timeQueued.toSeconds() + " s were spent waiting for a turn"
                : "")
            + ". What was fetched stays cached: try again, or ask for less.";
    this.metadata =
        new Meter(
            new Cost(limits.metadataBytes(), Long.MAX_VALUE),
            () ->
                ErrorCode.LIMIT_EXCEEDED.error(
                    "This needs more than "
                        + ByteSizes.format(limits.metadataBytes())
                        + " of manifests ("
                        + limitPath("metadata_bytes")
                        + "). Filter on a partition column, or have the limit raised."));
    this.timer = startTimer();
  }

  public Caller caller() {
    return caller;
  }

  /** The limits that hold for this caller. */
  public Limits limits() {
    return limits;
  }

  /** Where the config holds one of them, for messages. */
  public String limitPath(String key) {
    return limits.overrides().of(caller.name(), caller.groups()).path("limits", key);
  }

  public Cancellation cancellation() {
    return cancellation;
  }

  /** Counts the manifests and other metadata files that this call reads. */
  public Meter metadata() {
    return metadata;
  }

  /** The room that this call holds for large structures, until it closes. */
  public HeapReservation heap() {
    return heap;
  }

  /** Asks the person. The time that they take does not count toward the timeout. */
  public Caller.Answer ask(String question) {
    return waitForPerson(() -> caller.ask(question));
  }

  /** Waits with the call's clock stopped, and its place among the running calls lent to another. */
  public <T> T waitForPerson(Supplier<T> waiting) {
    timer.close();
    timeLeft = timeLeft.minusNanos(System.nanoTime() - timerStart);
    try {
      return caller.whileIdle(() -> Parallel.run(cancellation, waiting));
    } finally {
      timer = startTimer();
    }
  }

  /** Gives the rest of the call another timeout, as an engine with its own limits does. */
  public void retime(Duration timeout, String message) {
    timer.close();
    timeLeft = timeout.minus(timeQueued);
    timeoutMessage = message;
    timer = startTimer();
  }

  @Override
  public void close() {
    timer.close();
    heap.close();
    caller.observer().metadataRead(metadata.read().plus(metadata.retried()));
  }

  private Cancellation.Scope startTimer() {
    timerStart = System.nanoTime();
    return cancellation.cancelAfter(timeLeft, () -> ErrorCode.TIMEOUT.error(timeoutMessage));
  }
}
