package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Call;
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

  /** Makes a plan again that was priced before, perhaps by another process. */
  PricedQuery restore(Plans.Saved plan, QueryContext context);

  /** A sentence that offers this engine for a query which the embedded one has refused. */
  default Optional<String> offerAfterRefusal(Call call) {
    return Optional.empty();
  }

  @Override
  default void close() {}
}
