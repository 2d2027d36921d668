package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.estimate.SamplePlanner;
import io.icebergexplorer.query.plan.OpenPivot;
import io.icebergexplorer.query.plan.QueryPlan;
import java.util.function.Function;

/**
 * Prices the exact answer if it fits the call's limit, and else an estimate that does.
 *
 * @param exact prices a plan as it is
 * @param reading gives the query that fetches a quote
 */
record ExactOrEstimate(
    QueryContext context,
    Quoter quoter,
    SamplePlanner samples,
    Function<QueryPlan, PricedQuery> exact,
    Function<StagedQuote, PricedQuery> reading) {

  PricedQuery price(QueryPlan plan, long seed) {
    if (fits(plan)) {
      return exact.apply(plan);
    }
    try {
      if (OpenPivot.in(plan.spec().sql()).isPresent()) {
        throw ErrorCode.UNSUPPORTED.error(
            "A PIVOT cannot be estimated. Write it with GROUP BY on both columns.");
      }
      SamplePlanner.Prepared prepared = samples.prepare(plan, room());
      // The footers that were read meanwhile may have lowered the price.
      if (fits(plan)) {
        return exact.apply(plan);
      }
      SamplePlanner.Fit fit = prepared.fit(room(), seed);
      if (fit instanceof SamplePlanner.Fits fits) {
        return new EstimatedQuery(
            reading.apply(StagedQuote.unstaged(fits.quote())), fits.estimate());
      }
      throw ((SamplePlanner.NeedsRoom) fit).reason();
    } catch (ExplorerException e) {
      if (e.code() != ErrorCode.UNSUPPORTED) {
        throw e;
      }
      // A first stage that fits may be all that the exact answer needs.
      PricedQuery query = exact.apply(plan);
      if (query.price().cost().within(room())) {
        return query;
      }
      throw e.code()
          .error(
              e.getMessage()
                  + " Without approximate, the exact answer would fetch "
                  + query.price().inWords()
                  + ".");
    }
  }

  private boolean fits(QueryPlan plan) {
    Cost price = quoter.unstaged(plan).ceiling();
    // A free answer must not need the ledger.
    return price.equals(Cost.ZERO) || price.within(room());
  }

  private Cost room() {
    return context
        .account()
        .budget()
        .sampleRoom(context.account().today())
        .min(new Cost(context.call().limits().cacheBytes(), Long.MAX_VALUE));
  }
}
