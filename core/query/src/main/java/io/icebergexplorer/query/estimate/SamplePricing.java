package io.icebergexplorer.query.estimate;

import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.Quote;

/** How a sample gets its price. */
public interface SamplePricing {
  Quote quote(QueryPlan plan);

  /** Quotes it again after reading the footers that make it exact, if that takes no question. */
  Quote withFooters(Quote quote);

  /** The same for the page indexes that make it cheaper. */
  Quote withIndexes(Quote quote);
}
