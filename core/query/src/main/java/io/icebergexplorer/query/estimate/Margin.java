package io.icebergexplorer.query.estimate;

import com.google.common.math.Stats;
import java.util.List;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.apache.commons.statistics.distribution.TDistribution;

/**
 * How far an estimate may be off, judged by how much its sampled blocks differ.
 *
 * @param skew between -1 and 1; positive if a few blocks lie far above the others
 */
record Margin(double standardError, double degreesOfFreedom, double skew) {
  static final double CONFIDENCE = 0.95;

  /** The chance that the true value lies beyond one end of an interval. */
  static final double TAIL = (1 - CONFIDENCE) / 2;

  // Johnson's correction for skew is (2z² + 1) / 6 of it. A sample understates the skew of its
  // table, so a quarter more is taken.
  private static final double WIDENING_PER_SKEW = 1.25 * (2 * 1.96 * 1.96 + 1) / 6;

  /**
   * Blocks follow no order if they differ from their mean at most this much more than from their
   * neighbours.
   */
  private static final double MOST_WITHOUT_ORDER = 1.3;

  private static final int BLOCKS_TO_SHOW_A_TREND = 6;

  /** Differences of differences are noisier, so they must be this much smaller to be believed. */
  private static final double TREND_ALLOWANCE = 1.2;

  /** What one stratum adds to the variance, and how well that is known. */
  private record Spread(double variance, double degreesOfFreedom) {}

  /**
   * From how far each block moves the estimate: an array for each stratum, in the table's order.
   */
  static Margin of(List<double[]> influences) {
    double variance = 0;
    double varianceOfVariance = 0;
    double squares = 0;
    double cubes = 0;
    for (double[] stratum : influences) {
      Spread own = spread(stratum);
      variance += own.variance();
      varianceOfVariance += own.variance() * own.variance() / own.degreesOfFreedom();
      for (double influence : stratum) {
        squares += influence * influence;
        cubes += influence * influence * influence;
      }
    }
    // The degrees of freedom are Satterthwaite's.
    return variance == 0
        ? new Margin(0, 1, 0)
        : new Margin(
            Math.sqrt(variance),
            variance * variance / varianceOfVariance,
            cubes / Math.pow(squares, 1.5));
  }

  boolean isFinite() {
    return Double.isFinite(standardError + degreesOfFreedom + skew);
  }

  /** How far below the estimate the true value may lie, but for the chance {@code tail}. */
  double below(double tail) {
    return reach(tail, -skew);
  }

  double above(double tail) {
    return reach(tail, skew);
  }

  private double reach(double tail, double skewToThatSide) {
    return standardError
        * (TDistribution.of(degreesOfFreedom).inverseSurvivalProbability(tail)
            + WIDENING_PER_SKEW * Math.max(0, skewToThatSide));
  }

  /**
   * The sample has one block from each stretch of the table, so its error comes from differences
   * between neighbours. A steady trend inflates those, and drops out of their own differences.
   * Where order makes no difference, the plain variance measures the same thing more surely.
   */
  private static Spread spread(double[] influences) {
    int blocks = influences.length;
    double[] steps = differences(influences);
    double ofSteps = blocks * meanSquare(steps) / 2;
    double plain = blocks < 2 ? Double.NaN : blocks * Stats.of(influences).sampleVariance();
    if (plain <= MOST_WITHOUT_ORDER * ofSteps) {
      return new Spread(plain, blocks - 1);
    }
    double ofTrend =
        blocks < BLOCKS_TO_SHOW_A_TREND
            ? ofSteps
            : TREND_ALLOWANCE * blocks * meanSquare(differences(steps)) / 6;
    return new Spread(
        Math.min(ofSteps, ofTrend), 2.0 * (blocks - 1) * (blocks - 1) / (3 * blocks - 4));
  }

  private static double[] differences(double[] values) {
    return IntStream.range(1, values.length).mapToDouble(i -> values[i] - values[i - 1]).toArray();
  }

  private static double meanSquare(double[] values) {
    return DoubleStream.of(values).map(value -> value * value).average().orElse(Double.NaN);
  }
}
