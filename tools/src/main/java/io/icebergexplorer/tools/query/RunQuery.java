package io.icebergexplorer.tools.query;

import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.Optional;
import java.util.function.UnaryOperator;

final class RunQuery implements Tool<RunQuery.Input, QueryResult> {
  record Input(
      @Description(QueryTools.SQL) Optional<String> sql,
      @Description(SqlOrPlan.PLAN_ID) Optional<String> planId,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes,
      @Description(QueryTools.ENGINE) Optional<String> engine,
      @Description(QueryTools.APPROXIMATE) Optional<Boolean> approximate,
      @Description("The most rows to return. Default: all of a small result, else the first 100.")
          Optional<Integer> maxRows,
      @Description("A next_cursor, in place of sql: more rows, without running the query again.")
          Optional<String> cursor) {}

  @Override
  public ToolSpec<Input, QueryResult> spec() {
    return ToolSpec.of(
        "run_query",
        "Prices a SELECT and runs it. The server asks the user before a costly one and refuses a reckless one. Name few columns and filter on partition columns; count, min and max are often free.",
        Input.class,
        QueryResult.class);
  }

  @Override
  public QueryResult call(Input input, Visit visit) {
    Pager pager = new Pager(visit, input.maxRows(), UnaryOperator.identity());
    Optional<String> request = input.sql().or(input::planId).map(String::strip);
    if (input.cursor().isPresent()) {
      return QueryResult.of(pager.next(input.cursor().get(), request));
    }
    SqlOrPlan query = new SqlOrPlan(input.sql(), input.planId());
    Queries queries = visit.queries();
    query
        .planId()
        .ifPresent(plan -> input.engine().ifPresent(name -> queries.checkEngine(plan, name)));
    RowCap cap =
        pager.cap(
            query.planId().map(queries::engineOf).or(input::engine).orElse(EmbeddedEngine.NAME));
    Answer answer =
        query.run(
            queries,
            sql ->
                new QueryRequest(sql, input.maxBytes(), input.engine())
                    .approximate(input.approximate().orElse(false)),
            input.maxBytes(),
            cap);
    return QueryResult.of(pager.first(answer, request.orElseThrow()));
  }
}
