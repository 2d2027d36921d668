package io.icebergexplorer.query.price;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.icebergexplorer.cache.SlotLayout;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.text.ByteSizes;
import java.math.RoundingMode;
import java.util.BitSet;
import java.util.List;

/**
 * Cuts the chunks of one row group into the segments that are fetched and cached, so that the cache
 * can hold part of a chunk. Pages would serve too, but where they lie is often unknown.
 */
public final class Segments {
  private static final long SHORTEST = 4 * ByteSizes.KIB;
  private static final long LONGEST = 64 * ByteSizes.KIB;
  private static final int USUAL_COUNT = 16;

  private final List<Footer.Chunk> chunks;
  private final int[] firsts;

  Segments(List<Footer.Chunk> chunks) {
    this.chunks = chunks;
    this.firsts = new int[chunks.size() + 1];
    for (Footer.Chunk chunk : chunks) {
      firsts[chunk.column() + 1] =
          firsts[chunk.column()]
              + (int) LongMath.divide(chunk.length(), size(chunk), RoundingMode.CEILING);
    }
  }

  public List<Footer.Chunk> chunks() {
    return chunks;
  }

  /** The number of a chunk's first segment, which is its slot in the cached file. */
  public int first(Footer.Chunk chunk) {
    return firsts[chunk.column()];
  }

  /** The number after that of a chunk's last segment. */
  public int end(Footer.Chunk chunk) {
    return firsts[chunk.column() + 1];
  }

  /** A slot without bytes, which is filled once a chunk's pages have passed their checksums. */
  public int checkedSlot(Footer.Chunk chunk) {
    return firsts[chunks.size()] + chunk.column();
  }

  /** Where a segment of the chunk starts in the remote file. For {@link #end}, where it ends. */
  public long offset(Footer.Chunk chunk, int segment) {
    return Math.min(chunk.end(), chunk.offset() + (segment - first(chunk)) * size(chunk));
  }

  public SlotLayout layout() {
    long[] lengths = new long[firsts[chunks.size()] + chunks.size()];
    for (Footer.Chunk chunk : chunks) {
      for (int segment = first(chunk); segment < end(chunk); segment++) {
        lengths[segment] = offset(chunk, segment + 1) - offset(chunk, segment);
      }
    }
    return new SlotLayout(lengths);
  }

  /** Takes neighbouring segments of one chunk, from {@code first} up to {@code end}. */
  public interface RunConsumer {
    void accept(Footer.Chunk chunk, int first, int end);
  }

  public void forEachRun(BitSet segments, RunConsumer consumer) {
    for (Footer.Chunk chunk : chunks) {
      for (int first = segments.nextSetBit(first(chunk)); first >= 0 && first < end(chunk); ) {
        int end = Math.min(end(chunk), segments.nextClearBit(first));
        consumer.accept(chunk, first, end);
        first = segments.nextSetBit(end);
      }
    }
  }

  /** The segments that lie wholly between two offsets. */
  public BitSet within(long start, long end) {
    BitSet segments = new BitSet();
    for (Footer.Chunk chunk : chunks) {
      if (chunk.offset() < end && start < chunk.end()) {
        int from = start <= chunk.offset() ? first(chunk) : holding(chunk, start - 1) + 1;
        segments.set(from, Math.max(from, end >= chunk.end() ? end(chunk) : holding(chunk, end)));
      }
    }
    return segments;
  }

  /** Adds the segments that hold any byte of a range of the chunk. */
  void add(Footer.Chunk chunk, Range<Long> range, BitSet segments) {
    if (!range.isEmpty()) {
      segments.set(
          holding(chunk, range.lowerEndpoint()), holding(chunk, range.upperEndpoint() - 1) + 1);
    }
  }

  RangeSet<Long> ranges(BitSet segments) {
    RangeSet<Long> ranges = TreeRangeSet.create();
    forEachRun(
        segments,
        (chunk, first, end) ->
            ranges.add(Range.closedOpen(offset(chunk, first), offset(chunk, end))));
    return ranges;
  }

  long bytes(BitSet segments) {
    return ranges(segments).asRanges().stream()
        .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
        .sum();
  }

  private int holding(Footer.Chunk chunk, long offset) {
    return first(chunk) + (int) ((offset - chunk.offset()) / size(chunk));
  }

  /** A power of two, so that no segment straddles two of a long chunk's requests. */
  static long size(Footer.Chunk chunk) {
    return Longs.constrainToRange(
        Long.highestOneBit(chunk.length() / USUAL_COUNT), SHORTEST, LONGEST);
  }
}
