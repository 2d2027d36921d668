package io.icebergexplorer.query.price;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import io.icebergexplorer.query.parquet.Footer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Divides a Parquet file into the blocks that no request leaves. They end between row groups where
 * they can and else between chunks, so that only a chunk too long for one request is ever cut.
 */
final class ChunkBlocks {
  private ChunkBlocks() {}

  /**
   * Ranges of chunks as pieces, without what lies in the cached tail. A block is named by its
   * offset.
   */
  static List<RequestLayout.Piece> pieces(
      Footer footer, RangeSet<Long> wanted, int lastGroup, long tailOffset) {
    List<RequestLayout.Piece> pieces = new ArrayList<>();
    long block = 0;
    for (int group = 0; group <= lastGroup && !wanted.isEmpty(); group++) {
      List<Footer.Chunk> all =
          footer.chunks(group).stream()
              .sorted(Comparator.comparingLong(Footer.Chunk::offset))
              .toList();
      for (int i = 0; i < all.size(); i++) {
        Footer.Chunk chunk = all.get(i);
        long mustHold = i == 0 ? all.get(all.size() - 1).end() : chunk.end();
        if (chunk.offset() < block || mustHold - block > RequestLayout.LONGEST) {
          block = chunk.offset();
        }
        for (long start = chunk.offset(); start < chunk.end(); start += RequestLayout.LONGEST) {
          block = start == chunk.offset() ? block : start;
          long end = Math.min(Math.min(start + RequestLayout.LONGEST, chunk.end()), tailOffset);
          for (Range<Long> range :
              wanted.subRangeSet(Range.closedOpen(start, Math.max(start, end))).asRanges()) {
            pieces.add(
                new RequestLayout.Piece(
                    range.lowerEndpoint(), range.upperEndpoint(), block, group));
          }
        }
      }
    }
    return pieces;
  }
}
