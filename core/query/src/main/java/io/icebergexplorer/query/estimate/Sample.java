package io.icebergexplorer.query.estimate;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.primitives.Ints;
import io.icebergexplorer.query.draw.Draw;
import io.icebergexplorer.query.draw.DrawnStrips;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.draw.Strip;
import io.icebergexplorer.query.draw.Zone;
import io.icebergexplorer.query.plan.ReadScope;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The blocks that were drawn.
 *
 * @param labelled whether a group can lie only in the strata that have its label or none
 */
record Sample(List<Stratum> strata, boolean labelled) {
  private static final int AMPLE_BLOCKS = 8;

  /** {@code chance} is the block's. If that is a zone, only one {@code strip} of it is read. */
  record Pick(SampleBlock block, double chance, Optional<Strip> strip) {}

  /** All of a stratum's blocks, and those drawn from them. */
  record Stratum(List<Frame.Candidate> blocks, List<Pick> picks) {
    boolean isReadWhole() {
      return picks.size() == blocks.size()
          && picks.stream().allMatch(pick -> pick.strip().isEmpty());
    }
  }

  static Sample draw(Strata strata, int count, long seed) {
    RandomGenerator random = new SplittableRandom(seed);
    List<List<Frame.Candidate>> parts = strata.parts();
    int free = count - strata.whole().size();
    int least =
        Ints.constrainToRange(
            free / Math.max(1, 2 * parts.size()), Strata.LEAST_BLOCKS, AMPLE_BLOCKS);
    int[] counts = allocate(parts, free, least);
    List<Stratum> drawn = new ArrayList<>();
    drawn.add(
        new Stratum(
            strata.whole(),
            strata.whole().stream()
                .map(block -> new Pick(block.block(), 1, Optional.empty()))
                .toList()));
    for (int i = 0; i < counts.length; i++) {
      List<Frame.Candidate> blocks = parts.get(i);
      double[] chances = Draw.chances(Frame.sizes(blocks), counts[i], least);
      drawn.add(
          new Stratum(
              blocks,
              IntStream.of(Draw.spread(chances, random))
                  .mapToObj(pick -> pick(blocks.get(pick).block(), chances[pick], random))
                  .toList()));
    }
    return new Sample(drawn, strata.labelled());
  }

  List<SampleBlock> blocks() {
    return picks().map(Pick::block).toList();
  }

  ReadScope.Sample scope() {
    ImmutableListMultimap.Builder<String, Strip> strips = ImmutableListMultimap.builder();
    picks()
        .forEach(
            pick ->
                pick.strip()
                    .ifPresent(strip -> strips.put(pick.block().file().file().location(), strip)));
    return new ReadScope.Sample(new DrawnStrips(strips.build()));
  }

  /** Changes if another block is drawn, or with another chance. */
  int fingerprint() {
    return picks()
        .map(
            pick ->
                List.of(
                    pick.block().file().file().location(),
                    pick.block().slice(),
                    pick.block().zone().map(Zone::number),
                    pick.chance()))
        .toList()
        .hashCode();
  }

  private Stream<Pick> picks() {
    return strata.stream().flatMap(stratum -> stratum.picks().stream());
  }

  private static Pick pick(SampleBlock block, double chance, RandomGenerator random) {
    return new Pick(
        block,
        chance,
        block.zone().map(zone -> new Strip(block.slice(), zone, random.nextDouble())));
  }

  /**
   * Gives each stratum its least, and each further block to the one that has the fewest for its
   * size.
   */
  private static int[] allocate(List<List<Frame.Candidate>> parts, int count, int least) {
    int[] counts = parts.stream().mapToInt(part -> Math.min(part.size(), least)).toArray();
    double[] sizes =
        parts.stream().mapToDouble(part -> DoubleStream.of(Frame.sizes(part)).sum()).toArray();
    for (int given = IntStream.of(counts).sum(); given < count; given++) {
      IntStream.range(0, counts.length)
          .filter(i -> counts[i] < parts.get(i).size())
          .boxed()
          .max(Comparator.comparingDouble(i -> sizes[i] / (counts[i] + 0.5)))
          .ifPresent(i -> counts[i]++);
    }
    return counts;
  }
}
