package io.icebergexplorer.query.draw;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DrawTest {
  @Test
  void eachItemIsDrawnAsOftenAsItsChanceSays() {
    double[] chances = Draw.chances(new double[] {1, 50, 2, 3, 1, 8, 1, 4, 0.5, 6}, 4, 2);
    assertThat(chances[1]).isEqualTo(1);
    assertThat(chances[2]).isCloseTo(3 * 2 / 26.5, within(1e-12));

    int draws = 20_000;
    int[] drawn = new int[chances.length];
    SplittableRandom random = new SplittableRandom(1);
    for (int i = 0; i < draws; i++) {
      int[] sample = Draw.spread(chances, random);
      assertThat(sample.length).isEqualTo(4);
      IntStream.of(sample).forEach(item -> drawn[item]++);
    }
    IntStream.range(0, chances.length)
        .forEach(
            item ->
                assertThat((double) drawn[item] / draws).isCloseTo(chances[item], within(0.012)));
  }

  @Test
  void largeItemsLeaveEnoughToChance() {
    assertThat(Draw.chances(new double[] {900, 900, 1, 1, 1, 1}, 3, 2))
        .containsExactly(1, 1, 0.5, 0.5, 0.5, 0.5);
  }
}
