package io.icebergexplorer.query;

import io.icebergexplorer.testkit.lake.TestLake;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongBinaryOperator;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.avro.Schema;
import org.apache.avro.file.DataFileReader;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.file.SeekableByteArrayInput;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.GenericRecord;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMappingParser;
import org.apache.iceberg.types.Conversions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.parquet.format.FileMetaData;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Util;

/** Makes the mistakes of other writers, in a table that Iceberg's own has written. */
record Miswriting(TestLake lake, Table table) {
  /**
   * Changes the entries of the current snapshot's manifests. It is given each {@code data_file}.
   */
  void entries(Consumer<GenericRecord> change) {
    table
        .currentSnapshot()
        .allManifests(table.io())
        .forEach(
            manifest ->
                records(
                    manifest.path(),
                    UnaryOperator.identity(),
                    entry -> change.accept((GenericRecord) entry.get("data_file"))));
  }

  /** Changes the current snapshot's manifest list. */
  void list(Consumer<GenericRecord> change) {
    records(table.currentSnapshot().manifestListLocation(), UnaryOperator.identity(), change);
  }

  /** Changes the text of an Avro file's schema, and then its records. */
  void records(
      String location, UnaryOperator<String> schemaChange, Consumer<GenericRecord> change) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    try (DataFileReader<GenericRecord> reader =
            new DataFileReader<>(
                new SeekableByteArrayInput(read(location)), new GenericDatumReader<>());
        DataFileWriter<GenericRecord> writer = new DataFileWriter<>(new GenericDatumWriter<>())) {
      reader.getMetaKeys().stream()
          .filter(key -> !key.startsWith("avro."))
          .forEach(key -> writer.setMeta(key, reader.getMeta(key)));
      writer.create(
          new Schema.Parser(org.apache.avro.NameValidator.NO_VALIDATION)
              .parse(schemaChange.apply(reader.getSchema().toString())),
          bytes);
      for (GenericRecord record : reader) {
        change.accept(record);
        writer.append(record);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    put(location, bytes.toByteArray());
  }

  /** The pairs of one of an entry's statistics, with the fields {@code key} and {@code value}. */
  @SuppressWarnings("unchecked")
  static List<GenericRecord> statistic(GenericRecord entry, String name) {
    return entry.get(name) == null ? List.of() : (List<GenericRecord>) entry.get(name);
  }

  /**
   * Changes the bounds of timestamps. It is given each, and how many of its units make a
   * millisecond.
   */
  void timestampBounds(LongBinaryOperator change) {
    entries(
        entry ->
            Stream.of("lower_bounds", "upper_bounds")
                .flatMap(name -> statistic(entry, name).stream())
                .forEach(
                    bound -> {
                      Type type = table.schema().findType((int) bound.get("key"));
                      if (type instanceof Types.TimestampType
                          || type instanceof Types.TimestampNanoType) {
                        long count =
                            Conversions.<Long>fromByteBuffer(
                                Types.LongType.get(), (ByteBuffer) bound.get("value"));
                        bound.put(
                            "value",
                            Conversions.toByteBuffer(
                                Types.LongType.get(),
                                change.applyAsLong(
                                    count,
                                    type instanceof Types.TimestampType ? 1000 : 1_000_000)));
                      }
                    }));
  }

  /**
   * As an import with a mapping from another start: files without ids, and statistics by that
   * mapping.
   */
  void shiftMapping(int shift) {
    String mapping = NameMappingParser.toJson(MappingUtil.create(table.schema()));
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            Pattern.compile("(?<=\"field-id\" : )\\d+")
                .matcher(mapping)
                .replaceAll(id -> String.valueOf(Integer.parseInt(id.group()) + shift)))
        .commit();
    entries(
        entry -> {
          if (entry.get("file_format").toString().equals("PARQUET")
              && (!entry.hasField("content") || entry.get("content").equals(0))) {
            dropIds(entry.get("file_path").toString());
            shiftStatistics(entry, shift);
          }
        });
  }

  static void shiftStatistics(GenericRecord entry, int shift) {
    Stream.of(
            "value_counts", "null_value_counts", "nan_value_counts", "lower_bounds", "upper_bounds")
        .flatMap(name -> statistic(entry, name).stream())
        .forEach(pair -> pair.put("key", (int) pair.get("key") + shift));
  }

  /** Commits a file that another tool wrote, as Spark's {@code add_files} does. */
  DataFile importFile(String name, byte[] content, long rows) {
    String location = table.location() + "/data/" + name;
    put(location, content);
    table
        .updateProperties()
        .set(
            TableProperties.DEFAULT_NAME_MAPPING,
            NameMappingParser.toJson(MappingUtil.create(table.schema())))
        .commit();
    DataFile file =
        DataFiles.builder(table.spec())
            .withPath(location)
            .withFileSizeInBytes(content.length)
            .withRecordCount(rows)
            .build();
    table.newFastAppend().appendFile(file).commit();
    return file;
  }

  private void dropIds(String location) {
    footer(location, footer -> footer.getSchema().forEach(SchemaElement::unsetField_id));
  }

  /** Changes a Parquet file's footer. */
  void footer(String location, Consumer<FileMetaData> change) {
    byte[] file = read(location);
    int start =
        file.length
            - 8
            - ByteBuffer.wrap(file).order(ByteOrder.LITTLE_ENDIAN).getInt(file.length - 8);
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    bytes.write(file, 0, start);
    try {
      FileMetaData footer =
          Util.readFileMetaData(new ByteArrayInputStream(file, start, file.length - start));
      change.accept(footer);
      Util.writeFileMetaData(footer, bytes);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    bytes.writeBytes(
        ByteBuffer.allocate(8)
            .order(ByteOrder.LITTLE_ENDIAN)
            .putInt(bytes.size() - start)
            .put(file, file.length - 4, 4)
            .array());
    put(location, bytes.toByteArray());
  }

  private byte[] read(String location) {
    try (InputStream content = table.io().newInputFile(location).newStream()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private void put(String location, byte[] content) {
    lake.s3().put(location.substring(lake.s3().location("").length()), content);
  }
}
