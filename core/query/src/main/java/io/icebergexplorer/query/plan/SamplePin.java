package io.icebergexplorer.query.plan;

import java.util.Optional;

/**
 * All that it takes to draw an estimate's sample again from the same snapshots.
 *
 * @param stages how many have narrowed the plan beforehand
 * @param scan the place in the plan of the scan that is sampled
 * @param stripRows present if large row groups were cut into strips
 * @param blocks how many were asked for
 * @param fingerprint of the blocks that were drawn
 */
public record SamplePin(
    long seed,
    int stages,
    int scan,
    Survey survey,
    Optional<Long> stripRows,
    int blocks,
    int fingerprint) {
  /** The files whose footers helped to choose the sample. */
  public enum Survey {
    ALL_FILES,
    /** Those whose row groups the filter may rule out, or the manifests do not list. */
    UNCLEAR_FILES,
    NO_FILES
  }
}
