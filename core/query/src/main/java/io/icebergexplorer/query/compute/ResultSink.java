package io.icebergexplorer.query.compute;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import java.nio.file.Path;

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
}
