package io.icebergexplorer.query.draw;

import com.google.common.collect.Range;

/**
 * The strip that was drawn from a zone.
 *
 * @param place from 0 up to 1, for the zone's first strip up to its last
 */
public record Strip(int rowGroup, Zone zone, double place) {
  /** Counted from the start of the row group. */
  public Range<Long> rows(long rowsOfGroup) {
    return zone.strip(place, rowsOfGroup);
  }
}
