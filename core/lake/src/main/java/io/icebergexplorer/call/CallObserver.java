package io.icebergexplorer.call;

import java.time.Instant;
import java.util.Optional;

/** Is told what a call does, from any thread. It never sees SQL or values. */
public interface CallObserver {
  CallObserver NONE = new CallObserver() {};

  /**
   * A query, or other work that passes the gate, which has ended.
   *
   * @param verdict the gate's strictest; empty if the query failed before it had a price
   * @param outcome as the ledger has it
   * @param fetched from data and delete files, with footers and retries
   */
  record Query(
      Instant start, String engine, Optional<String> verdict, String outcome, Cost fetched) {}

  default void queryEnded(Query query) {}

  /** All the manifests and other metadata files that the call read. */
  default void metadataRead(Cost fetched) {}
}
