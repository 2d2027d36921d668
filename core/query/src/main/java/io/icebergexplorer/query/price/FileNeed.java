package io.icebergexplorer.query.price;

import com.google.common.collect.RangeSet;
import com.google.common.collect.Sets;
import com.google.common.collect.TreeRangeSet;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.parquet.RowRun;
import io.icebergexplorer.storage.Span;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeMap;
import org.apache.iceberg.ContentFile;

/**
 * All that a query's scans want of one file, so that a file which two of them read is paid once.
 */
final class FileNeed {
  private final RemoteFile file;
  private final ContentFile<?> entry;
  private final Optional<FileEnds.End> end;
  private final DiskCache cache;
  private final ColumnGaps gaps;
  private final long bytesPerRequest;
  private Set<Integer> leafIds = Set.of();
  private final Map<Integer, GroupNeed> groups = new TreeMap<>();
  private final Set<Span.Range> wantedPieces = new LinkedHashSet<>();
  private boolean used;
  private boolean wantsIndexes;
  private boolean needsFooter;
  private boolean inStrips;
  private double share;

  FileNeed(
      RemoteFile file,
      ContentFile<?> entry,
      Optional<FileEnds.End> end,
      DiskCache cache,
      ColumnGaps gaps,
      long bytesPerRequest) {
    this.gaps = gaps;
    this.cache = cache;
    this.bytesPerRequest = bytesPerRequest;
    this.file = file;
    this.entry = entry;
    this.end = end;
  }

  RemoteFile file() {
    return file;
  }

  ContentFile<?> entry() {
    return entry;
  }

  Set<Integer> leafIds() {
    return leafIds;
  }

  Optional<Footer> footer() {
    return end.flatMap(FileEnds.End::footer);
  }

  /** The leaves that are likely to lie between the wanted ones. */
  List<List<Integer>> gaps() {
    return gaps.between(file.table(), leafIds);
  }

  long bytesPerRequest() {
    return bytesPerRequest;
  }

  /** Where the cached tail starts. */
  long tailOffset() {
    return end.orElseThrow().tailOffset();
  }

  boolean needsFooter() {
    return needsFooter;
  }

  /** Has nothing else fetched until the footer is known, since that may narrow the read. */
  void waitForFooter() {
    needsFooter = true;
  }

  boolean wantsIndexes() {
    return wantsIndexes;
  }

  /** Has the file's first read take in its page indexes, if they are small. */
  void addIndexes() {
    wantsIndexes = true;
  }

  /** Whether any scan wants something of it. */
  boolean isUsed() {
    return used;
  }

  /** Wants the columns in one row group, or with none in all. */
  void addColumns(FileColumns columns, OptionalInt rowGroup) {
    used = true;
    if (leafIds.isEmpty()) {
      leafIds = columns.leafIds();
    } else if (!leafIds.containsAll(columns.leafIds())) {
      leafIds = Set.copyOf(Sets.union(leafIds, columns.leafIds()));
    }
    footer()
        .ifPresent(
            footer -> {
              List<FileNode.Field> fields = columns.in(footer);
              for (int group = rowGroup.orElse(0);
                  group <= rowGroup.orElse(footer.rowGroups() - 1);
                  group++) {
                footer.chunks(group, fields).forEach(group(group)::add);
              }
            });
  }

  void addRun(RowRun run) {
    used = true;
    run.columns().forEach(group(run.rowGroup())::add);
  }

  /** How much of these chunks of one row group the cache lacks. */
  long missingBytes(int rowGroup, List<Footer.Chunk> chunks) {
    GroupNeed need = nothingOf(rowGroup);
    chunks.forEach(need::add);
    return need.segments().bytes(need.missing());
  }

  /** Counts a further share of the file's row groups as wanted, for a price without its footer. */
  void addShare(double more) {
    share = Math.min(1, share + more);
  }

  /** Notes that a sample takes strips of its row groups. */
  void readInStrips() {
    inStrips = true;
  }

  /** All of a file, unless only samples read it. */
  double share() {
    return share == 0 ? 1 : share;
  }

  /**
   * The most that is fetched to save a request. A sample would pay for the blocks that it left out.
   */
  long longestGap() {
    return share() < 1 || inStrips ? 0 : bytesPerRequest;
  }

  void addPiece(Span.Range piece) {
    used = true;
    wantedPieces.add(piece);
  }

  FileRead remaining() {
    if (!wantedPieces.isEmpty()) {
      return pieces(wantedPieces);
    }
    if (end.isEmpty()) {
      return Estimates.unopened(this);
    }
    FileEnds.End known = end.get();
    if (known.footerOffset() < known.tailOffset()) {
      return Estimates.longFooter(this, known);
    }
    if (known.footer().isPresent()) {
      return remainingChunks(known.footer().get(), known.tailOffset());
    }
    List<Span.Range> parts = RequestLayout.split(0, known.tailOffset());
    return new FileRead.Whole(file, known.fileLength(), parts, uncached(parts));
  }

  private FileRead remainingChunks(Footer footer, long tailOffset) {
    RangeSet<Long> cached = TreeRangeSet.create();
    RangeSet<Long> missing = TreeRangeSet.create();
    int lastGroup = -1;
    for (GroupNeed group : groups.values()) {
      cached.addAll(group.segments().ranges(group.cached()));
      missing.addAll(group.segments().ranges(group.missing()));
      lastGroup = group.rowGroup();
    }
    return new FileRead.Chunks(
        file,
        footer,
        tailOffset,
        List.copyOf(groups.values()),
        RequestLayout.of(
            ChunkBlocks.pieces(footer, missing, lastGroup, tailOffset), cached, longestGap()));
  }

  private GroupNeed group(int rowGroup) {
    return groups.computeIfAbsent(rowGroup, this::nothingOf);
  }

  private GroupNeed nothingOf(int rowGroup) {
    return GroupNeed.nothingOf(
        footer().orElseThrow(), rowGroup, cache.filledSlots(file.rowGroupKey(rowGroup)));
  }

  /** The read of some ranges by themselves, whatever else is wanted of the file. */
  FileRead pieces(Collection<Span.Range> pieces) {
    List<Span.Range> missing = uncached(pieces);
    return new FileRead.Pieces(
        file,
        pieces.stream().mapToLong(Span::length).sum(),
        missing,
        RequestLayout.withoutGaps(
            missing.stream()
                .map(
                    piece ->
                        new RequestLayout.Piece(
                            piece.offset(),
                            piece.offset() + piece.length(),
                            piece.offset() / RequestLayout.LONGEST,
                            piece.offset()))
                .toList()));
  }

  private List<Span.Range> uncached(Collection<Span.Range> ranges) {
    return ranges.stream().filter(range -> !cache.hasBlob(file.rangeKey(range))).toList();
  }
}
