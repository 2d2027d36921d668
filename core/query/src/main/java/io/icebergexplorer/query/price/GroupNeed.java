package io.icebergexplorer.query.price;

import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.parquet.RowRun;
import java.util.BitSet;

/**
 * What a query wants of one row group, and what the cache has of it. The sets are not changed once
 * the query is priced.
 *
 * @param wanted segments
 * @param wholeColumns the columns whose chunks are read from their first page to their last
 * @param cached slots
 */
public record GroupNeed(
    int rowGroup, Segments segments, BitSet wanted, BitSet wholeColumns, BitSet cached) {
  static GroupNeed nothingOf(Footer footer, int rowGroup, BitSet cached) {
    return new GroupNeed(
        rowGroup, new Segments(footer.chunks(rowGroup)), new BitSet(), new BitSet(), cached);
  }

  void add(Footer.Chunk chunk) {
    wanted.set(segments.first(chunk), segments.end(chunk));
    wholeColumns.set(chunk.column());
  }

  void add(RowRun.Pages pages) {
    pages.ranges().forEach(range -> segments.add(pages.chunk(), range, wanted));
  }

  public BitSet missing() {
    BitSet missing = (BitSet) wanted.clone();
    missing.andNot(cached);
    return missing;
  }
}
