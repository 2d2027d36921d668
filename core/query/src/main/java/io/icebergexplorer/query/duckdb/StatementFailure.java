package io.icebergexplorer.query.duckdb;

import static java.util.Objects.requireNonNull;

import java.util.Optional;
import java.util.function.Supplier;

/** An error in DuckDB's own words. {@link DuckDb} gives it a code when it leaves a session. */
public final class StatementFailure extends RuntimeException {
  private static final long serialVersionUID = 1;

  public StatementFailure(String message) {
    super(message);
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /**
   * For work that is only a shortcut or a hint. If the query would fail in the same way, it does so
   * later.
   */
  public static <T> Optional<T> unlessFailed(Supplier<T> work) {
    try {
      return Optional.of(work.get());
    } catch (StatementFailure e) {
      return Optional.empty();
    }
  }
}
