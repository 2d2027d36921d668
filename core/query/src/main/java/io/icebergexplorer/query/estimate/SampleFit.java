package io.icebergexplorer.query.estimate;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.price.Quote;
import java.util.Optional;

/** What came of fitting a sample to a limit. */
public sealed interface SampleFit {
  /** A sample that fits. */
  record Priced(PlannedEstimate estimate, Quote quote) implements SampleFit {}

  /** A sample of strips that is likely to fit, whose footers and indexes have not been read. */
  record Likely(PlannedEstimate estimate, Cost cost) implements SampleFit {}

  /**
   * The smallest sound sample is above the limit.
   *
   * @param bytes a limit that it would fit, if any below the exact answer's price would
   */
  record NeedsRoom(ExplorerException reason, Optional<Long> bytes) implements SampleFit {}
}
