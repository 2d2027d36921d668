package io.icebergexplorer.query.estimate;

import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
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
import io.icebergexplorer.query.plan.SamplePin;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Estimates;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.scan.PlannedFile;
import java.math.RoundingMode;
import java.time.ZoneId;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Takes a query apart for an estimate, and lists the blocks of the table that it samples. */
public record SamplePlanner(
    DuckDb duckDb, FileEnds ends, ZoneId zone, Call call, SamplePricing pricing) {
  // Footers cost a request each, so all of them are read only if they are not many more than the
  // blocks.
  private static final int FOOTERS_PER_BLOCK = 4;

  /**
   * So many of a table's files show what its sample would cost. Listing all would slow each
   * refusal.
   */
  private static final int MOST_FILES_OF_OFFER = 2000;

  /**
   * Reads the footers that are worth knowing before a draw. Throws {@code unsupported} if the query
   * cannot be estimated.
   *
   * @param stages how many have narrowed the plan
   */
  public SampleFitter forRun(Quote whole, int stages, Cost room) {
    return new SampleFitter(
        population(whole, stages, room, Integer.MAX_VALUE, pricing::withFooters), pricing, false);
  }

  /** The same from the footers that are cached, for an estimate that may never be asked for. */
  public SampleFitter forOffer(Quote whole, Cost room) {
    return new SampleFitter(
        population(whole, 0, room, MOST_FILES_OF_OFFER, quote -> quote), pricing, true);
  }

  /** Empty if the cache has lost footers that the sample was chosen by. */
  public Optional<PlannedEstimate> restore(QueryPlan plan, SamplePin pin) {
    EstimableQuery query = takeApart(plan, pin.scan());
    return Optional.of(
            population(query, query.scan().files(), pin.stages(), pin.survey())
                .draw(pin.stripRows(), pin.blocks(), pin.seed()))
        .filter(estimate -> estimate.pin().equals(pin));
  }

  /** The costliest scan is the one that is sampled. */
  private Population population(
      Quote whole, int stages, Cost room, int mostFiles, UnaryOperator<Quote> withFooters) {
    QueryPlan plan = whole.plan();
    if (OpenPivot.in(plan.spec().sql()).isPresent()) {
      throw Expressions.noEstimate(
          "a sample may miss some of a PIVOT's columns. Write it with GROUP BY on both columns.");
    }
    List<Long> bytes =
        plan.scans().stream()
            .map(
                scan ->
                    plan.scans().size() == 1 ? whole : pricing.quote(plan.withScans(List.of(scan))))
            .map(quote -> quote.ceiling().bytes())
            .toList();
    long most = Collections.max(bytes);
    EstimableQuery query = takeApart(plan, bytes.indexOf(most));
    List<PlannedFile> files = query.scan().files();
    double blocksInRoom =
        files.stream().mapToInt(file -> Estimates.rowGroups(file.file())).sum()
            * (double) room.bytes()
            / Math.max(1, most);
    boolean fewFiles =
        files.size() <= FOOTERS_PER_BLOCK * Math.max(blocksInRoom, SampleFitter.LEAST_BLOCKS);
    int step = Math.max(1, IntMath.divide(files.size(), mostFiles, RoundingMode.CEILING));
    List<PlannedFile> listed =
        Lists.partition(files, step).stream().map(run -> run.get(0)).toList();
    return population(
        query,
        listed,
        stages,
        Stream.of(SamplePin.Survey.values())
            .skip(fewFiles ? 0 : 1)
            .filter(
                survey ->
                    withFooters
                        .apply(
                            pricing.quote(
                                query.readingOnly(
                                    listed.stream()
                                        .filter(surveyed(query.scan(), survey))
                                        .toList())))
                        .footers()
                        .isEmpty())
            .findFirst()
            .orElseThrow());
  }

  private Population population(
      EstimableQuery query, List<PlannedFile> listed, int stages, SamplePin.Survey survey) {
    Function<PlannedFile, Optional<Footer>> footers =
        file -> ends.footer(RemoteFile.of(query.scan().source().table(), file.file()));
    Predicate<PlannedFile> surveyed = surveyed(query.scan(), survey);
    Frame frame =
        Frame.of(
            query,
            listed,
            file -> surveyed.test(file) ? footers.apply(file) : Optional.empty(),
            zone,
            sql -> labels(query.plan(), sql));
    return new Population(query, stages, survey, frame, footers);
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

  /** Labels only make a sample better, so a key that fails on some block's bounds goes without. */
  private List<String> labels(QueryPlan plan, String sql) {
    return duckDb.plan(
        call.caller(),
        call.cancellation(),
        session ->
            StatementFailure.unlessFailed(
                    () -> {
                      ShadowedFunctions.define(session, plan.spec().clock(), plan.executable());
                      return session.texts(sql);
                    })
                .orElse(List.of()));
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
