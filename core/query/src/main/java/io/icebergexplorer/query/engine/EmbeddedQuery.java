package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Rates;
import io.icebergexplorer.query.compute.Compute;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.report.UnmatchedText;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.query.stage.Stage;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.Supplier;

/**
 * A plan of the embedded engine.
 *
 * @param promised an exact price that was given earlier, and that this run must keep
 */
record EmbeddedQuery(
    StagedQuote staged,
    Optional<Cost> promised,
    Quoter quoter,
    GatedFetcher gatedFetcher,
    Compute compute,
    Alternatives cheaper,
    Rates rates)
    implements PricedQuery {
  /** Each stage narrows the plan, but a cache that keeps losing bloom filters would repeat one. */
  static final int MOST_STAGES = 40;

  /** How a stage ends. */
  private sealed interface Step {}

  private record Done(Outcome outcome) implements Step {}

  private record GoOn(Stage.Narrowed progress) implements Step {}

  @Override
  public QuerySpec spec() {
    return staged.whole().plan().spec();
  }

  @Override
  public Price price() {
    return Price.of(staged.first().ceiling(), staged.first().estimate(), rates);
  }

  @Override
  public Optional<Cost> worstCase() {
    return staged.stage().map(stage -> staged.most());
  }

  @Override
  public PlanReport report() {
    return PlanReport.of(staged.whole(), staged.stage().map(Stage::inWords));
  }

  @Override
  public List<Alternative> alternatives() {
    return cheaper.to(staged);
  }

  @Override
  public Outcome run(RowCap cap, boolean profile) {
    return run(ResultSink.under(cap), profile);
  }

  @Override
  public Outcome runInto(ResultSink sink) {
    return run(sink, false);
  }

  private Outcome run(ResultSink sink, boolean profile) {
    if (promised.filter(price -> !staged.first().ceiling().within(price)).isPresent()) {
      throw GatedFetcher.lost();
    }
    Supplier<PlanReport> report = this::report;
    worstCase().ifPresent(quoter::promiseUnlessGiven);
    Outcome.Tier tier =
        staged.whole().plan().readsRows() ? Outcome.Tier.SCAN : Outcome.Tier.METADATA;
    BiFunction<Quote, LocalFiles, Outcome> answer =
        (quote, files) -> {
          Compute.Computed computed = compute.run(quote, files, sink, profile);
          return new Outcome(
              computed.table(),
              tier,
              quote.scans().stream().mapToLong(ScanRead::rows).sum(),
              computed.operators(),
              Optional.empty(),
              UnmatchedText.in(staged.whole().plan(), computed.table()).stream()
                  .flatMap(text -> text.warning(nearest(text, quote, files)).stream())
                  .distinct()
                  .toList());
        };
    StagedQuote next = staged;
    for (int stages = 1; next.stage().isPresent(); stages++) {
      Stage stage = next.stage().get();
      Step step =
          gatedFetcher.load(
              next,
              report,
              (quote, files) ->
                  compute.over(quote, files, session -> stage.probe(quote, session))
                          instanceof Stage.Narrowed narrowed
                      ? new GoOn(narrowed)
                      : new Done(answer.apply(quote, files)));
      if (step instanceof Done done) {
        return done.outcome();
      }
      quoter.endFirstStage();
      Stage.Narrowed progress = ((GoOn) step).progress();
      next =
          stages < MOST_STAGES
              ? quoter.after(next.whole().plan(), progress)
              : quoter.of(progress.plan(), false);
    }
    return gatedFetcher.load(next, report, answer);
  }

  /**
   * A hint is not worth failing an answer for, as when the stage that gave it fetched no such
   * column.
   */
  private List<String> nearest(UnmatchedText text, Quote quote, LocalFiles files) {
    return compute.over(
        quote,
        files,
        session -> StatementFailure.unlessFailed(() -> text.nearest(session)).orElse(List.of()));
  }
}
