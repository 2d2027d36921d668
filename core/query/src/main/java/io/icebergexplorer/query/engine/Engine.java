package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.plan.QuerySpec;
import java.util.Optional;

/**
 * Something that prices and runs SQL. It reads data only under the permits that the query's account
 * issues.
 */
public interface Engine extends AutoCloseable {
  String name();

  /** The limits that hold for the call's caller. */
  Budget budget(Call call);

  /** Checks and prices a query. */
  PricedQuery price(QuerySpec spec, QueryContext context);

  /**
   * Like {@link #price}, but for an estimate from a sample if the exact answer is above the limit.
   *
   * @param runsAtOnce whether it may read small tables already, to choose the sample by
   */
  default PricedQuery priceApproximately(
      QuerySpec spec, long seed, boolean runsAtOnce, QueryContext context) {
    throw ErrorCode.UNSUPPORTED.error(
        "Only the embedded engine gives estimates. Leave out engine, or approximate.");
  }

  /**
   * The same for a query that runs at once, whose price need be exact only if it brings a question.
   */
  default PricedQuery priceToRun(QuerySpec spec, QueryContext context) {
    return price(spec, context);
  }

  /** Makes a plan again that was priced before, perhaps by another process. */
  PricedQuery restore(Plans.Saved plan, QueryContext context);

  /** A sentence that offers this engine for a query which the embedded one has refused. */
  default Optional<String> offerAfterRefusal(Call call) {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
