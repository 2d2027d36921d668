package io.icebergexplorer.query.estimate;

import com.google.common.primitives.ImmutableDoubleArray;
import java.util.function.DoublePredicate;
import java.util.stream.DoubleStream;

/**
 * The estimates of the groups that a LIMIT or a HAVING has left out. A group that beat many close
 * rivals was probably lucky in its sample, so its interval must reach further towards them.
 *
 * @param leftOut a random part of those groups' values in one column
 * @param scale how many groups each of them stands for
 */
record Rivals(ImmutableDoubleArray shown, ImmutableDoubleArray leftOut, double scale) {
  /** So many of the groups left out lie to one side only if the column had a say in the choice. */
  private static final double ONE_SIDED = 0.9;

  /**
   * The chance to allow beyond one end of a value's interval. It shrinks with the share of the
   * close groups that were shown, after Benjamini and Yekutieli.
   *
   * @param reach from the value to that end, negative for the low one
   */
  double tail(double value, double reach) {
    if (leftOut.isEmpty()) {
      return Margin.TAIL;
    }
    DoublePredicate close = other -> Math.abs(other - value) <= 2 * Math.abs(reach);
    double[] onThatSide = leftOut.stream().filter(other -> (other - value) * reach > 0).toArray();
    double peers = (double) Math.max(1, shown.stream().filter(close).count());
    return onThatSide.length < ONE_SIDED * leftOut.length()
        ? Margin.TAIL
        : Margin.TAIL * peers / (peers + scale * DoubleStream.of(onThatSide).filter(close).count());
  }
}
