package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Rates;
import io.icebergexplorer.query.compute.Compute;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.report.UnmatchedText;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.query.stage.Stage;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.stream.Stream;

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
  public List<Warning> warningsOn(ResultTable result) {
    return Stream.concat(
            report().warnings().stream(), UnmatchedText.in(staged.whole().plan(), result).stream())
        .toList();
  }

  @Override
  public List<Alternative> alternatives() {
    return cheaper.to(staged.whole());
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
    StagedQuote next = staged;
    while (next.stage().isPresent()) {
      Stage stage = next.stage().get();
      Stage.Progress progress =
          gatedFetcher.load(
              next,
              report,
              (quote, files) -> compute.over(quote, files, session -> stage.probe(quote, session)));
      quoter.endFirstStage();
      next =
          progress
              .next()
              .map(later -> quoter.of(progress.plan(), later))
              .orElseGet(() -> quoter.of(progress.plan(), progress.mayStageAgain()));
    }
    Outcome.Tier tier =
        staged.whole().plan().readsRows() ? Outcome.Tier.SCAN : Outcome.Tier.METADATA;
    return gatedFetcher.load(
        next,
        report,
        (quote, files) -> {
          Compute.Computed computed = compute.run(quote, files, sink, profile);
          return new Outcome(
              computed.table(),
              tier,
              quote.scans().stream().mapToLong(ScanRead::rows).sum(),
              computed.operators());
        });
  }
}
