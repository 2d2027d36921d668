package io.icebergexplorer.query.parquet;

import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import com.google.common.io.ByteStreams;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.lz4.BlockLZ4CompressorInputStream;
import org.apache.commons.compress.compressors.snappy.SnappyCompressorInputStream;
import org.apache.parquet.bytes.ByteBufferInputStream;
import org.apache.parquet.bytes.BytesInput;
import org.apache.parquet.bytes.BytesUtils;
import org.apache.parquet.bytes.HeapByteBufferAllocator;
import org.apache.parquet.column.ColumnDescriptor;
import org.apache.parquet.column.ValuesType;
import org.apache.parquet.column.values.ValuesReader;
import org.apache.parquet.column.values.ValuesWriter;
import org.apache.parquet.column.values.plain.BooleanPlainValuesWriter;
import org.apache.parquet.column.values.plain.FixedLenByteArrayPlainValuesWriter;
import org.apache.parquet.column.values.plain.PlainValuesWriter;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridDecoder;
import org.apache.parquet.column.values.rle.RunLengthBitPackingHybridEncoder;
import org.apache.parquet.format.CompressionCodec;
import org.apache.parquet.format.DataPageHeader;
import org.apache.parquet.format.DataPageHeaderV2;
import org.apache.parquet.format.Encoding;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.PageType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.ParquetDecodingException;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName;
import org.apache.parquet.schema.Type.Repetition;
import org.jspecify.annotations.Nullable;

/**
 * Copies some rows of a data page into a new one. Each column ends its pages where it likes, and a
 * file's columns must all start at the same row. It can also take the first rows of a page that has
 * come only in part, since some writers make one page of a whole chunk.
 */
final class PageCutter {
  private static final int FIRST_BUFFER = 4096;
  private static final int MOST_BUFFER = 1 << 20;
  private static final int MOST_OF_A_PART = 16 << 20;
  private static final int SNAPPY_WINDOW = 1 << 16;

  /**
   * What went into the new page.
   *
   * @param rows those that start in it
   * @param sawNextRow whether it stopped because another row began, so that its last is whole
   */
  record Cut(int values, int rows, boolean sawNextRow) {}

  private interface Levels {
    int next() throws IOException;
  }

  /** Moves a page's values that are not null. */
  private interface ValueCopier {
    /** False if the page's bytes have run out. */
    boolean next(boolean keep) throws IOException;

    BytesInput kept() throws IOException;
  }

  private record OpenPage(
      int values,
      Levels repetition,
      Levels definition,
      Encoding encoding,
      ByteBufferInputStream data) {}

  private final ColumnDescriptor column;
  private final CompressionCodec codec;

  PageCutter(SchemaElement leaf, SchemaReader.LeafPath path, CompressionCodec codec) {
    String type = leaf.getType().name().replaceFirst("^BYTE_ARRAY", "BINARY");
    this.column =
        new ColumnDescriptor(
            path.names().toArray(String[]::new),
            new PrimitiveType(
                Repetition.OPTIONAL,
                PrimitiveTypeName.valueOf(type),
                leaf.getType_length(),
                leaf.getName()),
            path.repetition(),
            path.definition());
    this.codec = codec;
  }

  static boolean knows(@Nullable CompressionCodec codec) {
    return String.valueOf(codec).matches("UNCOMPRESSED|SNAPPY|GZIP|ZSTD|LZ4_RAW");
  }

  static boolean usesDictionary(Encoding encoding) {
    return encoding == Encoding.PLAIN_DICTIONARY || encoding == Encoding.RLE_DICTIONARY;
  }

  /** If so, each value is a row. */
  boolean isFlat() {
    return column.getMaxRepetitionLevel() == 0;
  }

  /** Writes a page of at most {@code take} rows, after the first {@code skip}. */
  Cut cut(PageHeader header, byte[] body, long skip, long take, OutputStream out)
      throws IOException {
    boolean whole = body.length == header.getCompressed_page_size();
    OpenPage page =
        header.isSetData_page_header_v2()
            ? openV2(header, body, whole)
            : openV1(header, body, whole);
    boolean ids = usesDictionary(page.encoding());
    if (!whole && (page.data().available() == 0 || !(ids || page.encoding() == Encoding.PLAIN))) {
      return new Cut(0, 0, false);
    }
    ValueCopier copier = ids ? idCopier(page, whole) : plainCopier(page, whole);
    RunLengthBitPackingHybridEncoder repetitions = encoder(width(column.getMaxRepetitionLevel()));
    RunLengthBitPackingHybridEncoder definitions = encoder(width(column.getMaxDefinitionLevel()));
    long started = 0;
    int values = 0;
    int nulls = 0;
    boolean sawNextRow = false;
    for (int i = 0; i < page.values(); i++) {
      int repetition = page.repetition().next();
      int definition = page.definition().next();
      long row = repetition == 0 ? started : started - 1;
      sawNextRow = row == skip + take;
      // A page without an index can start inside a row, which is then the one before its first.
      boolean keep = row >= skip || skip == 0;
      boolean present = definition == column.getMaxDefinitionLevel();
      if (sawNextRow || (present && !copier.next(keep))) {
        break;
      }
      started = row + 1;
      if (keep) {
        repetitions.writeInt(repetition);
        definitions.writeInt(definition);
        values++;
        nulls += present ? 0 : 1;
      }
    }
    Cut cut = new Cut(values, (int) Math.max(0, started - skip), sawNextRow);
    if (values > 0) {
      write(
          cut,
          nulls,
          ids,
          isFlat() ? BytesInput.empty() : repetitions.toBytes(),
          column.getMaxDefinitionLevel() == 0 ? BytesInput.empty() : definitions.toBytes(),
          copier.kept(),
          out);
    }
    return cut;
  }

  /** Only the second version of a page can be left uncompressed in a compressed chunk. */
  private static void write(
      Cut cut,
      int nulls,
      boolean ids,
      BytesInput repetitions,
      BytesInput definitions,
      BytesInput values,
      OutputStream out)
      throws IOException {
    BytesInput body = BytesInput.concat(repetitions, definitions, values);
    int size = Math.toIntExact(body.size());
    Util.writePageHeader(
        new PageHeader(PageType.DATA_PAGE_V2, size, size)
            .setData_page_header_v2(
                new DataPageHeaderV2(
                        cut.values(),
                        nulls,
                        cut.rows(),
                        ids ? Encoding.RLE_DICTIONARY : Encoding.PLAIN,
                        (int) definitions.size(),
                        (int) repetitions.size())
                    .setIs_compressed(false)),
        out);
    body.writeAllTo(out);
  }

  private OpenPage openV1(PageHeader header, byte[] body, boolean whole) throws IOException {
    DataPageHeader page = header.getData_page_header();
    ByteBufferInputStream data =
        decompress(body, 0, codec, header.getUncompressed_page_size(), whole);
    ValuesReader repetition =
        reader(
            page.getRepetition_level_encoding(),
            ValuesType.REPETITION_LEVEL,
            page.getNum_values(),
            data);
    ValuesReader definition =
        reader(
            page.getDefinition_level_encoding(),
            ValuesType.DEFINITION_LEVEL,
            page.getNum_values(),
            data);
    return new OpenPage(
        page.getNum_values(),
        repetition::readInteger,
        definition::readInteger,
        page.getEncoding(),
        data);
  }

  private OpenPage openV2(PageHeader header, byte[] body, boolean whole) throws IOException {
    DataPageHeaderV2 page = header.getData_page_header_v2();
    int repetitionBytes = page.getRepetition_levels_byte_length();
    int levelBytes = repetitionBytes + page.getDefinition_levels_byte_length();
    if (levelBytes > body.length) {
      throw new EOFException("a page ends inside its levels");
    }
    return new OpenPage(
        page.getNum_values(),
        levels(column.getMaxRepetitionLevel(), new ByteArrayInputStream(body, 0, repetitionBytes)),
        levels(
            column.getMaxDefinitionLevel(),
            new ByteArrayInputStream(body, repetitionBytes, levelBytes - repetitionBytes)),
        page.getEncoding(),
        decompress(
            body,
            levelBytes,
            page.isIs_compressed() ? codec : CompressionCodec.UNCOMPRESSED,
            header.getUncompressed_page_size() - levelBytes,
            whole));
  }

  private static Levels levels(int deepest, InputStream bytes) {
    return deepest == 0
        ? () -> 0
        : new RunLengthBitPackingHybridDecoder(width(deepest), bytes)::readInt;
  }

  /** Streams, unlike the usual decoders of a whole page, give what they can of a part. */
  private static ByteBufferInputStream decompress(
      byte[] body, int from, CompressionCodec codec, int length, boolean whole) throws IOException {
    InputStream stored = new ByteArrayInputStream(body, from, body.length - from);
    ByteArrayOutputStream plain = new ByteArrayOutputStream();
    try (InputStream in =
        switch (length == 0 ? CompressionCodec.UNCOMPRESSED : codec) {
          case UNCOMPRESSED -> stored;
          case SNAPPY -> new SnappyCompressorInputStream(stored, SNAPPY_WINDOW);
          case GZIP -> new GZIPInputStream(stored);
          case ZSTD -> new ZstdInputStreamNoFinalizer(stored);
          case LZ4_RAW -> new BlockLZ4CompressorInputStream(stored);
          case LZO, BROTLI, LZ4 -> throw new IOException("its codec is " + codec);
        }) {
      ByteStreams.limit(in, whole ? length : Math.min(length, MOST_OF_A_PART)).transferTo(plain);
    } catch (IOException e) {
      if (whole) {
        throw e;
      }
    }
    if (whole && plain.size() < length) {
      throw new EOFException("a page is shorter than its header says");
    }
    return ByteBufferInputStream.wrap(ByteBuffer.wrap(plain.toByteArray()));
  }

  /** The numbers of dictionary entries stay as they are, so the dictionary need not be decoded. */
  private static ValueCopier idCopier(OpenPage page, boolean whole) throws IOException {
    int width = page.data().available() == 0 ? 0 : page.data().read();
    RunLengthBitPackingHybridDecoder from =
        new RunLengthBitPackingHybridDecoder(width, page.data());
    RunLengthBitPackingHybridEncoder to = encoder(width);
    return new ValueCopier() {
      @Override
      public boolean next(boolean keep) throws IOException {
        // The decoder fills a run that was cut short with zeros, so a part's last run is not used.
        if (!whole && page.data().available() < 2 * Long.BYTES) {
          return false;
        }
        int id = from.readInt();
        if (!whole && page.data().available() == 0) {
          return false;
        }
        if (keep) {
          to.writeInt(id);
        }
        return true;
      }

      @Override
      public BytesInput kept() throws IOException {
        return BytesInput.concat(BytesInput.from(new byte[] {(byte) width}), to.toBytes());
      }
    };
  }

  private ValueCopier plainCopier(OpenPage page, boolean whole) throws IOException {
    PrimitiveTypeName type = column.getPrimitiveType().getPrimitiveTypeName();
    // Past the end, the reader of booleans gives false where the others throw.
    long most = whole ? Long.MAX_VALUE : (long) Byte.SIZE * page.data().available();
    ValuesReader from = reader(page.encoding(), ValuesType.VALUES, page.values(), page.data());
    HeapByteBufferAllocator heap = HeapByteBufferAllocator.getInstance();
    ValuesWriter to =
        switch (type) {
          case BOOLEAN -> new BooleanPlainValuesWriter();
          case INT96 -> new FixedLenByteArrayPlainValuesWriter(12, FIRST_BUFFER, MOST_BUFFER, heap);
          case FIXED_LEN_BYTE_ARRAY ->
              new FixedLenByteArrayPlainValuesWriter(
                  column.getPrimitiveType().getTypeLength(), FIRST_BUFFER, MOST_BUFFER, heap);
          case INT32, INT64, FLOAT, DOUBLE, BINARY ->
              new PlainValuesWriter(FIRST_BUFFER, MOST_BUFFER, heap);
        };
    return new ValueCopier() {
      private long read;

      @Override
      public boolean next(boolean keep) {
        try {
          if (read++ == most) {
            return false;
          } else if (!keep) {
            from.skip();
            return true;
          }
          switch (type) {
            case BOOLEAN -> to.writeBoolean(from.readBoolean());
            case INT32 -> to.writeInteger(from.readInteger());
            case INT64 -> to.writeLong(from.readLong());
            case FLOAT -> to.writeFloat(from.readFloat());
            case DOUBLE -> to.writeDouble(from.readDouble());
            case INT96, FIXED_LEN_BYTE_ARRAY, BINARY -> to.writeBytes(from.readBytes());
          }
          return true;
        } catch (ParquetDecodingException e) {
          if (whole) {
            throw e;
          }
          return false;
        }
      }

      @Override
      public BytesInput kept() {
        return to.getBytes();
      }
    };
  }

  private ValuesReader reader(
      Encoding encoding, ValuesType kind, int values, ByteBufferInputStream data)
      throws IOException {
    ValuesReader reader =
        org.apache.parquet.column.Encoding.valueOf(encoding.name()).getValuesReader(column, kind);
    reader.initFromPage(values, data);
    return reader;
  }

  private static RunLengthBitPackingHybridEncoder encoder(int width) {
    return new RunLengthBitPackingHybridEncoder(
        width, FIRST_BUFFER, MOST_BUFFER, HeapByteBufferAllocator.getInstance());
  }

  private static int width(int deepest) {
    return BytesUtils.getWidthFromMaxInt(deepest);
  }
}
