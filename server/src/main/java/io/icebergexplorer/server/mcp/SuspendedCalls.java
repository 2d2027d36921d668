package io.icebergexplorer.server.mcp;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;

/**
 * The calls that wait for a repeat with the person's answer, each under a random name that works
 * once. A client may never come back, so the oldest make room for new ones.
 */
final class SuspendedCalls {
  static final int MOST_PER_CALLER = 16;

  private final int most;
  private final Map<String, ResumableCall> oldestFirst = new LinkedHashMap<>();

  SuspendedCalls(int most) {
    this.most = most;
  }

  /** Gives the name by which the call can be taken. */
  String add(ResumableCall call) {
    String state = UUID.randomUUID().toString();
    Optional<ResumableCall> surplus;
    synchronized (this) {
      oldestFirst.put(state, call);
      surplus = surplus();
      surplus.ifPresent(this::forget);
    }
    surplus.ifPresent(ResumableCall::abandon);
    return state;
  }

  /** The call that a request repeats. A request that differs from it leaves it waiting. */
  synchronized Optional<ResumableCall> take(String state, StatelessRequest repeat) {
    Optional<ResumableCall> call =
        Optional.ofNullable(oldestFirst.get(state)).filter(waiting -> waiting.isRepeatedBy(repeat));
    call.ifPresent(this::forget);
    return call;
  }

  synchronized void forget(ResumableCall call) {
    oldestFirst.values().remove(call);
  }

  /** It is the oldest of whoever has the most, so one caller's flood costs the others nothing. */
  private Optional<ResumableCall> surplus() {
    Multiset<String> counts = HashMultiset.create();
    oldestFirst.values().forEach(call -> counts.add(call.caller()));
    int highest = counts.entrySet().stream().mapToInt(Multiset.Entry::getCount).max().orElse(0);
    return oldestFirst.size() <= most && highest <= MOST_PER_CALLER
        ? Optional.empty()
        : oldestFirst.values().stream()
            .filter(call -> counts.count(call.caller()) == highest)
            .findFirst();
  }
}
