package io.icebergexplorer.query;

import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;

/**
 * SQL, and how it is to run.
 *
 * @param maxBytes lowers the limits for this query
 * @param engine the embedded one unless named
 * @param sampleSeed present if an estimate may take the place of an answer that costs too much
 */
public record QueryRequest(
    String sql, Optional<Long> maxBytes, Optional<String> engine, Optional<Long> sampleSeed) {

  public QueryRequest(String sql, Optional<Long> maxBytes, Optional<String> engine) {
    this(sql, maxBytes, engine, Optional.empty());
  }

  public static QueryRequest of(String sql) {
    return new QueryRequest(sql, Optional.empty(), Optional.empty());
  }

  /** Allows an estimate, from a sample that is drawn afresh for each request. */
  public QueryRequest approximate(boolean allowed) {
    return allowed
        ? new QueryRequest(
            sql, maxBytes, engine, Optional.of(ThreadLocalRandom.current().nextLong()))
        : this;
  }
}
