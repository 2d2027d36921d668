package io.icebergexplorer.call;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/**
 * A fixed number of places, shared fairly. A free one goes to the waiting caller who holds the
 * fewest. A remote caller who holds one already never gets the last, so a newcomer need not wait
 * for another's long calls to end.
 */
public final class FairSlots {
  /** How many places are held, and how many requests wait for one. */
  public record Load(int busy, long waiting) {}

  private record Waiter(Caller caller, CompletableFuture<Slot> slot) {}

  private final int size;
  private final Multiset<String> held = HashMultiset.create();

  // Among equals, the caller who was served longest ago comes first.
  private final Map<String, Deque<Waiter>> queues = new LinkedHashMap<>();

  public FairSlots(int size) {
    this.size = size;
  }

  public final class Slot implements AutoCloseable {
    private final String caller;
    private boolean lent;
    private boolean closed;

    private Slot(String caller) {
      this.caller = caller;
    }

    /** Lets another call use the place meanwhile, and then takes it back without waiting. */
    public <T> T lendDuring(Supplier<T> waiting) {
      change(true, false);
      try {
        return waiting.get();
      } finally {
        change(false, false);
      }
    }

    @Override
    public void close() {
      change(false, true);
    }

    /** A call that was abandoned can close its slot while it is still lent. */
    private void change(boolean lend, boolean close) {
      synchronized (FairSlots.this) {
        boolean wasHeld = !lent && !closed;
        lent = lend;
        closed |= close;
        boolean isHeld = !lent && !closed;
        if (wasHeld && !isHeld) {
          giveBack(caller);
        } else if (isHeld && !wasHeld) {
          held.add(caller);
        }
      }
      handOut();
    }
  }

  public synchronized Load load() {
    return new Load(
        held.size(),
        queues.values().stream()
            .flatMap(Deque::stream)
            .filter(waiter -> !waiter.slot().isDone())
            .count());
  }

  /** Joins the queue. To leave it, complete the result in any other way. */
  public CompletableFuture<Slot> request(Caller caller) {
    CompletableFuture<Slot> slot = new CompletableFuture<>();
    synchronized (this) {
      queues
          .computeIfAbsent(caller.name(), name -> new ArrayDeque<>())
          .add(new Waiter(caller, slot));
    }
    handOut();
    return slot;
  }

  /** Waits for a place, but no longer than the call lives. */
  @SuppressWarnings("FutureReturnValueIgnored") // Closing a slot does not fail.
  public Slot take(Caller caller, Cancellation cancellation) {
    CompletableFuture<Slot> slot = request(caller);
    try {
      return cancellation.await(slot);
    } catch (RuntimeException e) {
      slot.thenAccept(Slot::close);
      throw e;
    }
  }

  private synchronized void giveBack(String caller) {
    held.remove(caller);
    Optional.ofNullable(queues.remove(caller)).ifPresent(queue -> queues.put(caller, queue));
  }

  /** Waiters go on outside the lock, since completing a future runs their code. */
  private void handOut() {
    for (Optional<Waiter> next = next(); next.isPresent(); next = next()) {
      String caller = next.get().caller().name();
      if (!next.get().slot().complete(new Slot(caller))) {
        giveBack(caller);
      }
    }
  }

  private synchronized Optional<Waiter> next() {
    int free = size - held.size();
    List<Deque<Waiter>> eligible = new ArrayList<>();
    queues.forEach(
        (name, queue) -> {
          boolean mustLeaveOne = queue.element().caller().isRemote() && held.contains(name);
          if (free > (mustLeaveOne ? 1 : 0)) {
            eligible.add(queue);
          }
        });
    Optional<Waiter> next =
        eligible.stream()
            .min(Comparator.comparingInt(queue -> held.count(queue.element().caller().name())))
            .map(Deque::remove);
    next.ifPresent(waiter -> held.add(waiter.caller().name()));
    queues.values().removeIf(Deque::isEmpty);
    return next;
  }
}
