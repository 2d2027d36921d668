package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.noise;
import static io.icebergexplorer.query.SharedLake.table;
import static java.util.stream.Collectors.groupingBy;

import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Sql;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * A table whose chunks have many pages that end at different rows, with nulls and nested columns.
 */
final class PagedTable {
  /** What the files' writer leaves. */
  enum Pages {
    INDEXED,
    UNINDEXED,
    /** As DuckDB writes them. */
    ONE_TO_A_CHUNK
  }

  /** How rows are deleted. */
  enum Deletes {
    NONE,
    POSITIONS,
    VECTORS,
    KEYS
  }

  static final int FILES = 3;
  static final int ROWS = 4000;
  static final LocalDateTime START = LocalDateTime.of(2024, 2, 20, 0, 0);

  private static final StructType INNER =
      StructType.of(
          NestedField.optional(14, "x", Types.LongType.get()),
          NestedField.optional(15, "y", Types.StringType.get()));
  private static final StructType STRUCT =
      StructType.of(
          NestedField.optional(11, "a", Types.IntegerType.get()),
          NestedField.optional(12, "b", Types.StringType.get()),
          NestedField.optional(13, "c", INNER));
  private static final StructType ITEM =
      StructType.of(
          NestedField.optional(17, "p", Types.IntegerType.get()),
          NestedField.optional(18, "q", Types.StringType.get()));
  private static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "id", Types.LongType.get()),
          NestedField.optional(2, "ts", Types.TimestampType.withoutZone()),
          NestedField.optional(3, "k", Types.LongType.get()),
          NestedField.optional(4, "tag", Types.StringType.get()),
          NestedField.required(5, "wide", Types.StringType.get()),
          NestedField.optional(6, "s", STRUCT),
          NestedField.optional(7, "items", Types.ListType.ofOptional(16, ITEM)),
          NestedField.optional(
              8,
              "m",
              Types.MapType.ofOptional(19, 20, Types.StringType.get(), Types.DoubleType.get())),
          NestedField.optional(9, "flag", Types.BooleanType.get()),
          NestedField.optional(10, "amount", Types.DecimalType.of(20, 2)));

  final TableWriter writer;
  private final Random random;

  /** Also gives {@code model} the live rows, as the table {@code model}, from the whole files. */
  PagedTable(Pages pages, Deletes deletes, Random random, Statement model, Path folder)
      throws SQLException, IOException {
    this.random = random;
    writer =
        table(
            SCHEMA,
            "format-version",
            deletes == Deletes.VECTORS ? "3" : "2",
            "write.parquet.compression-codec",
            pick("zstd", "snappy", "gzip", "uncompressed"),
            "write.parquet.page-version",
            pick("v1", "v1", "v2"),
            "write.parquet.page-row-limit",
            pick("90", "250"),
            "write.parquet.page-size-bytes",
            pick("3000", "9000"),
            "write.parquet.dict-size-bytes",
            pick("2000", "20000"),
            "write.parquet.row-group-size-bytes",
            pick("500000", "9000000"));
    model.execute("CREATE TABLE model (" + DuckTypes.columns(SCHEMA.asStruct()) + ")");
    List<DataFile> files = new ArrayList<>();
    for (long first = 0; first < FILES * ROWS; first += ROWS) {
      DataFile file =
          writer.dataFile(LongStream.range(first, first + ROWS).mapToObj(this::row).toList());
      Path copy =
          Files.write(
              folder.resolve(first + ".parquet"), SharedLake.bytes(writer, file.location()));
      model.execute("INSERT INTO model FROM " + Sql.string(copy.toString()));
      if (pages == Pages.UNINDEXED) {
        new Miswriting(LAKE, writer.table())
            .footer(
                file.location(),
                footer ->
                    footer
                        .getRow_groups()
                        .forEach(
                            group ->
                                group
                                    .getColumns()
                                    .forEach(
                                        column -> {
                                          column.unsetOffset_index_offset();
                                          column.unsetColumn_index_offset();
                                        })));
      }
      files.add(
          pages == Pages.ONE_TO_A_CHUNK
              ? rewritten(file, first, model, folder.resolve("rewritten.parquet"))
              : file);
    }
    writer.commit(files, List.of());
    if (deletes != Deletes.NONE) {
      delete(deletes, files, model);
    }
  }

  private DataFile rewritten(DataFile file, long first, Statement model, Path copy)
      throws SQLException, IOException {
    model.execute(
        "COPY (FROM model WHERE id >= %s) TO %s (COMPRESSION %s)"
            .formatted(
                first,
                Sql.string(copy.toString()),
                pick("zstd", "snappy", "gzip", "lz4_raw", "uncompressed")));
    byte[] content = Files.readAllBytes(copy);
    LAKE.s3().put(SharedLake.key(file.location()), content);
    writer
        .table()
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(writer.table().schema())))
        .commit();
    return DataFiles.builder(writer.table().spec())
        .withPath(file.location())
        .withFileSizeInBytes(content.length)
        .withRecordCount(ROWS)
        .build();
  }

  /** The first and last rows of the table go too, since a peek and a top-N look there. */
  private void delete(Deletes kind, List<DataFile> files, Statement model) throws SQLException {
    List<Long> ids =
        LongStream.range(0, FILES * ROWS)
            .filter(id -> id < 5 || id >= FILES * ROWS - 5 || random.nextInt(10) == 0)
            .boxed()
            .toList();
    model.execute("DELETE FROM model WHERE id IN " + ids);
    Map<DataFile, List<Long>> positions =
        ids.stream()
            .collect(
                groupingBy(
                    id -> files.get((int) (id / ROWS)),
                    Collectors.mapping(id -> id % ROWS, Collectors.toList())));
    StructType key = writer.table().schema().select("id").asStruct();
    writer.commit(
        List.of(),
        switch (kind) {
          case VECTORS -> writer.vectors(positions);
          case KEYS ->
              List.of(
                  writer.equalityDeletes(
                      List.of("id"),
                      ids.stream().map(id -> TableWriter.record(key, id)).toArray(Record[]::new)));
          case POSITIONS, NONE -> List.of(writer.positionDeletes(positions));
        });
  }

  private Record row(long id) {
    StructType struct = writer.table().schema().findType("s").asStructType();
    StructType item = writer.table().schema().findType("items.element").asStructType();
    Map<String, Double> map = new LinkedHashMap<>();
    IntStream.range(0, random.nextInt(3))
        .forEach(
            i ->
                map.put(
                    "k" + i,
                    orNull(random.nextInt(4) == 0 ? Double.NaN : random.nextInt(100) / 4.0)));
    // Whole pages of some columns are null.
    boolean inGap = id % 1500 > 1100;
    return writer.row(
        id,
        id % 3000 > 2700 ? null : START.plusMinutes(10 * id),
        orNull((long) random.nextInt(FILES * ROWS)),
        inGap ? null : "tag " + (id / 700 + random.nextInt(2)),
        text(200),
        orNull(
            TableWriter.record(
                struct,
                orNull((int) id / 10),
                orNull(text(80)),
                orNull(
                    TableWriter.record(
                        struct.fieldType("c").asStructType(),
                        orNull(random.nextLong()),
                        orNull(text(30)))))),
        inGap
            ? null
            : IntStream.range(0, random.nextInt(4))
                .mapToObj(i -> orNull(TableWriter.record(item, orNull(i), orNull(text(50)))))
                .toList(),
        orNull(map),
        orNull(random.nextBoolean()),
        orNull(BigDecimal.valueOf(random.nextInt(100_000), 2)));
  }

  private String text(int longest) {
    return noise(random.nextLong()).substring(0, random.nextInt(longest));
  }

  private <T> T orNull(T value) {
    return random.nextInt(8) == 0 ? null : value;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }
}
