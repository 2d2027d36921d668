package io.icebergexplorer.query.parquet;

import com.google.common.collect.Range;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.storage.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnIndex;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.PageEncodingStats;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** What a footer says of the pages of one chunk. */
public final class ChunkPages {
  /**
   * Room for the header of the page in which a guess ends, which tells how much of it is lacking.
   */
  private static final int HEADER_BYTES = 256;

  private static final int ZSTD_BLOCK = 128 * 1024;

  private final ColumnChunk column;
  private final Footer.Chunk chunk;
  private final FileNode.Kind kind;
  private final SchemaElement element;

  ChunkPages(ColumnChunk column, Footer.Chunk chunk, FileNode.Kind kind, SchemaElement element) {
    this.column = column;
    this.chunk = chunk;
    this.kind = kind;
    this.element = element;
  }

  public long dictionaryBytes() {
    return Longs.constrainToRange(
        column.getMeta_data().getData_page_offset() - chunk.offset(), 0, chunk.length());
  }

  public long dataBytes() {
    return chunk.length() - dictionaryBytes();
  }

  /** Zstd gives nothing until it has a whole block, or a whole page if that is shorter. */
  long leastToDecompress() {
    ColumnMetaData metadata = column.getMeta_data();
    double ratio =
        Math.min(1, 1.5 * chunk.length() / Math.max(1, metadata.getTotal_uncompressed_size()));
    int pages =
        metadata.isSetEncoding_stats()
            ? metadata.getEncoding_stats().stream()
                .filter(kind -> kind.getPage_type() != PageType.DICTIONARY_PAGE)
                .mapToInt(PageEncodingStats::getCount)
                .sum()
            : 1;
    return metadata.getCodec() != CompressionCodec.ZSTD
        ? 0
        : HEADER_BYTES
            + Math.min((long) (ratio * ZSTD_BLOCK), 2 * dataBytes() / Math.max(1, pages));
  }

  /** If so, a reader can tell from the dictionary that a value is absent. */
  public boolean isAllInDictionary() {
    ColumnMetaData metadata = column.getMeta_data();
    return metadata.isSetEncoding_stats()
        && metadata.getEncoding_stats().stream()
            .filter(pages -> pages.getPage_type() != PageType.DICTIONARY_PAGE)
            .allMatch(pages -> PageCutter.usesDictionary(pages.getEncoding()));
  }

  /** The dictionary, and about as many bytes as the first rows take. */
  public Span.Range start(int rows) {
    double share = (double) rows / Math.max(1, column.getMeta_data().getNum_values());
    return new Span.Range(
        chunk.offset(),
        Ints.saturatedCast(
            Math.min(
                chunk.length(), dictionaryBytes() + (long) (share * dataBytes()) + HEADER_BYTES)));
  }

  /** Where the bounds of the pages lie, if the writer left them. */
  public Optional<Span.Range> index() {
    return Optional.of(
            new Span.Range(column.getColumn_index_offset(), column.getColumn_index_length()))
        .filter(range -> range.offset() > 0 && range.length() > 0);
  }

  /** The bounds of the pages that hold values, from the bytes at {@link #index}. */
  public List<Range<Value>> bounds(byte[] index, Type type) throws IOException {
    ColumnIndex pages = Util.readColumnIndex(new ByteArrayInputStream(index));
    if (pages.getMin_valuesSize() != pages.getNull_pagesSize()
        || pages.getMax_valuesSize() != pages.getNull_pagesSize()) {
      throw new IOException("its column index is uneven");
    }
    List<Range<Value>> bounds = new ArrayList<>();
    for (int page = 0; page < pages.getNull_pagesSize(); page++) {
      Optional<Value> min =
          RowGroupFacts.decode(
              ByteBuffers.toByteArray(pages.getMin_values().get(page)), kind, element, type);
      Optional<Value> max =
          RowGroupFacts.decode(
              ByteBuffers.toByteArray(pages.getMax_values().get(page)), kind, element, type);
      if (!pages.getNull_pages().get(page) && min.isPresent() && max.isPresent()) {
        bounds.add(Range.encloseAll(List.of(min.get(), max.get())));
      }
    }
    return bounds;
  }
}
