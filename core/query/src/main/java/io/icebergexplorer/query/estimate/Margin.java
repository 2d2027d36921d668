package io.icebergexplorer.query.estimate;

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
  // table, so half as much again is taken.
  private static final double WIDENING_PER_SKEW = 1.5 * (2 * 1.96 * 1.96 + 1) / 6;
  private static final int BLOCKS_TO_SHOW_A_TREND = 10;

  /**
   * From how far each block moves the estimate: an array for each stratum, in the table's order.
   */
  static Margin of(List<double[]> influences) {
    double variance = 0;
    double varianceOfVariance = 0;
    double squares = 0;
    double cubes = 0;
    for (double[] stratum : influences) {
      int blocks = stratum.length;
      double own = variance(stratum);
      variance += own;
      varianceOfVariance += own * own * (3 * blocks - 4) / (2.0 * (blocks - 1) * (blocks - 1));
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
   */
  private static double variance(double[] influences) {
    double[] steps = differences(influences);
    double ofSteps = influences.length * meanSquare(steps) / 2;
    return influences.length < BLOCKS_TO_SHOW_A_TREND
        ? ofSteps
        : Math.min(ofSteps, 1.5 * influences.length * meanSquare(differences(steps)) / 6);
  }

  private static double[] differences(double[] values) {
    return IntStream.range(1, values.length).mapToDouble(i -> values[i] - values[i - 1]).toArray();
  }

  private static double meanSquare(double[] values) {
    return DoubleStream.of(values).map(value -> value * value).average().orElse(Double.NaN);
  }
}
