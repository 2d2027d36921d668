package io.icebergexplorer.query.price;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.storage.Slice;
import io.icebergexplorer.storage.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Finds the page indexes that are at hand for one quote, and notes those that are worth fetching.
 */
final class PageIndexes {
  /** Fetching an index costs a round trip, so the chunks must be worth so many requests. */
  private static final int LEAST_REQUESTS_OF_DATA = 32;

  private static final int LEAST_BYTES_PER_INDEX_BYTE = 10;

  private final DiskCache cache;
  private final FileEnds ends;
  private final Map<FileNeed, Set<Span.Range>> unread = new LinkedHashMap<>();
  private final Map<FileNeed, Optional<Slice>> tails = new HashMap<>();
  private Cost most = Cost.ZERO;

  PageIndexes(DiskCache cache, FileEnds ends) {
    this.cache = cache;
    this.ends = ends;
  }

  /** Allows for a row group's indexes, which a later stage may come to want. */
  void allowFor(FileNeed need, List<Span.Range> ranges, List<Footer.Chunk> chunks) {
    List<Span.Range> apart = outsideTail(need, ranges);
    if (isWorthFetching(need, apart, chunks.stream().mapToLong(Footer.Chunk::length).sum())) {
      most = most.plus(new Cost(bytes(apart), apart.size()));
    }
  }

  /** The bytes of a row group's indexes, unless they are still to be fetched. */
  Optional<List<Slice>> find(FileNeed need, List<Span.Range> ranges, List<Footer.Chunk> chunks) {
    return isWorthFetching(
            need, outsideTail(need, ranges), need.missingBytes(chunks.get(0).rowGroup(), chunks))
        ? require(need, ranges)
        : atHand(need, ranges);
  }

  /** The same, but they are to be fetched however little they can save. */
  Optional<List<Slice>> require(FileNeed need, List<Span.Range> ranges) {
    Optional<List<Slice>> found = atHand(need, ranges);
    List<Span.Range> apart = outsideTail(need, ranges);
    if (found.isEmpty() && !apart.isEmpty()) {
      unread.computeIfAbsent(need, key -> new LinkedHashSet<>()).addAll(apart);
    }
    return found;
  }

  Quote.Indexes toFetch() {
    return new Quote.Indexes(
        unread.entrySet().stream().map(entry -> entry.getKey().pieces(entry.getValue())).toList(),
        most);
  }

  private Optional<List<Slice>> atHand(FileNeed need, List<Span.Range> ranges) {
    List<Slice> found = new ArrayList<>();
    for (Span.Range range : ranges) {
      (range.offset() < need.tailOffset()
              ? cache
                  .getBlob(need.file().rangeKey(range))
                  .map(bytes -> new Slice(bytes, range.offset(), 0))
              : tails.computeIfAbsent(need, key -> ends.tail(need.file())))
          .ifPresent(found::add);
    }
    return found.size() == ranges.size() ? Optional.of(found) : Optional.empty();
  }

  private static boolean isWorthFetching(FileNeed need, List<Span.Range> ranges, long dataBytes) {
    return !ranges.isEmpty()
        && dataBytes >= LEAST_REQUESTS_OF_DATA * need.bytesPerRequest()
        && dataBytes >= LEAST_BYTES_PER_INDEX_BYTE * bytes(ranges);
  }

  private static List<Span.Range> outsideTail(FileNeed need, List<Span.Range> ranges) {
    return ranges.stream().filter(range -> range.offset() < need.tailOffset()).toList();
  }

  private static long bytes(List<Span.Range> ranges) {
    return ranges.stream().mapToLong(Span::length).sum();
  }
}
