package io.icebergexplorer.query.parquet;

import com.google.common.collect.Comparators;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.storage.Slice;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageLocation;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.Util;

/**
 * Where the pages of one row group lie, and what values they hold. An index that cannot be parsed,
 * or that does not fit its chunk, counts as absent. For one thread.
 */
public final class PageIndex {
  /** Each list has one more item than there are pages, for the end of the last. */
  private record Locations(List<Long> firstRows, List<Long> offsets) {
    int pages() {
      return offsets.size() - 1;
    }

    int pageOf(long row) {
      int found = Collections.binarySearch(firstRows, row);
      return found >= 0 ? found : -found - 2;
    }

    long rows(int page) {
      return firstRows.get(page + 1) - firstRows.get(page);
    }
  }

  private final RowGroupFacts group;
  private final List<Footer.Chunk> chunks;
  private final List<Slice> bytes;
  private final Map<Integer, Optional<Locations>> locations = new HashMap<>();
  private final Map<Integer, Optional<ColumnIndex>> bounds = new HashMap<>();

  PageIndex(RowGroupFacts group, List<Footer.Chunk> chunks, List<Slice> bytes) {
    this.group = group;
    this.chunks = chunks;
    this.bytes = bytes;
  }

  /** Whether it tells where the pages of all these chunks are. */
  public boolean covers(List<Footer.Chunk> wanted) {
    return wanted.stream().allMatch(chunk -> locations(chunk.column()).isPresent());
  }

  /** The rows at which a column's pages start. Empty if nothing is known of their values. */
  public List<Long> pageStarts(NestedField column) {
    return group
        .leafOf(column)
        .filter(leaf -> bounds(leaf.chunk()).isPresent())
        .map(leaf -> pageStarts(chunks.get(leaf.chunk())))
        .orElse(List.of());
  }

  public List<Long> pageStarts(Footer.Chunk chunk) {
    Locations pages = locations(chunk.column()).orElseThrow();
    return pages.firstRows().subList(0, pages.pages());
  }

  /** What the pages that hold this row say of some columns. */
  public Facts facts(long row, Set<NestedField> columns) {
    return column ->
        group
            .leafOf(column)
            .filter(leaf -> columns.contains(column))
            .flatMap(
                leaf -> bounds(leaf.chunk()).map(index -> values(index, leaf, row, column.type())))
            .orElse(ValueSet.ANY);
  }

  /**
   * The run of some rows. It starts as early as it can without needing another page, so that pages
   * which start together need no cutting.
   */
  public RowRun run(long from, long until, List<Footer.Chunk> wanted) {
    long first =
        wanted.stream()
            .map(chunk -> locations(chunk.column()).orElseThrow())
            .mapToLong(pages -> pages.firstRows().get(pages.pageOf(from)))
            .max()
            .orElse(from);
    return new RowRun(
        chunks.get(0).rowGroup(),
        first,
        until - first,
        wanted.stream().map(chunk -> pages(chunk, first, until)).toList());
  }

  private RowRun.Pages pages(Footer.Chunk chunk, long from, long until) {
    Locations pages = locations(chunk.column()).orElseThrow();
    int first = pages.pageOf(from);
    int last = pages.pageOf(until - 1);
    return new RowRun.Pages(
        chunk,
        first < dictionaryPages(chunk) ? pages.offsets().get(0) - chunk.offset() : 0,
        pages.offsets().get(first),
        pages.offsets().get(last + 1),
        from - pages.firstRows().get(first),
        IntStream.rangeClosed(first, last).mapToObj(pages::rows).toList());
  }

  /** How many pages use the dictionary. A writer that has given it up never takes it up again. */
  private int dictionaryPages(Footer.Chunk chunk) {
    ColumnMetaData metadata = column(chunk.column()).getMeta_data();
    return metadata.getEncoding_statsSize() == 0
        ? Integer.MAX_VALUE
        : metadata.getEncoding_stats().stream()
            .filter(
                pages ->
                    pages.getPage_type() != PageType.DICTIONARY_PAGE
                        && PageCutter.usesDictionary(pages.getEncoding()))
            .mapToInt(PageEncodingStats::getCount)
            .sum();
  }

  private ValueSet values(ColumnIndex index, FileNode.Leaf leaf, long row, Type type) {
    Locations pages = locations(leaf.chunk()).orElseThrow();
    int page = pages.pageOf(row);
    long nulls =
        index.getNull_countsSize() == pages.pages() ? index.getNull_counts().get(page) : -1;
    if (index.getNull_pages().get(page)) {
      // A writer that kept no statistics may mark every page so.
      return nulls == pages.rows(page) ? ValueSet.ONLY_NULL : ValueSet.ANY;
    }
    return group.between(
        ByteBuffers.toByteArray(index.getMin_values().get(page)),
        ByteBuffers.toByteArray(index.getMax_values().get(page)),
        leaf,
        type,
        nulls != 0);
  }

  private Optional<Locations> locations(int column) {
    return locations.computeIfAbsent(
        column,
        key ->
            parse(
                    column(column).getOffset_index_offset(),
                    column(column).getOffset_index_length(),
                    Util::readOffsetIndex)
                .flatMap(index -> checked(index.getPage_locations(), chunks.get(column))));
  }

  private Optional<Locations> checked(List<PageLocation> pages, Footer.Chunk chunk) {
    List<Long> firstRows =
        Stream.concat(
                pages.stream().map(PageLocation::getFirst_row_index),
                Stream.of(group.rowGroup().getNum_rows()))
            .toList();
    List<Long> offsets =
        Stream.concat(pages.stream().map(PageLocation::getOffset), Stream.of(chunk.end())).toList();
    return Optional.of(new Locations(firstRows, offsets))
        .filter(
            found ->
                firstRows.get(0) == 0
                    && offsets.get(0) >= chunk.offset()
                    && Comparators.isInStrictOrder(firstRows, Comparator.naturalOrder())
                    && Comparators.isInStrictOrder(offsets, Comparator.naturalOrder()));
  }

  private Optional<ColumnIndex> bounds(int column) {
    return bounds.computeIfAbsent(
        column,
        key ->
            locations(column)
                .filter(pages -> group.ordered())
                .flatMap(
                    pages ->
                        parse(
                                column(column).getColumn_index_offset(),
                                column(column).getColumn_index_length(),
                                Util::readColumnIndex)
                            .filter(
                                index ->
                                    IntStream.of(
                                            index.getNull_pagesSize(),
                                            index.getMin_valuesSize(),
                                            index.getMax_valuesSize())
                                        .allMatch(size -> size == pages.pages()))));
  }

  private interface Parser<T> {
    T read(InputStream bytes) throws IOException;
  }

  private <T> Optional<T> parse(long offset, int length, Parser<T> parser) {
    for (Slice slice : bytes) {
      long start = offset - slice.offset();
      if (length > 0 && start >= 0 && start + length <= slice.bytes().length) {
        try {
          return Optional.of(
              parser.read(new ByteArrayInputStream(slice.bytes(), (int) start, length)));
        } catch (IOException | RuntimeException e) {
          return Optional.empty();
        }
      }
    }
    return Optional.empty();
  }

  private ColumnChunk column(int column) {
    return group.rowGroup().getColumns().get(column);
  }
}
