package io.icebergexplorer.server.mcp;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Runs a bounded number of calls at once, queues a bounded number more, and refuses the rest. */
final class CallQueue implements AutoCloseable {
  private static final long SECONDS_TO_STOP = 5;

  /** A call that has been let in. It is queued until it has a slot. */
  private record Admitted(String caller, CompletableFuture<FairSlots.Slot> slot) {}

  // Each thread holds a slot or a place in the waiting room, so these two bound the pool.
  private final ExecutorService threads = Executors.newCachedThreadPool(daemons("call"));
  private final FairSlots slots;
  private final Semaphore waitingRoom;
  private final long mostCalls;
  private final long mostPerCaller;
  private final Duration timeout;
  private final Map<Cancellation, Admitted> admitted = new HashMap<>();
  private final Multiset<String> callsByCaller = HashMultiset.create();
  private boolean closed;

  CallQueue(int running, int queued, Duration timeout) {
    this.slots = new FairSlots(running);
    this.waitingRoom = new Semaphore(queued);
    this.mostCalls = (long) running + queued;
    // One caller's flood leaves the others half the queue.
    this.mostPerCaller = running + (queued + 1L) / 2;
    this.timeout = timeout;
  }

  static ThreadFactory daemons(String name) {
    return work -> {
      Thread thread = new Thread(work, name);
      thread.setDaemon(true);
      return thread;
    };
  }

  <T> CompletableFuture<T> submit(Caller caller, Cancellation cancellation, Supplier<T> work) {
    Optional<CompletableFuture<FairSlots.Slot>> place = admit(caller, cancellation);
    if (place.isEmpty()) {
      return CompletableFuture.failedFuture(refusal());
    }
    CompletableFuture<FairSlots.Slot> turn = place.get();
    Cancellation.Scope timer = cancellation.cancelAfter(timeout, this::timedOut);
    Cancellation.Scope leaveOnCancel =
        cancellation.onCancel(() -> cancellation.reason().ifPresent(turn::completeExceptionally));
    return turn.whenComplete(
            (slot, failure) -> {
              timer.close();
              leaveOnCancel.close();
            })
        .thenApplyAsync(
            slot -> {
              try (slot) {
                cancellation.check();
                return work.get();
              }
            },
            threads)
        .whenComplete((result, failure) -> release(cancellation));
  }

  /** Lends the call's place to the next one while a person makes up their mind. */
  <T> T whileIdle(Cancellation call, Supplier<T> waiting) {
    Optional<FairSlots.Slot> slot = slotOf(call);
    if (slot.isEmpty() || !waitingRoom.tryAcquire()) {
      return waiting.get();
    }
    try {
      return slot.get().lendDuring(waiting);
    } finally {
      waitingRoom.release();
    }
  }

  FairSlots.Load load() {
    return slots.load();
  }

  /** Stops every call, and gives them time to settle their accounts. */
  @Override
  public void close() {
    stopAdmitting().forEach(call -> call.cancel(refusal()));
    threads.shutdown();
    try {
      threads.awaitTermination(SECONDS_TO_STOP, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private ExplorerException timedOut() {
    return ErrorCode.TIMEOUT.error(
        "The call waited "
            + timeout.toSeconds()
            + " s for its turn (limits.timeout_seconds), and nothing was read. Send fewer calls at once, or try again later.");
  }

  private synchronized ExplorerException refusal() {
    return ErrorCode.UNAVAILABLE.error(
        closed
            ? "The server is shutting down. Try again when it is back."
            : "The server is busy, and its queue is full. Nothing was read; try again in a few seconds.");
  }

  private synchronized Optional<CompletableFuture<FairSlots.Slot>> admit(
      Caller caller, Cancellation call) {
    if (closed
        || admitted.size() >= mostCalls
        || callsByCaller.count(caller.name()) >= mostPerCaller) {
      return Optional.empty();
    }
    CompletableFuture<FairSlots.Slot> slot = slots.request(caller);
    admitted.put(call, new Admitted(caller.name(), slot));
    callsByCaller.add(caller.name());
    return Optional.of(slot);
  }

  private synchronized void release(Cancellation call) {
    Optional.ofNullable(admitted.remove(call))
        .map(Admitted::caller)
        .ifPresent(callsByCaller::remove);
  }

  private synchronized Optional<FairSlots.Slot> slotOf(Cancellation call) {
    return Optional.ofNullable(admitted.get(call)).map(running -> running.slot().join());
  }

  private synchronized List<Cancellation> stopAdmitting() {
    closed = true;
    return List.copyOf(admitted.keySet());
  }
}
