package io.icebergexplorer.query.gate;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * The limits of one engine.
 *
 * @param keys gives the place in the config of a limit such as bytes_per_day, for messages
 * @param estimated whether the engine can pass its price before it is stopped
 * @param maxBytes the call's own limit, which can only lower the others
 */
public record Budget(
    String engine,
    UnaryOperator<String> keys,
    boolean estimated,
    Cost askAbove,
    long unaskedBytesPerDay,
    Cost refuseAbove,
    long bytesPerDay,
    Optional<Long> maxBytes) {
  public static Budget of(String engine, Call call) {
    Limits limits = call.limits();
    return new Budget(
        engine,
        call::limitPath,
        false,
        new Cost(limits.askAboveBytes(), limits.askAboveRequests()),
        limits.unaskedBytesPerDay(),
        new Cost(limits.refuseAboveBytes(), limits.refuseAboveRequests()),
        limits.bytesPerDay(),
        Optional.empty());
  }

  public Budget lowered(Optional<Long> bytes) {
    if (bytes.filter(given -> given < 0).isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "max_bytes is negative. Give 0 or more, or leave it out.");
    }
    return Stream.concat(maxBytes.stream(), bytes.stream())
        .min(Long::compare)
        .map(this::withMaxBytes)
        .orElse(this);
  }

  /** The limits of a call that gives this max_bytes in place of its own. */
  public Budget withMaxBytes(long bytes) {
    return new Budget(
        engine,
        keys,
        estimated,
        askAbove,
        unaskedBytesPerDay,
        refuseAbove,
        bytesPerDay,
        Optional.of(bytes));
  }

  /**
   * Judges a query that has read {@code before} and would now fetch {@code more}.
   *
   * @param today the caller's totals, which include {@code before}
   */
  public Judgement judge(Cost before, Cost more, Ledger.Totals today) {
    if (more.equals(Cost.ZERO)) {
      return new Judgement(Verdict.FREE, "metadata or the cache holds the whole answer");
    }
    Cost total = before.plus(more);
    return maxBytes
        .filter(most -> total.bytes() > most)
        .map(most -> "it is above this call's max_bytes of " + ByteSizes.format(most))
        .or(() -> above(total, refuseAbove, "refuse"))
        .or(() -> beyond(more, today.bytes(), bytesPerDay, "budget", "bytes_per_day"))
        .map(reason -> new Judgement(Verdict.REFUSED, reason))
        .or(() -> question(total, more, today))
        .orElse(new Judgement(Verdict.ALLOWED, "it is within the limits"));
  }

  /** The most that a query can fetch on top of {@code before} without a question, and at all. */
  List<Cost> rooms(Cost before, Ledger.Totals today) {
    long left =
        Math.min(bytesPerDay - today.bytes(), maxBytes.orElse(Long.MAX_VALUE) - before.bytes());
    Cost atAll = refuseAbove.minus(before).min(new Cost(left, Long.MAX_VALUE));
    return List.of(
        atAll
            .min(askAbove.minus(before))
            .min(new Cost(unaskedBytesPerDay - today.unaskedBytes(), Long.MAX_VALUE)),
        atAll);
  }

  /** The most that a query may fetch without a question, within this call's max_bytes. */
  public Cost unaskedRoom(Ledger.Totals today) {
    return rooms(Cost.ZERO, today).get(0).max(Cost.ZERO);
  }

  /** The size of an estimate's sample: max_bytes if that was given, even if it takes a question. */
  public Cost sampleRoom(Ledger.Totals today) {
    Cost atAll = rooms(Cost.ZERO, today).get(1).max(Cost.ZERO);
    return maxBytes
        .map(bytes -> bytes > askAbove.bytes() ? atAll : atAll.min(askAbove))
        .orElseGet(() -> unaskedRoom(today));
  }

  private Optional<Judgement> question(Cost total, Cost more, Ledger.Totals today) {
    String limit =
        total.bytes() > askAbove.bytes()
            ? ByteSizes.format(askAbove.bytes())
            : Words.number(askAbove.requests()) + "-request";
    return above(total, askAbove, "ask")
        .map(
            reason ->
                new Judgement(
                    Verdict.NEEDS_CONFIRMATION, reason, "Over the " + limit + " ask limit"))
        .or(
            () ->
                beyond(
                        more,
                        today.unaskedBytes(),
                        unaskedBytesPerDay,
                        "allowance for unasked reads",
                        "unasked_bytes_per_day")
                    .map(
                        reason ->
                            new Judgement(
                                Verdict.NEEDS_CONFIRMATION,
                                reason,
                                "Over today's unasked allowance")));
  }

  private Optional<String> above(Cost total, Cost limit, String action) {
    if (total.bytes() > limit.bytes()) {
      return Optional.of(
          "it is above %s (%s)"
              .formatted(ByteSizes.format(limit.bytes()), keys.apply(action + "_above_bytes")));
    }
    return total.requests() > limit.requests()
        ? Optional.of(
            "it is above %s (%s)"
                .formatted(
                    Words.count(limit.requests(), "request"),
                    keys.apply(action + "_above_requests")))
        : Optional.empty();
  }

  private Optional<String> beyond(Cost more, long used, long limit, String what, String key) {
    return more.bytes() <= limit - used
        ? Optional.empty()
        : Optional.of(
            "only %s is left of today's %s of %s (%s)"
                .formatted(
                    ByteSizes.format(Math.max(0, limit - used)),
                    what,
                    ByteSizes.format(limit),
                    keys.apply(key)));
  }
}
