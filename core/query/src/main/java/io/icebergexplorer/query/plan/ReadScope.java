package io.icebergexplorer.query.plan;

/** How much of a scan is read. Anything but all of it is a stage or a sample. */
public sealed interface ReadScope {
  ReadScope ALL = new All();

  /** Every row that may be needed. */
  record All() implements ReadScope {}

  /** About this many of the rows that are most likely to satisfy the scan's limit. */
  record FirstRows(long rows) implements ReadScope {}

  /** No rows, only the bloom filters that could rule row groups out. */
  record BloomFilters() implements ReadScope {}

  /** The sample of an estimate, whose rows say in one more column which block they come from. */
  record Sample() implements ReadScope {
    /** Holds {@link #origin} of any row of the same row group, or -1 for a row from manifests. */
    public static final String ORIGIN = "iceberg origin";

    /** Numbers a row by the index of its file in the scan and its position in that file. */
    public static long origin(int file, long position) {
      return ((long) file << 40) + position;
    }
  }
}
