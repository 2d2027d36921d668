package io.icebergexplorer.query.parquet;

import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.storage.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.HexFormat;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.parquet.column.values.bloomfilter.BlockSplitBloomFilter;
import org.apache.parquet.column.values.bloomfilter.BloomFilter;
import org.apache.parquet.format.BloomFilterHeader;
import org.apache.parquet.format.ColumnMetaData;
import org.apache.parquet.format.RowGroup;
import org.apache.parquet.format.Util;
import org.apache.parquet.io.api.Binary;

/**
 * What a row group's bloom filters say.
 *
 * @param bytes gives the part of the file that holds a filter, if it is at hand
 */
record BloomFacts(
    RowGroup rowGroup, FileNode.Struct schema, Function<Span.Range, Optional<byte[]>> bytes)
    implements Facts {
  private static final int MOST_PROBES = 1000;
  private static final int LONGEST = 8 << 20;

  @Override
  public ValueSet values(NestedField column) {
    return ValueSet.ANY;
  }

  @Override
  public boolean mayHold(NestedField column, ValueSet wanted) {
    Optional<FileNode.Leaf> leaf =
        RowGroupFacts.leaf(schema, column.fieldId())
            .filter(
                stored ->
                    (column.type().typeId() + " " + stored.kind())
                        .matches(
                            "(INTEGER|LONG) INT(32|64)|STRING STRING|(UUID|FIXED|BINARY) (UUID|BYTES)"));
    if (leaf.isEmpty()
        || RowColumn.of(column).isPresent()
        || wanted.hasNull()
        || wanted.values().asRanges().size() > MOST_PROBES) {
      return true;
    }
    ColumnMetaData chunk = rowGroup.getColumns().get(leaf.get().chunk()).getMeta_data();
    // Without a recorded length, reading a filter would have no price.
    boolean recorded =
        chunk.getBloom_filter_offset() > 0
            && chunk.getBloom_filter_length() > 0
            && chunk.getBloom_filter_length() <= LONGEST;
    return wanted
        .points()
        .filter(points -> recorded)
        .flatMap(
            points ->
                bytes
                    .apply(
                        new Span.Range(
                            chunk.getBloom_filter_offset(), chunk.getBloom_filter_length()))
                    .flatMap(BloomFacts::parse)
                    .map(
                        filter ->
                            points.stream()
                                .anyMatch(
                                    point ->
                                        filter.findHash(hash(filter, point, leaf.get().kind())))))
        .orElse(true);
  }

  /** A number that the column cannot hold hashes as some other, which is harmless. */
  private static long hash(BloomFilter filter, Value value, FileNode.Kind kind) {
    if (value instanceof Value.Bytes text) {
      return filter.hash(Binary.fromConstantByteArray(HexFormat.of().parseHex(text.hex())));
    }
    BigDecimal number = ((Value.Exact) value).number();
    return kind == FileNode.Kind.INT32
        ? filter.hash(number.intValue())
        : filter.hash(number.longValue());
  }

  private static Optional<BloomFilter> parse(byte[] stored) {
    try {
      InputStream content = new ByteArrayInputStream(stored);
      BloomFilterHeader header = Util.readBloomFilterHeader(content);
      byte[] bits = content.readAllBytes();
      boolean known =
          header.getAlgorithm().isSetBLOCK()
              && header.getHash().isSetXXHASH()
              && header.getCompression().isSetUNCOMPRESSED()
              && header.getNumBytes() == bits.length
              && bits.length >= 32;
      return known ? Optional.of(new BlockSplitBloomFilter(bits)) : Optional.empty();
    } catch (IOException | RuntimeException e) {
      return Optional.empty();
    }
  }
}
