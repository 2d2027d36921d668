package io.icebergexplorer.tools.health;

import io.icebergexplorer.text.SqlToken;
import java.util.List;

/** Turns PyIceberg's row filter spellings into SQL. DuckDB reads {@code ==} as it is. */
public final class RowFilters {
  private RowFilters() {}

  /** NaN equals itself in DuckDB, and PyIceberg counts a null as not NaN. */
  public static String asSql(String filter) {
    List<SqlToken> tokens = SqlToken.split(filter, SqlToken.Dialect.DUCKDB);
    StringBuilder sql = new StringBuilder(filter);
    // From the end, so that a replacement moves none of the tokens still to come.
    for (int i = tokens.size() - 1; i > 0; i--) {
      boolean negated = i > 1 && tokens.get(i - 1).is("NOT");
      SqlToken first = tokens.get(negated ? i - 2 : i - 1);
      if (first.is("IS") && tokens.get(i).is("NAN")) {
        sql.replace(
            first.start(),
            tokens.get(i).end(),
            negated ? "IS DISTINCT FROM 'NaN'" : "IS NOT DISTINCT FROM 'NaN'");
      }
    }
    return sql.toString();
  }
}
