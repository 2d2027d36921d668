package io.icebergexplorer.query.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.storage.Slice;
import io.icebergexplorer.storage.Span;
import io.icebergexplorer.text.ByteSizes;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.IntToLongFunction;
import java.util.function.ToIntFunction;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.util.ByteBuffers;
import org.apache.parquet.format.ColumnChunk;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** A Parquet file's parsed footer. */
public final class Footer {
  /** The footer's length and the magic number. */
  public static final int TRAILER = 8;

  private static final long LONGEST_INDEX = 4 * ByteSizes.MIB;

  /** One column of one row group. */
  public record Chunk(int rowGroup, int column, long offset, long length) {
    public long end() {
      return offset + length;
    }
  }

  private final FileMetaData metadata;
  private final SchemaReader schema;
  private final long[] firstRows;
  private final int length;
  private final long offsetInFile;

  private Footer(FileMetaData metadata, int length, long fileLength) {
    this.offsetInFile = fileLength - length;
    this.metadata = metadata;
    this.length = length;
    this.schema = new SchemaReader(metadata.getSchema());
    this.firstRows = new long[rowGroups() + 1];
    for (int group = 0; group < rowGroups(); group++) {
      firstRows[group + 1] = firstRows[group] + rows(group);
    }
  }

  /**
   * How many bytes at the file's end the footer takes.
   *
   * @throws IOException if the bytes do not end a Parquet file
   */
  public static int lengthIn(byte[] tail, long fileLength) throws IOException {
    String magic = tail.length < TRAILER ? "" : new String(tail, tail.length - 4, 4, UTF_8);
    if (magic.equals("PARE")) {
      throw new EncryptedFileException();
    }
    if (!magic.equals("PAR1")) {
      throw new IOException(
          "it does not end as a Parquet file does, so it may have been cut short");
    }
    long length =
        Integer.toUnsignedLong(
                ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt(tail.length - TRAILER))
            + TRAILER;
    if (length > fileLength || length > 256 * ByteSizes.MIB) {
      throw new IOException("its footer claims " + length + " of its " + fileLength + " bytes");
    }
    return (int) length;
  }

  /** Parses the footer at the end of {@code tail}, which must hold all of it. */
  public static Footer parse(byte[] tail, long fileLength) throws IOException {
    int length = lengthIn(tail, fileLength);
    try {
      FileMetaData metadata =
          Util.readFileMetaData(
              new ByteArrayInputStream(tail, tail.length - length, length - TRAILER));
      if (metadata.isSetEncryption_algorithm()) {
        throw new EncryptedFileException();
      }
      Footer footer = new Footer(metadata, length, fileLength);
      for (int group = 0; group < footer.rowGroups(); group++) {
        List<Chunk> chunks = footer.chunks(group);
        if (chunks.size() != footer.schema.leaves().size()
            || chunks.stream()
                .anyMatch(
                    chunk ->
                        chunk.offset() < 0
                            || chunk.length() < 0
                            || chunk.end() > fileLength - length)) {
          throw new IOException("its footer describes columns that lie outside it");
        }
      }
      return footer;
    } catch (RuntimeException e) {
      throw new IOException("its footer cannot be parsed", e);
    }
  }

  public int length() {
    return length;
  }

  public FileNode.Struct schema() {
    return schema.root();
  }

  /** Equal for files whose local copies DuckDB reads with the same types. */
  public List<SchemaElement> localSchema() {
    return schema.localElements();
  }

  public int rowGroups() {
    return metadata.getRow_groupsSize();
  }

  public long rows() {
    return firstRows[rowGroups()];
  }

  public long rows(int rowGroup) {
    return rowGroup(rowGroup).getNum_rows();
  }

  /** The position in the file of the group's first row, which position deletes count from. */
  public long firstRow(int rowGroup) {
    return firstRows[rowGroup];
  }

  /** The chunks of these fields. */
  public List<Chunk> chunks(int rowGroup, List<FileNode.Field> fields) {
    List<Chunk> all = chunks(rowGroup);
    return fields.stream()
        .flatMap(field -> all.subList(field.firstChunk(), field.endChunk()).stream())
        .toList();
  }

  public List<Chunk> chunks(int rowGroup) {
    List<ColumnChunk> columns = rowGroup(rowGroup).getColumns();
    return IntStream.range(0, columns.size())
        .mapToObj(
            column -> {
              ColumnMetaData chunk = columns.get(column).getMeta_data();
              return new Chunk(rowGroup, column, start(chunk), chunk.getTotal_compressed_size());
            })
        .toList();
  }

  /** What the group's statistics say, with columns found through {@code mappedSchema}. */
  public Facts facts(int rowGroup, FileNode.Struct mappedSchema) {
    return statistics(rowGroup, mappedSchema);
  }

  /** Whether the group has page indexes or bloom filters. */
  public boolean hasIndexes(int rowGroup) {
    return rowGroup(rowGroup).getColumns().stream()
        .anyMatch(
            column ->
                column.isSetOffset_index_offset()
                    || column.getMeta_data().isSetBloom_filter_offset());
  }

  /** Where the group's page indexes lie. Empty if it has none, or none that is of use. */
  public List<Span.Range> indexRanges(int rowGroup) {
    List<ColumnChunk> columns = rowGroup(rowGroup).getColumns();
    Optional<Span.Range> offsets =
        span(columns, ColumnChunk::getOffset_index_offset, ColumnChunk::getOffset_index_length);
    return offsets.isEmpty()
            || !columns.stream()
                .allMatch(column -> PageCutter.knows(column.getMeta_data().getCodec()))
        ? List.of()
        : Stream.concat(
                span(
                    columns,
                    ColumnChunk::getColumn_index_offset,
                    ColumnChunk::getColumn_index_length)
                    .stream(),
                offsets.stream())
            .toList();
  }

  /** The group's page indexes, from slices that hold its {@link #indexRanges}. */
  public PageIndex pageIndex(int rowGroup, FileNode.Struct mappedSchema, List<Slice> bytes) {
    return new PageIndex(statistics(rowGroup, mappedSchema), chunks(rowGroup), bytes);
  }

  /**
   * The first rows of a group that has no page index.
   *
   * @param rows those that the bytes should hold
   * @param mostRows to take from those bytes
   * @param leastBytes to take of each chunk after its dictionary
   * @param times how many times more to take, after a guess that fell short
   */
  public RowRun guessStart(
      int rowGroup, List<Chunk> wanted, long rows, long mostRows, long leastBytes, long times) {
    return new RowRun(
        rowGroup,
        0,
        Math.min(mostRows, rows(rowGroup)),
        wanted.stream()
            .map(
                chunk -> {
                  ChunkPages pages = pages(chunk, FileNode.Kind.OTHER);
                  // Twice their share, since rows differ in length.
                  long length =
                      pages.dictionaryBytes()
                          + times * Math.max(leastBytes, pages.leastToDecompress())
                          + (long) (2.0 * rows / rows(rowGroup) * pages.dataBytes());
                  return new RowRun.Pages(
                      chunk,
                      0,
                      chunk.offset(),
                      Math.min(chunk.end(), chunk.offset() + length),
                      0,
                      List.of());
                })
            .toList());
  }

  public long dictionaryBytes(Chunk chunk) {
    return pages(chunk, FileNode.Kind.OTHER).dictionaryBytes();
  }

  PageCutter cutter(Chunk chunk) {
    return new PageCutter(
        schema.leaves().get(chunk.column()),
        schema.path(chunk.column()),
        rowGroup(chunk.rowGroup()).getColumns().get(chunk.column()).getMeta_data().getCodec());
  }

  private Optional<Span.Range> span(
      List<ColumnChunk> columns,
      ToLongFunction<ColumnChunk> offset,
      ToIntFunction<ColumnChunk> length) {
    long start = Long.MAX_VALUE;
    long end = 0;
    for (ColumnChunk column : columns) {
      if (offset.applyAsLong(column) > 0 && length.applyAsInt(column) > 0) {
        start = Math.min(start, offset.applyAsLong(column));
        end = Math.max(end, offset.applyAsLong(column) + length.applyAsInt(column));
      }
    }
    return start < end && end <= offsetInFile && end - start <= LONGEST_INDEX
        ? Optional.of(new Span.Range(start, (int) (end - start)))
        : Optional.empty();
  }

  private RowGroupFacts statistics(int rowGroup, FileNode.Struct mappedSchema) {
    return new RowGroupFacts(
        rowGroup(rowGroup), mappedSchema, schema.leaves(), metadata.isSetColumn_orders());
  }

  /** What the group's bloom filters say, as far as {@code bytes} can give them. */
  public Facts bloomFacts(
      int rowGroup, FileNode.Struct mappedSchema, Function<Span.Range, Optional<byte[]>> bytes) {
    return new BloomFacts(rowGroup(rowGroup), mappedSchema, bytes);
  }

  public ChunkPages pages(int rowGroup, FileNode.Leaf leaf) {
    return pages(chunks(rowGroup).get(leaf.chunk()), leaf.kind());
  }

  private ChunkPages pages(Chunk chunk, FileNode.Kind kind) {
    return new ChunkPages(
        rowGroup(chunk.rowGroup()).getColumns().get(chunk.column()),
        chunk,
        kind,
        schema.leaves().get(chunk.column()));
  }

  /**
   * A local file of a row group's first rows. Only the columns that have a start can be read in it.
   */
  public byte[] fileOfStarts(int rowGroup, Map<Integer, ChunkStart> starts, long rows) {
    ByteArrayOutputStream file = new ByteArrayOutputStream();
    file.writeBytes("PAR1".getBytes(UTF_8));
    Map<Integer, Copied> copies = new HashMap<>();
    starts.forEach(
        (column, start) -> {
          copies.put(
              column,
              new Copied(
                  file.size(), OptionalLong.empty(), start.pages().remaining(), start.values()));
          file.writeBytes(ByteBuffers.toByteArray(start.pages()));
        });
    file.writeBytes(localCopy(rowGroup, rows, copies, file.size()));
    return file.toByteArray();
  }

  /**
   * Some pages of a chunk, in a local file.
   *
   * @param dictionaryBytes empty if they start as the chunk does
   */
  record Copied(long offset, OptionalLong dictionaryBytes, long length, long values) {}

  /** The footer, at {@code offset}, of a file of some rows. Reading another column there fails. */
  byte[] localCopy(int rowGroup, long rows, Map<Integer, Copied> copies, long offset) {
    RowGroup group =
        relocate(
                rowGroup,
                column ->
                    Optional.ofNullable(copies.get(column)).map(Copied::offset).orElse(offset))
            .setNum_rows(rows);
    // DuckDB compares these counts even for columns that it does not read.
    group.getColumns().forEach(column -> column.getMeta_data().setNum_values(rows));
    copies.forEach(
        (column, copy) -> {
          ColumnMetaData chunk = group.getColumns().get(column).getMeta_data();
          chunk.setNum_values(copy.values()).setTotal_compressed_size(copy.length());
          copy.dictionaryBytes()
              .ifPresent(
                  bytes -> {
                    chunk
                        .setData_page_offset(copy.offset() + bytes)
                        .setDictionary_page_offset(copy.offset());
                    chunk.setDictionary_page_offsetIsSet(bytes > 0);
                  });
        });
    return localCopy(List.of(group));
  }

  /** The footer of a local file that holds one row group, with its chunks at new offsets. */
  public byte[] localCopy(int rowGroup, IntToLongFunction offsets) {
    return localCopy(List.of(relocate(rowGroup, offsets)));
  }

  /** The footer that makes the whole file a local copy, with its chunks where they are. */
  public byte[] localCopy() {
    return localCopy(
        IntStream.range(0, rowGroups())
            .mapToObj(
                group -> {
                  List<Chunk> chunks = chunks(group);
                  return relocate(group, column -> chunks.get(column).offset());
                })
            .toList());
  }

  private byte[] localCopy(List<RowGroup> groups) {
    FileMetaData local =
        new FileMetaData(
            metadata.getVersion(),
            schema.localElements(),
            groups.stream().mapToLong(RowGroup::getNum_rows).sum(),
            groups);
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    try {
      Util.writeFileMetaData(local, out);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    out.writeBytes(
        ByteBuffer.allocate(TRAILER)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(out.size())
            .put("PAR1".getBytes(UTF_8))
            .array());
    return out.toByteArray();
  }

  /**
   * Leaves out page indexes and bloom filters, which are not fetched, and statistics, which have
   * done their work: DuckDB would trust them on NaN and on values that older writers misordered.
   */
  private RowGroup relocate(int rowGroup, IntToLongFunction offsets) {
    RowGroup original = rowGroup(rowGroup);
    List<ColumnChunk> columns = new ArrayList<>();
    for (ColumnChunk column : original.getColumns()) {
      ColumnMetaData from = column.getMeta_data();
      long start = offsets.applyAsLong(columns.size());
      long firstDataPage = start + Math.max(0, from.getData_page_offset() - start(from));
      ColumnMetaData to =
          new ColumnMetaData(
              from.getType(),
              from.getEncodings(),
              schema.path(columns.size()).names(),
              from.getCodec(),
              from.getNum_values(),
              from.getTotal_uncompressed_size(),
              from.getTotal_compressed_size(),
              firstDataPage);
      if (firstDataPage > start) {
        to.setDictionary_page_offset(start);
      }
      columns.add(new ColumnChunk(start).setMeta_data(to));
    }
    return new RowGroup(columns, original.getTotal_byte_size(), original.getNum_rows());
  }

  private RowGroup rowGroup(int index) {
    return metadata.getRow_groups().get(index);
  }

  /** Some writers record an offset of 0 for a page that is not there. */
  private static long start(ColumnMetaData chunk) {
    long dictionary = chunk.getDictionary_page_offset();
    return dictionary > 0
            && (dictionary < chunk.getData_page_offset() || chunk.getData_page_offset() == 0)
        ? dictionary
        : chunk.getData_page_offset();
  }
}
