package io.icebergexplorer.query;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Warning;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * A query's rows and what they cost.
 *
 * @param price all that the gate let the run fetch
 * @param remoteEngine the engine that ran it, if its price is only an estimate
 * @param spent what pricing read
 * @param retried failed attempts, which no price includes
 */
public record Answer(
    Outcome outcome,
    Price price,
    Cost read,
    Cost spent,
    Cost retried,
    Duration time,
    List<Warning> warnings,
    Optional<String> remoteEngine) {

  /** The same rows, given again from memory. */
  public Answer withoutCost() {
    return new Answer(
        outcome,
        new Price(0, 0, true, 0, Optional.empty()),
        Cost.ZERO,
        Cost.ZERO,
        Cost.ZERO,
        Duration.ZERO,
        warnings,
        remoteEngine);
  }
}
