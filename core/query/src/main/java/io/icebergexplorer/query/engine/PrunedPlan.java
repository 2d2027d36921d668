package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.compute.Compute;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.stage.Stage;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * A plan whose small join sides and subqueries have been read, and have ruled out what they can of
 * the table that an estimate samples.
 *
 * @param stages how many it took
 */
record PrunedPlan(Quote quote, int stages) {
  QueryPlan plan() {
    return quote.plan();
  }

  /** Runs up to so many stages, as long as each has a price that passes. */
  static PrunedPlan of(
      Quote whole,
      int mostStages,
      Predicate<Cost> mayRead,
      Quoter quoter,
      GatedFetcher gatedFetcher,
      Compute compute) {
    Quote current = whole;
    int stages = 0;
    for (; stages < mostStages; stages++) {
      Optional<Stage> stage = Stage.firstPruning(current);
      Optional<StagedQuote> own =
          stage
              .map(next -> quoter.of(next.plan(), false))
              .filter(staged -> mayRead.test(staged.first().ceiling()));
      if (own.isEmpty()) {
        break;
      }
      Stage.Progress progress =
          gatedFetcher.load(
              own.get(),
              () -> PlanReport.of(own.get().whole(), Optional.empty()),
              (quote, files) ->
                  compute.over(quote, files, session -> stage.orElseThrow().probe(quote, session)));
      current = quoter.unstaged(((Stage.Narrowed) progress).plan());
    }
    return new PrunedPlan(current, stages);
  }
}
