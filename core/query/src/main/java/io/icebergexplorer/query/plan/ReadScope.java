package io.icebergexplorer.query.plan;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.icebergexplorer.query.draw.DrawnStrips;
import io.icebergexplorer.scan.PlannedFile;
import java.util.Map;

/** How much of a scan is read. Anything but all of it is a stage or a sample. */
public sealed interface ReadScope {
  ReadScope ALL = new All();

  /** Every row that may be needed. */
  record All() implements ReadScope {}

  /**
   * About this many of the rows that are most likely to satisfy the scan's limit.
   *
   * @param leastParts how many files, row groups or pages they must come from, if there are so many
   * @param round how many such reads came before
   * @param byPages whether it may take part of a row group
   */
  record FirstRows(long rows, int leastParts, int round, boolean byPages) implements ReadScope {
    /** Each round reads this many times more than the one before. */
    public static final int GROWTH = 8;
  }

  /** Every row, with its {@link Sample#origin} in one more column. */
  record Positions() implements ReadScope {}

  /** Like {@link All}, once a stage has found that too many rows match to list them. */
  record Matched() implements ReadScope {}

  /** At least the rows at these positions of each file. No others can change the answer. */
  record Rows(Map<String, RangeSet<Long>> byLocation) implements ReadScope {
    public RangeSet<Long> of(PlannedFile file, long firstRow, long rows) {
      return byLocation
          .getOrDefault(file.file().location(), ImmutableRangeSet.of())
          .subRangeSet(Range.closedOpen(firstRow, firstRow + rows));
    }

    /** Whether any of these rows of a file is wanted. */
    public boolean includes(PlannedFile file, long firstRow, long rows) {
      return !of(file, firstRow, rows).isEmpty();
    }
  }

  /** No rows, only the bloom filters that could rule row groups out. */
  record BloomFilters() implements ReadScope {}

  /** Of the row groups that have strips, just the rows of those. */
  record OnlyStrips(DrawnStrips strips) implements ReadScope {}

  /** The sample of an estimate, whose rows say in one more column which block they come from. */
  record Sample(DrawnStrips strips) implements ReadScope {
    public static final int POSITION_BITS = 40;

    /**
     * Holds {@link #origin} of any row of the same row group or strip, or -1 for a row from
     * manifests.
     */
    public static final String ORIGIN = "iceberg origin";

    /** Numbers a row by the index of its file in the scan and its position in that file. */
    public static long origin(int file, long position) {
      return ((long) file << POSITION_BITS) + position;
    }
  }
}
