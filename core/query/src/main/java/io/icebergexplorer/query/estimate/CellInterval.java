package io.icebergexplorer.query.estimate;

import com.google.common.primitives.ImmutableDoubleArray;
import java.util.function.Predicate;

/**
 * Works out the interval of one estimated cell. An infinite end is open.
 *
 * @param replicates the cell's estimate; its value without each unit; then at each quantile's two
 *     ends
 * @param countsAreKnown whether the scaling itself makes a plain row count exact
 */
record CellInterval(
    EstimableQuery query,
    Weights weights,
    boolean countsAreKnown,
    Dependence column,
    Groups.Evidence evidence,
    ImmutableDoubleArray replicates,
    Rivals rivals) {
  /** A group that was seen in fewer units says too little about the blocks that were not read. */
  private static final int LEAST_UNITS = 5;

  private static final double ROUNDING_ERROR = 1e-13;

  record Ends(double low, double high) {
    static final Ends OPEN = new Ends(Double.NEGATIVE_INFINITY, Double.POSITIVE_INFINITY);
  }

  Ends ends() {
    Ends ends = unbounded();
    // A count is at least what was counted.
    return column.bare() && all(Aggregate::isCount)
        ? new Ends(
            Math.max(ends.low(), evidence.totals().get(column.aggregates().iterator().next())),
            ends.high())
        : ends;
  }

  private Ends unbounded() {
    double estimate = replicates.get(0);
    int seen =
        column.aggregates().stream()
            .mapToInt(aggregate -> evidence.units().get(aggregate))
            .min()
            .orElse(0);
    int possible = Math.max(seen, weights.unitsFor(evidence.label()));
    boolean exact =
        (possible == 0 && !column.acrossGroups())
            || (countsAreKnown && all(aggregate -> aggregate.kind() == Aggregate.Kind.ROW_COUNT));
    Margin margin = weights.margin(estimate, unit -> replicates.get(unit));
    if (!Double.isFinite(estimate)
        || (!exact && (!margin.isFinite() || seen < Math.min(LEAST_UNITS, possible)))) {
      return Ends.OPEN;
    }
    double noise = Math.abs(estimate) * ROUNDING_ERROR;
    Ends quantiles = shiftsOfQuantiles();
    Ends shifts;
    if (exact || all(Aggregate::isQuantile)) {
      shifts = new Ends(-noise, noise);
    } else if (margin.standardError() > 100 * noise) {
      shifts =
          new Ends(
              -margin.below(rivals.tail(estimate, -margin.below(Margin.TAIL))),
              margin.above(rivals.tail(estimate, margin.above(Margin.TAIL))));
    } else {
      // All units agree. By the rule of three, 3 in n blocks could still be unlike any of them.
      double unseen =
          estimate == 0
              ? Double.POSITIVE_INFINITY
              : Math.abs(estimate) * 3 / (possible == 0 ? weights.units() : possible);
      shifts = new Ends(-unseen, unseen);
    }
    return new Ends(
        estimate + shifts.low() + quantiles.low(), estimate + shifts.high() + quantiles.high());
  }

  /**
   * How far the cell moves down and up if each quantile in it goes to an end of its own interval.
   */
  private Ends shiftsOfQuantiles() {
    double down = 0;
    double up = 0;
    for (int i = weights.units() + 1; i < replicates.length(); i += 2) {
      double atLow = replicates.get(i) - replicates.get(0);
      double atHigh = replicates.get(i + 1) - replicates.get(0);
      if (Double.isNaN(atLow + atHigh) && !column.bare()) {
        return Ends.OPEN;
      }
      down +=
          Double.isNaN(atLow) ? Double.NEGATIVE_INFINITY : Math.min(atLow, atHigh < 0 ? atHigh : 0);
      up +=
          Double.isNaN(atHigh) ? Double.POSITIVE_INFINITY : Math.max(atHigh, atLow > 0 ? atLow : 0);
    }
    return new Ends(down, up);
  }

  private boolean all(Predicate<Aggregate> test) {
    return column.aggregates().stream().map(query.aggregates()::get).allMatch(test);
  }
}
