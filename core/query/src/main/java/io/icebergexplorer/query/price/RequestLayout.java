package io.icebergexplorer.query.price;

import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.icebergexplorer.storage.Span;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;

/**
 * The pieces of one file that are still needed, and which neighbours share a request.
 *
 * <p>A request never leaves its block, a stretch of about {@link #LONGEST} bytes that the file
 * alone decides. So whatever the cache gains or a stage rules out, the remaining pieces can be
 * fetched by parts of the requests that were priced, and {@link RequestFitter} finds a way that
 * costs no more.
 */
public final class RequestLayout {
  /** Longer reads are split, so that they arrive in parallel and fit in memory. */
  static final int LONGEST = 8 << 20;

  private static final int GAP_PERCENT = 8;

  /**
   * A run of needed bytes.
   *
   * @param part what a stage takes or leaves whole, such as a row group
   */
  record Piece(long offset, long end, long block, long part) {
    Range<Long> range() {
      return Range.closedOpen(offset, end);
    }
  }

  /** The bytes between a piece and the next, which one request for both would fetch too. */
  public record Gap(int afterPiece, long length, boolean holdsCachedBytes) {}

  private final List<Piece> pieces;
  private final RangeSet<Long> cached;
  private final boolean partsApart;
  private final long bytesPerRequest;
  private final List<Span.Range> requests;

  private RequestLayout(
      List<Piece> pieces,
      RangeSet<Long> cached,
      long bytesPerRequest,
      boolean partsApart,
      Collection<Gap> closed) {
    this.bytesPerRequest = bytesPerRequest;
    this.pieces = pieces;
    this.cached = cached;
    this.partsApart = partsApart;
    this.requests = join(closed);
  }

  /**
   * Closes the gaps that cost less than a request, and the smallest others that the allowance pays
   * for, but none that was paid for already.
   */
  static RequestLayout of(List<Piece> pieces, RangeSet<Long> cached, long bytesPerRequest) {
    return new RequestLayout(
            pieces.stream().sorted(Comparator.comparingLong(Piece::offset)).toList(),
            cached,
            bytesPerRequest,
            false,
            List.of())
        .closingSmallGaps();
  }

  /** Only pieces that touch share a request. */
  static RequestLayout withoutGaps(List<Piece> pieces) {
    return of(pieces, ImmutableRangeSet.of(Range.all()), 0);
  }

  static List<Span.Range> split(long start, long end) {
    return LongStream.iterate(start, offset -> offset < end, offset -> offset + LONGEST)
        .mapToObj(offset -> new Span.Range(offset, (int) Math.min(LONGEST, end - offset)))
        .toList();
  }

  List<Span.Range> requests() {
    return requests;
  }

  /** The gaps between requests that could be read too, to save a request. */
  List<Gap> gaps() {
    List<Gap> gaps = new ArrayList<>();
    for (int i = 0; i + 1 < pieces.size(); i++) {
      long from = pieces.get(i).end();
      long to = pieces.get(i + 1).offset();
      if (from < to && mayJoinNext(i)) {
        gaps.add(new Gap(i, to - from, cached.intersects(Range.closedOpen(from, to))));
      }
    }
    return gaps;
  }

  RequestLayout closingOnly(Collection<Gap> gaps) {
    return new RequestLayout(pieces, cached, bytesPerRequest, partsApart, gaps);
  }

  /** The layout that holds whichever parts are fetched together. */
  RequestLayout partByPart() {
    return new RequestLayout(pieces, cached, bytesPerRequest, true, List.of()).closingSmallGaps();
  }

  /** What is left once the pieces of another layout of this file are cached. */
  RequestLayout after(RequestLayout first) {
    RangeSet<Long> present = TreeRangeSet.create(cached);
    RangeSet<Long> rest = TreeRangeSet.create(Set.of(Range.<Long>all()));
    for (Piece piece : first.pieces) {
      present.add(piece.range());
      rest.remove(piece.range());
    }
    return of(
        pieces.stream()
            .flatMap(
                piece ->
                    rest.subRangeSet(piece.range()).asRanges().stream()
                        .map(
                            range ->
                                new Piece(
                                    range.lowerEndpoint(),
                                    range.upperEndpoint(),
                                    piece.block(),
                                    piece.part())))
            .toList(),
        present,
        bytesPerRequest);
  }

  private RequestLayout closingSmallGaps() {
    long allowance =
        pieces.stream().mapToLong(piece -> piece.end() - piece.offset()).sum() * GAP_PERCENT / 100;
    List<Gap> closed = new ArrayList<>();
    for (Gap gap :
        gaps().stream()
            .filter(gap -> !gap.holdsCachedBytes())
            .sorted(Comparator.comparingLong(Gap::length))
            .toList()) {
      allowance -= gap.length();
      if (allowance >= 0 || gap.length() <= bytesPerRequest) {
        closed.add(gap);
      }
    }
    return closed.isEmpty() ? this : closingOnly(closed);
  }

  private List<Span.Range> join(Collection<Gap> closed) {
    BitSet bridged = new BitSet();
    closed.forEach(gap -> bridged.set(gap.afterPiece()));
    List<Span.Range> joined = new ArrayList<>();
    int first = 0;
    long end = 0;
    for (int i = 0; i < pieces.size(); i++) {
      end = Math.max(end, pieces.get(i).end());
      boolean goesOn =
          i + 1 < pieces.size()
              && mayJoinNext(i)
              && (bridged.get(i) || pieces.get(i + 1).offset() <= end);
      if (!goesOn) {
        long start = pieces.get(first).offset();
        joined.add(new Span.Range(start, Math.toIntExact(end - start)));
        first = i + 1;
        end = 0;
      }
    }
    return joined;
  }

  private boolean mayJoinNext(int index) {
    Piece piece = pieces.get(index);
    Piece next = pieces.get(index + 1);
    return piece.block() == next.block() && (!partsApart || piece.part() == next.part());
  }
}
