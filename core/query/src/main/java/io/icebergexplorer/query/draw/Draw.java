package io.icebergexplorer.query.draw;

import java.util.BitSet;
import java.util.Comparator;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Draws from a list, with a known chance for each item. */
public final class Draw {
  private static final double ROUNDING_ERROR = 1e-9;

  private Draw() {}

  /**
   * Chances in proportion to size, for a draw of {@code count} items. An item that is large enough
   * is certain.
   *
   * @param leastByChance how many are drawn besides the certain ones, even if that exceeds {@code
   *     count}
   */
  public static double[] chances(double[] sizes, int count, int leastByChance) {
    int[] largestFirst =
        IntStream.range(0, sizes.length)
            .boxed()
            .sorted(Comparator.comparingDouble(item -> -sizes[item]))
            .mapToInt(item -> item)
            .toArray();
    double[] chances = new double[sizes.length];
    double rest = DoubleStream.of(sizes).sum();
    int certain = 0;
    for (int item : largestFirst) {
      int draws = Math.max(count - certain, leastByChance);
      chances[item] = draws * sizes[item] / rest;
      if (chances[item] > 1 - ROUNDING_ERROR || draws >= sizes.length - certain) {
        chances[item] = 1;
        rest -= sizes[item];
        certain++;
      }
    }
    return chances;
  }

  /**
   * The positions of the drawn items, in order. This is ordered pivotal sampling (Deville and
   * Tillé): about one item comes from each stretch of the list whose chances add up to 1. Unlike
   * taking every nth item, it cannot fall in step with a weekly or daily rhythm in the data.
   */
  public static int[] spread(double[] chances, RandomGenerator random) {
    BitSet drawn = new BitSet();
    int holder = -1;
    double held = 0;
    for (int item = 0; item < chances.length; item++) {
      double both = held + chances[item];
      if (chances[item] >= 1) {
        drawn.set(item);
      } else if (both < 1) {
        holder = random.nextDouble() * both < held ? holder : item;
        held = both;
      } else {
        boolean holderWins = random.nextDouble() * (2 - both) < 1 - chances[item];
        drawn.set(holderWins ? holder : item);
        holder = holderWins ? item : holder;
        held = both - 1;
      }
    }
    if (held > ROUNDING_ERROR && random.nextDouble() < held + ROUNDING_ERROR) {
      drawn.set(holder);
    }
    return drawn.stream().toArray();
  }
}
