package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.result.RowCap;
import java.util.List;
import java.util.Optional;

/** A query that has a price, and has read no rows yet. */
public interface PricedQuery {
  /** All that is needed to make the same plan again. */
  QuerySpec spec();

  Price price();

  /** Present if the price covers only a first stage. */
  Optional<Cost> worstCase();

  PlanReport report();

  /** Present if the answer will be an estimate. */
  default Optional<PlannedEstimate> estimate() {
    return Optional.empty();
  }

  /** Cheaper queries, each with its own price. */
  List<Alternative> alternatives();

  /** Runs the query. Each read first gets a permit from the query's account. */
  Outcome run(RowCap cap, boolean profile);

  /** The same, with the rows going to a sink. Only the embedded engine can. */
  default Outcome runInto(ResultSink sink) {
    throw ErrorCode.UNSUPPORTED.error(
        "This plan is for a remote engine, whose rows cannot be streamed here. Pass the SQL in place of the plan_id.");
  }
}
