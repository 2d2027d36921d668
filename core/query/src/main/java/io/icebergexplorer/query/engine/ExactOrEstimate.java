package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.estimate.SampleFit;
import io.icebergexplorer.query.estimate.SampleFitter;
import io.icebergexplorer.query.estimate.SamplePlanner;
import io.icebergexplorer.query.gate.QueryAccount;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.Quote;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Prices the exact answer if it fits the call's limit, and else an estimate that does.
 *
 * @param exact prices a plan as it is
 * @param pruning runs the plan's first stages whose price passes a test
 * @param reading gives the query that fetches a quote
 */
record ExactOrEstimate(
    QueryContext context,
    Quoter quoter,
    SamplePlanner samples,
    Function<QueryPlan, PricedQuery> exact,
    BiFunction<Quote, Predicate<Cost>, PrunedPlan> pruning,
    Function<StagedQuote, PricedQuery> reading) {

  /** Unless the query {@code runsAtOnce}, only what is cached can prune its sample. */
  PricedQuery price(QueryPlan plan, long seed, boolean runsAtOnce) {
    Quote whole = quoter.unstaged(plan);
    if (fits(whole)) {
      return exact.apply(plan);
    }
    context.account().concerns(plan.tables());
    PrunedPlan pruned =
        pruning.apply(
            whole, price -> price.equals(Cost.ZERO) || (runsAtOnce && takesNoQuestion(price)));
    // The exact answer finds those stages cached, and so keeps to the pruned plan's price.
    if (pruned.stages() > 0 && fits(pruned.quote())) {
      return exact.apply(plan);
    }
    try {
      Cost spent = context.account().spent();
      SampleFitter fitter = samples.forRun(pruned.quote(), pruned.stages(), room());
      // Footers that were read meanwhile may have lowered the price.
      if (!context.account().spent().equals(spent) && fits(quoter.unstaged(pruned.plan()))) {
        return exact.apply(plan);
      }
      SampleFit fit = fitter.fit(this::room, seed);
      if (fit instanceof SampleFit.Priced priced) {
        return new EstimatedQuery(
            reading.apply(StagedQuote.unstaged(priced.quote())), priced.estimate());
      }
      throw ((SampleFit.NeedsRoom) fit).reason();
    } catch (ExplorerException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      // A first stage that fits may be all that the exact answer needs.
      PricedQuery query = exact.apply(pruned.plan());
      if (query.price().cost().within(room())) {
        return pruned.stages() == 0 ? query : exact.apply(plan);
      }
      throw e.code()
          .error(
              e.getMessage()
                  + " Without approximate, the exact answer would fetch "
                  + query.price().inWords()
                  + ".");
    }
  }

  private boolean fits(Quote quote) {
    Cost price = quote.ceiling();
    // A free answer must not need the ledger.
    return price.equals(Cost.ZERO) || price.within(room());
  }

  private boolean takesNoQuestion(Cost price) {
    return context.account().rooms().stream().limit(1).anyMatch(price::within);
  }

  private Cost room() {
    QueryAccount account = context.account();
    return account
        .budget()
        .sampleRoom(account.today())
        .minus(account.read())
        .max(Cost.ZERO)
        .min(new Cost(context.call().limits().cacheBytes(), Long.MAX_VALUE));
  }
}
