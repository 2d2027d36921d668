package io.icebergexplorer.query.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Splits a frame into parts that are each sampled, and scaled up to their known rows, by
 * themselves. Blocks that metadata shows to be unlike the rest can then not be missed.
 *
 * @param whole blocks that are read for certain
 * @param labelled whether the parts are split by label
 */
record Strata(List<Frame.Candidate> whole, List<List<Frame.Candidate>> parts, boolean labelled) {
  /** Two blocks are the fewest that show a variance. */
  static final int LEAST_BLOCKS = 2;

  /**
   * The strata for a sample of {@code count} blocks, which may be too few: see {@link
   * #leastBlocks}.
   */
  static Strata of(Frame frame, int count) {
    List<Frame.Candidate> all = frame.candidates();
    // A block that spans groups is read for certain. Zones that do are a stratum of their own.
    Predicate<Frame.Candidate> spansGroups =
        block -> block.label().isEmpty() && block.block().zone().isEmpty();
    boolean labelled =
        all.stream().anyMatch(block -> block.label().isPresent())
            && all.stream().filter(spansGroups).count() <= count / 3;
    Map<Boolean, List<Frame.Candidate>> certain =
        all.stream()
            .collect(
                Collectors.partitioningBy(
                    block -> !block.counted() || (labelled && spansGroups.test(block))));
    List<Frame.Candidate> rest = requireNonNull(certain.get(false));
    Strata strata =
        new Strata(
            requireNonNull(certain.get(true)),
            rest.isEmpty() ? List.of() : List.of(rest),
            labelled);
    if (labelled) {
      strata = strata.splitBy(Frame.Candidate::label);
      strata = strata.leastBlocks() <= count ? strata : strata.withSmallLabelsPooled(count);
    }
    for (Function<Frame.Candidate, Boolean> trait :
        List.<Function<Frame.Candidate, Boolean>>of(
            Frame.Candidate::onEdge, Frame.Candidate::hasDeletes)) {
      Strata finer = strata.splitBy(trait);
      strata = finer.leastBlocks() <= count ? finer : strata;
    }
    return strata;
  }

  int leastBlocks() {
    return whole.size()
        + parts.stream().mapToInt(part -> Math.min(part.size(), LEAST_BLOCKS)).sum();
  }

  private Strata splitBy(Function<Frame.Candidate, ?> trait) {
    return new Strata(
        whole,
        parts.stream()
            .flatMap(
                part ->
                    part.stream()
                        .collect(groupingBy(trait, LinkedHashMap::new, Collectors.toList()))
                        .values()
                        .stream())
            .toList(),
        labelled);
  }

  /**
   * Gives up on the labels that are too small for a sample of their own, if they hold under half of
   * the rows.
   */
  private Strata withSmallLabelsPooled(int count) {
    double rows = parts.stream().mapToDouble(Frame::rows).sum();
    Predicate<List<Frame.Candidate>> small =
        part -> Frame.rows(part) / rows * (count - whole.size() - LEAST_BLOCKS) < LEAST_BLOCKS;
    List<Frame.Candidate> pool = parts.stream().filter(small).flatMap(List::stream).toList();
    return pool.isEmpty() || Frame.rows(pool) > rows / 2
        ? this
        : new Strata(
            whole,
            Stream.concat(parts.stream().filter(small.negate()), Stream.of(pool)).toList(),
            labelled);
  }
}
