package io.icebergexplorer.query.estimate;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws the largest sample for one query that fits a limit. */
public final class SampleFitter {
  /** Fewer blocks say too little about how they vary. */
  static final int LEAST_BLOCKS = 6;

  /** With fewer row groups, strips are worth the round trips for their page indexes. */
  private static final int AMPLE_BLOCKS = 30;

  private static final int MOST_BLOCKS = 2000;

  /** Leaves room for the next draw to cost more than the one that was priced. */
  private static final double SPARE_ROOM = 1.3;

  /**
   * Each draw of strips reads footers and indexes of its own, so it aims low and is seldom
   * repeated.
   */
  private static final double SHARE_FOR_STRIPS = 0.85;

  private static final int MOST_DRAWS_OF_STRIPS = 3;

  private final Population population;
  private final SamplePricing pricing;
  private final boolean isOffer;

  /** For an offer it reads one footer at most. */
  SampleFitter(Population population, SamplePricing pricing, boolean isOffer) {
    this.population = population;
    this.pricing = pricing;
    this.isOffer = isOffer;
  }

  /**
   * Throws {@code unsupported} if no limit would do.
   *
   * @param room shrinks when footers are read near the end of the day's allowance
   */
  public SampleFit fit(Supplier<Cost> room, long seed) {
    Cost others = pricing.quote(population.query().reading(new Sample(List.of(), false))).ceiling();
    if (!others.within(room.get())) {
      return needsRoom(
          otherTablesTooLarge(others, room.get()), LEAST_BLOCKS, strips(List.of()), others, seed);
    }
    Frame frame = population.frame();
    long free = room.get().minus(others).bytes();
    int count = frame.mostBlocks(MOST_BLOCKS, blocks -> frame.bytesOf(blocks) <= free);
    Optional<SampleFit.Priced> rowGroups = fitRowGroups(count, room, others, seed);
    if (rowGroups.isPresent() && count >= AMPLE_BLOCKS) {
      return rowGroups.get();
    }
    Optional<Strips> strips =
        strips(rowGroups.map(fit -> fit.estimate().sampledFiles()).orElse(List.of()));
    int least = rowGroups.isPresent() ? 2 * count : LEAST_BLOCKS;
    return strips
        .flatMap(sizes -> fitStrips(sizes, least, room, others, seed))
        .or(() -> rowGroups)
        .orElseGet(() -> tooFewBlocks(count, room.get(), strips, others, seed));
  }

  private Optional<SampleFit.Priced> fitRowGroups(
      int most, Supplier<Cost> room, Cost others, long seed) {
    int count = most;
    while (count >= LEAST_BLOCKS && Strata.of(population.frame(), count).leastBlocks() <= count) {
      PlannedEstimate estimate = population.draw(Optional.empty(), count, seed);
      Quote quote = pricing.quote(estimate.plan());
      if (!isOffer && quote.ceiling().within(room.get())) {
        quote = pricing.withFooters(quote);
      }
      Cost left = room.get();
      if (quote.ceiling().within(left)) {
        return Optional.of(new SampleFit.Priced(estimate, quote));
      }
      double share = fittingShare(quote.ceiling().minus(others), left.minus(others));
      count = Math.min(count - 1, Math.max(LEAST_BLOCKS, (int) (count * share)));
    }
    return Optional.empty();
  }

  private Optional<SampleFit> fitStrips(
      Strips sizes, int least, Supplier<Cost> room, Cost others, long seed) {
    Cost target = room.get().minus(others).times(SHARE_FOR_STRIPS);
    for (int draws = 0; draws < MOST_DRAWS_OF_STRIPS; draws++) {
      Strips.Size size = sizes.within(target);
      if (size.count() < least
          || Strata.of(population.frame().inZones(size.stripRows()), size.count()).leastBlocks()
              > size.count()) {
        break;
      }
      PlannedEstimate estimate = population.draw(Optional.of(size.stripRows()), size.count(), seed);
      if (isOffer) {
        return Optional.of(new SampleFit.Likely(estimate, size.likely().plus(others)));
      }
      Quote quote = pricing.withIndexes(pricing.withFooters(pricing.quote(estimate.plan())));
      if (quote.ceiling().within(room.get())) {
        return Optional.of(new SampleFit.Priced(estimate, quote));
      }
      target =
          size.likely()
              .times(
                  SHARE_FOR_STRIPS
                      * fittingShare(quote.ceiling().minus(others), room.get().minus(others)));
    }
    return Optional.empty();
  }

  private static double fittingShare(Cost sample, Cost room) {
    return Math.min(
        (double) room.bytes() / Math.max(1, sample.bytes()),
        (double) room.requests() / Math.max(1, sample.requests()));
  }

  private Optional<Strips> strips(List<PlannedFile> opened) {
    return Strips.of(population.query().scan(), population.frame(), opened, this::readFooter);
  }

  private Optional<Footer> readFooter(PlannedFile file) {
    pricing.withFooters(pricing.quote(population.query().readingOnly(List.of(file))));
    return population.footer(file);
  }

  /** {@code count} is how many row groups the limit's bytes hold on average. */
  private SampleFit.NeedsRoom tooFewBlocks(
      int count, Cost room, Optional<Strips> strips, Cost others, long seed) {
    int held = (int) Math.min(count, room.requests());
    Strata strata = Strata.of(population.frame(), Math.max(held, LEAST_BLOCKS));
    return strata.leastBlocks() > LEAST_BLOCKS && held >= LEAST_BLOCKS
        ? needsRoom(tooManyStrata(strata), strata.leastBlocks(), strips, others, seed)
        : needsRoom(
            "an interval needs at least %s blocks of %s, and the limit of %s holds fewer."
                .formatted(LEAST_BLOCKS, table(), room.inWords()),
            LEAST_BLOCKS,
            strips,
            others,
            seed);
  }

  private SampleFit.NeedsRoom needsRoom(
      String reason, int atLeast, Optional<Strips> strips, Cost others, long seed) {
    Frame frame = population.frame();
    int count = Math.max(atLeast, Strata.of(frame, atLeast).leastBlocks());
    // Twice what they are likely to cost, since pages that do not start with a strip cost more.
    Optional<Long> forStrips =
        strips
            .flatMap(sizes -> sizes.leastCost(count))
            .map(cost -> others.bytes() + 2 * cost.bytes());
    int blocks = frame.candidates().size();
    if (forStrips.isEmpty() && blocks <= LEAST_BLOCKS) {
      throw Expressions.noEstimate(
          "the rows of %s that can match lie in only %s (files or row groups), too few to sample. Select fewer columns or rows."
              .formatted(table(), Words.count(blocks, "block")));
    }
    Optional<Long> bytes =
        Stream.concat(forStrips.stream(), bytesOfRowGroups(count, seed).stream())
            .min(Long::compare)
            .filter(needed -> needed < pricing.quote(population.query().plan()).ceiling().bytes());
    return new SampleFit.NeedsRoom(
        Expressions.noEstimate(
            reason
                + bytes.map(" An estimate needs a max_bytes of about %s."::formatted).orElse("")),
        bytes);
  }

  private Optional<Long> bytesOfRowGroups(int count, long seed) {
    if (count > MOST_BLOCKS) {
      return Optional.empty();
    }
    double drawn =
        (double)
            pricing.quote(population.draw(Optional.empty(), count, seed).plan()).ceiling().bytes();
    return Optional.of((long) (SPARE_ROOM * Math.max(population.frame().bytesOf(count), drawn)));
  }

  private String otherTablesTooLarge(Cost others, Cost room) {
    return "only one side of a join can be sampled, and reading all but %s whole takes %s, above the limit of %s. Filter the other tables; for a share of one table, divide by sum(...) OVER ()."
        .formatted(table(), others.inWords(), room.inWords());
  }

  private String tooManyStrata(Strata strata) {
    return strata.whole().size() > strata.leastBlocks() / 2
        ? "the manifests of " + table() + " have no believable row counts to scale a sample by."
        : "its rows lie apart in %s, and the limit does not hold the %s that it takes to sample each. Group by something coarser, such as the month, or filter."
            .formatted(
                Words.count(strata.parts().size(), "group"),
                Words.count(strata.leastBlocks(), "block"));
  }

  private String table() {
    return population.query().scan().source().name();
  }
}
