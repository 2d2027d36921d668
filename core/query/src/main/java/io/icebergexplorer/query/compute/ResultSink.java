package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import java.nio.file.Path;
import java.util.stream.IntStream;

/** What becomes of a query's rows. */
public interface ResultSink {
  /**
   * Runs the plan's SQL in a session that has its tables. It is called again if a file had to be
   * decoded elsewhere.
   *
   * @param folder where the session may write; it is emptied after the run
   * @return the rows that are to be shown
   */
  ResultTable take(Session session, QueryPlan plan, Path folder);

  /** Reads as many rows as fit under the cap. */
  static ResultSink under(RowCap cap) {
    return (session, plan, folder) ->
        ResultReader.read(session, plan.executable(), plan.columns(), cap);
  }

  /**
   * Rows with a plan's columns as the table {@code result(c0, c1, …)}, since their own labels may
   * repeat.
   */
  static String numbered(String rows, QueryPlan plan) {
    return IntStream.range(0, plan.columns().size())
        .mapToObj(i -> "c" + i)
        .collect(joining(", ", rows + " AS result(", ")"));
  }
}
