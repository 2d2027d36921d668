package io.icebergexplorer.tools.query;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.result.RowCap;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/** The query that a call names: by its SQL or by a plan, and never by both. */
record SqlOrPlan(Optional<String> sql, Optional<String> planId) {
  static final String PLAN_ID = "From explain_query, in place of sql.";

  SqlOrPlan {
    sql = sql.filter(text -> !text.isBlank());
    planId = planId.map(String::strip).filter(text -> !text.isEmpty());
    if (sql.isPresent() == planId.isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Give either sql, or a plan_id from explain_query"
              + (sql.isPresent() ? ", not both." : "."));
    }
  }

  /** {@code request} makes the request, if there is SQL. */
  Answer run(
      Queries queries,
      Function<String, QueryRequest> request,
      Optional<Long> maxBytes,
      RowCap cap) {
    return planId.isPresent()
        ? queries.runPlan(planId.get(), maxBytes, cap)
        : queries.run(request.apply(sql.orElseThrow()), cap);
  }

  Answer runInto(Queries queries, Optional<Long> maxBytes, ResultSink sink) {
    return planId.isPresent()
        ? queries.runPlanInto(planId.get(), maxBytes, sink)
        : queries.runInto(QuerySpec.now(sql.orElseThrow()), maxBytes, sink);
  }

  /**
   * The other ways to approve a query give rows, so a tool that gives something else is called
   * again.
   */
  static <T> T forTool(String tool, Supplier<T> work) {
    try {
      return work.get();
    } catch (ExplorerException e) {
      throw e.code() == ErrorCode.CONFIRMATION_UNAVAILABLE
          ? e.code()
              .error(
                  e.getMessage()
                      + "\nOnce the query has been approved and has run, call "
                      + tool
                      + " again: its data is then cached.",
                  e)
          : e;
    }
  }
}
