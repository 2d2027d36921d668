package io.icebergexplorer.query.estimate;

import com.google.common.base.Suppliers;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.OpenPivot;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.SamplePin;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Estimates;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Words;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Draws the largest sample for a query's estimate that fits a limit. */
public final class SamplePlanner {
  /** Fewer blocks say too little about how they vary. */
  private static final int LEAST_BLOCKS = 6;

  private static final int MOST_BLOCKS = 2000;

  // Footers cost a request each, so all of them are read only if they are not many more than the
  // blocks.
  private static final int FOOTERS_PER_BLOCK = 4;

  /** Leaves room for the next draw to cost more than the one that was priced. */
  private static final double SPARE_ROOM = 1.3;

  /** What came of fitting a sample to a limit. */
  public sealed interface Fit {}

  public record Fits(PlannedEstimate estimate, Quote quote) implements Fit {}

  /**
   * The smallest sound sample is above the limit.
   *
   * @param bytes a limit that it would fit
   */
  public record NeedsRoom(ExplorerException reason, long bytes) implements Fit {}

  private final DuckDb duckDb;
  private final FileEnds ends;
  private final ZoneId zone;
  private final Call call;
  private final Function<QueryPlan, Quote> pricer;
  private final Predicate<Quote> readFooters;

  /**
   * {@code readFooters} reads those that would make a quote exact, and is false if it read none.
   */
  public SamplePlanner(
      DuckDb duckDb,
      FileEnds ends,
      ZoneId zone,
      Call call,
      Function<QueryPlan, Quote> pricer,
      Predicate<Quote> readFooters) {
    this.duckDb = duckDb;
    this.ends = ends;
    this.zone = zone;
    this.call = call;
    this.pricer = pricer;
    this.readFooters = readFooters;
  }

  /** A query that can be estimated, with the footers that are worth reading beforehand read. */
  public final class Prepared {
    private final EstimableQuery query;
    private final SamplePin.Survey survey;
    private final Supplier<Frame> frame = Suppliers.memoize(this::frame);

    private Prepared(EstimableQuery query, SamplePin.Survey survey) {
      this.query = query;
      this.survey = survey;
    }

    /** Throws {@code unsupported} if no limit would do. */
    public Fit fit(Cost room, long seed) {
      Cost others = pricer.apply(query.reading(List.of())).ceiling();
      if (!others.within(room)) {
        return needsRoom(otherTablesTooLarge(others, room), LEAST_BLOCKS, seed);
      }
      Cost free = room.minus(others);
      int count = mostBlocksWithin(free);
      while (count >= LEAST_BLOCKS) {
        Strata strata = Strata.of(frame.get(), count);
        if (strata.leastBlocks() > count) {
          return needsRoom(tooManyStrata(strata, count), strata.leastBlocks(), seed);
        }
        PlannedEstimate estimate = draw(strata, count, seed);
        Quote quote = pricer.apply(estimate.plan());
        if (quote.ceiling().within(room)) {
          quote = withFooters(quote);
        }
        if (quote.ceiling().within(room)) {
          return new Fits(estimate, quote);
        }
        Cost sample = quote.ceiling().minus(others).max(new Cost(1, 1));
        double share =
            Math.min(
                (double) free.bytes() / sample.bytes(),
                (double) free.requests() / sample.requests());
        count = Math.min(count - 1, Math.max(LEAST_BLOCKS, (int) (count * share)));
      }
      return needsRoom(
          "an interval needs at least %s blocks (files or row groups) of %s, and %s holds fewer."
              .formatted(
                  LEAST_BLOCKS, query.scan().source().name(), "the limit of " + room.inWords()),
          LEAST_BLOCKS,
          seed);
    }

    private Frame frame() {
      Predicate<PlannedFile> surveyed = surveyed(query.scan(), survey);
      return Frame.of(
          query, file -> surveyed.test(file) ? footer(file) : Optional.empty(), zone, this::labels);
    }

    /**
     * Labels only make a sample better, so a key that fails on some block's bounds goes without.
     */
    private List<String> labels(String sql) {
      return duckDb.plan(
          call.caller(),
          call.cancellation(),
          session -> {
            try {
              ShadowedFunctions.define(
                  session, query.plan().spec().clock(), query.plan().executable());
              return session.texts(sql);
            } catch (StatementFailure e) {
              return List.of();
            }
          });
    }

    private Optional<Footer> footer(PlannedFile file) {
      return ends.footer(RemoteFile.of(query.scan().source().table(), file.file()));
    }

    private int mostBlocksWithin(Cost room) {
      int fits = 0;
      int tooMany = Math.min(frame.get().candidates().size(), MOST_BLOCKS) + 1;
      while (tooMany - fits > 1) {
        int middle = (fits + tooMany) / 2;
        if (frame.get().bytesOf(middle) <= room.bytes()) {
          fits = middle;
        } else {
          tooMany = middle;
        }
      }
      return fits;
    }

    private PlannedEstimate draw(Strata strata, int count, long seed) {
      Sample sample = Sample.draw(strata, count, seed);
      return new PlannedEstimate(
          query,
          frame.get(),
          sample,
          new SamplePin(seed, query.scanIndex(), survey, count, sample.fingerprint()),
          this::footer);
    }

    private NeedsRoom needsRoom(String reason, int atLeast, long seed) {
      Strata strata = Strata.of(frame.get(), atLeast);
      int count = Math.max(atLeast, strata.leastBlocks());
      int blocks = frame.get().candidates().size();
      if (blocks <= LEAST_BLOCKS) {
        throw Expressions.noEstimate(
            "the rows of %s that can match lie in only %s (files or row groups), too few to sample. Select fewer columns or rows."
                .formatted(query.scan().source().name(), Words.count(blocks, "block")));
      }
      long bytes =
          (long)
              (SPARE_ROOM
                  * Math.max(
                      frame.get().bytesOf(count),
                      (double) pricer.apply(draw(strata, count, seed).plan()).ceiling().bytes()));
      boolean saves = count <= MOST_BLOCKS && bytes < pricer.apply(query.plan()).ceiling().bytes();
      return new NeedsRoom(
          Expressions.noEstimate(
              reason + (saves ? " An estimate needs a max_bytes of about " + bytes + "." : "")),
          saves ? bytes : Long.MAX_VALUE);
    }

    private String otherTablesTooLarge(Cost others, Cost room) {
      return "only one side of a join can be sampled, and reading all but %s whole takes %s, above the limit of %s. Filter the other tables; for a share of one table, divide by sum(...) OVER ()."
          .formatted(query.scan().source().name(), others.inWords(), room.inWords());
    }

    private String tooManyStrata(Strata strata, int count) {
      return strata.whole().size() > count / 2
          ? "the manifests of "
              + query.scan().source().name()
              + " have no believable row counts to scale a sample by."
          : "its rows lie apart in %s, and the limit holds only %s of the %s that it takes to sample each. Group by something coarser, such as the month, or filter."
              .formatted(
                  Words.count(strata.parts().size(), "group"),
                  Words.number(count),
                  Words.count(strata.leastBlocks(), "block"));
    }
  }

  /**
   * Takes the query apart around its costliest scan. Throws {@code unsupported} if it cannot be
   * estimated.
   */
  public Prepared prepare(QueryPlan plan, Cost room) {
    if (OpenPivot.in(plan.spec().sql()).isPresent()) {
      throw Expressions.noEstimate("a sample may miss some of a PIVOT's columns. Use GROUP BY.");
    }
    List<Long> bytes =
        plan.scans().stream()
            .map(scan -> pricer.apply(plan.withScans(List.of(scan))).ceiling().bytes())
            .toList();
    long most = Collections.max(bytes);
    EstimableQuery query = takeApart(plan, bytes.indexOf(most));
    List<PlannedFile> files = query.scan().files();
    double blocksInRoom =
        files.stream().mapToInt(file -> Estimates.rowGroups(file.file())).sum()
            * (double) room.bytes()
            / Math.max(1, most);
    boolean fewFiles = files.size() <= FOOTERS_PER_BLOCK * Math.max(blocksInRoom, LEAST_BLOCKS);
    return new Prepared(
        query,
        Stream.of(SamplePin.Survey.values())
            .skip(fewFiles ? 0 : 1)
            .filter(
                survey ->
                    withFooters(
                            pricer.apply(
                                plan.withScans(
                                    List.of(
                                        query
                                            .scan()
                                            .only(
                                                files.stream()
                                                    .filter(surveyed(query.scan(), survey))
                                                    .toList(),
                                                ReadScope.ALL)))))
                        .footers()
                        .isEmpty())
            .findFirst()
            .orElseThrow());
  }

  /** Empty if the cache has lost footers that the sample was chosen by. */
  public Optional<PlannedEstimate> restore(QueryPlan plan, SamplePin pin) {
    Prepared prepared = new Prepared(takeApart(plan, pin.scan()), pin.survey());
    return Optional.of(
            prepared.draw(Strata.of(prepared.frame.get(), pin.blocks()), pin.blocks(), pin.seed()))
        .filter(estimate -> estimate.pin().equals(pin));
  }

  private EstimableQuery takeApart(QueryPlan plan, int scan) {
    try {
      return duckDb.plan(
          call.caller(),
          call.cancellation(),
          session -> EstimableQuery.of(plan, scan, session, zone));
    } catch (ExplorerException e) {
      throw e.code() == ErrorCode.INVALID_SQL
          ? Expressions.noEstimate(
              "its groups cannot be told apart from its aggregates. Compute the keys in a subquery, and group by their names.")
          : e;
    }
  }

  /** A long footer takes a second request. */
  private Quote withFooters(Quote first) {
    Quote quote = first;
    for (int round = 0; round < 2 && readFooters.test(quote); round++) {
      quote = pricer.apply(quote.plan());
    }
    return quote;
  }

  private static Predicate<PlannedFile> surveyed(Scan scan, SamplePin.Survey survey) {
    boolean prunes = scan.filter().canPrune();
    return switch (survey) {
      case ALL_FILES -> file -> true;
      case UNCLEAR_FILES ->
          file ->
              file.file().splitOffsets() == null
                  || (prunes && !file.matchesWhole() && Estimates.rowGroups(file.file()) > 1);
      case NO_FILES -> file -> false;
    };
  }
}
