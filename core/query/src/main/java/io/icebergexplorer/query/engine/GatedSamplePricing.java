package io.icebergexplorer.query.engine;

import io.icebergexplorer.query.estimate.SamplePricing;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.Quote;

/** Prices samples from the cache, and reads for that what the gate lets pass without a question. */
record GatedSamplePricing(Quoter quoter, GatedFetcher gatedFetcher) implements SamplePricing {
  @Override
  public Quote quote(QueryPlan plan) {
    return quoter.unstaged(plan);
  }

  /** A long footer takes a second request. */
  @Override
  public Quote withFooters(Quote first) {
    Quote quote = first;
    for (int round = 0; round < 2 && gatedFetcher.readFooters(quote); round++) {
      quote = quote(quote.plan());
    }
    return quote;
  }

  @Override
  public Quote withIndexes(Quote quote) {
    return gatedFetcher.readIndexes(quote.indexes()) ? quote(quote.plan()) : quote;
  }
}
