package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.toCollection;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.storage.Span;
import io.icebergexplorer.text.ByteSizes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;

/** Prices a file that has not been opened, from its manifest entry. */
public final class Estimates {
  /** The longest first read of a Parquet file. A file of this size is read whole. */
  static final int LONGEST_TAIL = FileSlices.SMALL_FILE_BYTES;

  // Generous, since a tail that is too short costs a second round trip.
  private static final int FOOTER_BYTES_PER_COLUMN = 300;
  private static final int SHORTEST_TAIL = 512;
  private static final int LONGEST_TAIL_WITH_INDEXES = 512 * 1024;
  private static final long LEAST_MARGIN = 4 * ByteSizes.KIB;

  private Estimates() {}

  /** For a file of which nothing is cached. */
  static FileRead.Unopened unopened(FileNeed need) {
    RemoteFile file = need.file();
    long length = Math.max(Footer.TRAILER, file.recordedLength());
    if (file.format() != FileFormat.PARQUET || length <= LONGEST_TAIL) {
      return new FileRead.Unopened(
          file,
          new Span.Tail((int) Math.min(length, RequestLayout.LONGEST), length),
          new Cost(length, (length - 1) / RequestLayout.LONGEST + 1),
          Optional.empty(),
          Cost.ZERO,
          List.of(),
          List.of());
    }
    return withChunks(need, new Span.Tail(tailLength(need), length), length);
  }

  /** For a Parquet file whose footer is longer than its cached tail. */
  static FileRead.Unopened longFooter(FileNeed need, FileEnds.End end) {
    return withChunks(
        need,
        new Span.Range(end.footerOffset(), (int) (end.tailOffset() - end.footerOffset())),
        end.tailOffset());
  }

  /** The recorded count, which not every writer gives. */
  public static int rowGroups(ContentFile<?> entry) {
    return entry.splitOffsets() == null ? 1 : Math.max(1, entry.splitOffsets().size());
  }

  /** The ids of a column's leaves in their order, under which manifests record its sizes. */
  public static Set<Integer> leafIds(NestedField column) {
    return column.type().isNestedType()
        ? column.type().asNestedType().fields().stream()
            .flatMap(field -> leafIds(field).stream())
            .collect(toCollection(LinkedHashSet::new))
        : Set.of(column.fieldId());
  }

  private static FileRead.Unopened withChunks(FileNeed need, Span end, long unread) {
    Map<Integer, Long> sizes = sizes(need.entry());
    long recorded = sum(sizes.values());
    long length = need.file().recordedLength();
    long bytes = 0;

    boolean allRecorded = true;
    for (int id : need.leafIds()) {
      Long size = sizes.get(id);
      allRecorded &= size != null;
      bytes += size == null ? 0 : Math.max(0, size);
    }
    if (recorded > length) {
      // Some writers record sizes before compression.
      bytes = (long) ((double) bytes / recorded * length);
    } else if (!allRecorded) {
      bytes += length - recorded;
    }
    int rowGroups = rowGroups(need.entry());
    int rowGroupsRead = (int) Math.ceil(rowGroups * need.share());
    List<RequestLayout.Gap> gaps = new ArrayList<>();
    long runs = need.leafIds().isEmpty() ? 0 : 1;
    for (List<Integer> between : need.gaps()) {
      long gap = between.stream().mapToLong(id -> Math.max(0, sizes.getOrDefault(id, 0L))).sum();
      if (allRecorded && gap / rowGroups <= need.longestGap()) {
        bytes += gap;
      } else {
        runs++;
        // Unrecorded sizes are in the bytes already.
        gaps.addAll(
            Collections.nCopies(
                rowGroupsRead, new RequestLayout.Gap(0, gap / rowGroups + 1, false)));
      }
    }
    long most = Math.max(0, unread - end.length());
    bytes = Math.min((long) (bytes * need.share()), most);

    long requests = 1 + runs * rowGroupsRead + bytes / RequestLayout.LONGEST;
    long margin = bytes == 0 ? 0 : Math.max(bytes / 10, LEAST_MARGIN);
    long priced = Math.min(bytes + margin, most);
    long unexplained =
        end instanceof Span.Tail ? length - (recorded > length ? 0 : recorded) - end.length() : 0;
    return new FileRead.Unopened(
        need.file(),
        end,
        new Cost(end.length() + priced, withMargin(requests)),
        Optional.of(new Cost(end.length() + bytes, requests)),
        unexplained > 0 ? new Cost(Math.min(unexplained, most - priced), 1) : Cost.ZERO,
        gaps,
        end instanceof Span.Tail && !need.needsFooter()
            ? ChunkForecast.requests(need, length - end.length())
            : List.of());
  }

  static long withMargin(long requests) {
    return requests + requests / 10;
  }

  private static int tailLength(FileNeed need) {
    ContentFile<?> entry = need.entry();
    Map<Integer, Long> sizes = sizes(entry);
    long besideColumns = entry.fileSizeInBytes() - sum(sizes.values());
    // Page indexes lie just before the footer, and fetching them with it saves a round trip.
    if (need.wantsIndexes()
        && besideColumns > 0
        && besideColumns <= Math.min(LONGEST_TAIL_WITH_INDEXES, entry.fileSizeInBytes() / 100)) {
      return (int) Math.max(SHORTEST_TAIL, besideColumns);
    }
    long length = besideColumns > 0 ? Math.min(besideColumns, LONGEST_TAIL) : LONGEST_TAIL;
    if (entry.splitOffsets() != null && besideColumns < entry.fileSizeInBytes() / 10) {
      length =
          Math.min(
              length,
              2048 + (long) FOOTER_BYTES_PER_COLUMN * sizes.size() * (1 + rowGroups(entry)));
    }
    return (int) Math.max(SHORTEST_TAIL, length);
  }

  private static Map<Integer, Long> sizes(ContentFile<?> entry) {
    return Objects.requireNonNullElse(entry.columnSizes(), Map.of());
  }

  private static long sum(Collection<Long> sizes) {
    long sum = 0;
    for (long size : sizes) {
      sum += Math.max(0, size);
    }
    return sum;
  }
}
