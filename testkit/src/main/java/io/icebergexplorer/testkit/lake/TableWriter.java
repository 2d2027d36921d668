package io.icebergexplorer.testkit.lake;

import static java.util.stream.Collectors.groupingBy;

import io.icebergexplorer.sandbox.demo.WithoutHadoopDefaults;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.iceberg.AppendFiles;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.PartitionKey;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.RowDelta;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableProperties;
import org.apache.iceberg.data.GenericFileWriterFactory;
import org.apache.iceberg.data.GenericRecord;
import org.apache.iceberg.data.InternalRecordWrapper;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.deletes.BaseDVFileWriter;
import org.apache.iceberg.deletes.PositionDelete;
import org.apache.iceberg.encryption.EncryptedFiles;
import org.apache.iceberg.encryption.EncryptedOutputFile;
import org.apache.iceberg.encryption.EncryptionKeyMetadata;
import org.apache.iceberg.io.FanoutDataWriter;
import org.apache.iceberg.io.FileWriter;
import org.apache.iceberg.io.OutputFileFactory;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/** Writes data and delete files with Iceberg's own writers, in the table's default format. */
public record TableWriter(Table table) {
  /** A row of the current schema, with its values in order. */
  public Record row(@Nullable Object... values) {
    return record(table.schema().asStruct(), values);
  }

  public static Record record(StructType type, @Nullable Object... values) {
    Record row = GenericRecord.create(type);
    for (int i = 0; i < values.length; i++) {
      row.set(i, values[i]);
    }
    return row;
  }

  public List<DataFile> append(Record... rows) {
    return append(List.of(rows));
  }

  /** Commits one file for each partition that the rows fall in. */
  public List<DataFile> append(List<Record> rows) {
    List<DataFile> files = byPartition(rows).stream().map(this::dataFile).toList();
    commit(files, List.of());
    return files;
  }

  /** Commits so many files at once. Each has the rows given for its number, counted from 0. */
  public void appendFiles(int count, IntFunction<List<Record>> rows) {
    commit(IntStream.range(0, count).mapToObj(rows).map(this::dataFile).toList(), List.of());
  }

  public void commit(List<DataFile> data, List<DeleteFile> deletes) {
    if (deletes.isEmpty()) {
      AppendFiles append = table.newFastAppend();
      data.forEach(append::appendFile);
      append.commit();
    } else {
      RowDelta delta = table.newRowDelta();
      data.forEach(delta::addRows);
      deletes.forEach(delta::addDeletes);
      delta.commit();
    }
  }

  public void delete(DeleteFile... deletes) {
    commit(List.of(), List.of(deletes));
  }

  public Collection<List<Record>> byPartition(List<Record> rows) {
    return rows.stream()
        .collect(groupingBy(this::partition, LinkedHashMap::new, Collectors.toList()))
        .values();
  }

  public PartitionKey partition(Record row) {
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    key.partition(new InternalRecordWrapper(table.schema().asStruct()).wrap(row));
    return key;
  }

  /** Writes rows of one partition, and commits nothing. */
  public DataFile dataFile(List<Record> rows) {
    return dataFile(UUID.randomUUID().toString(), rows);
  }

  public DataFile dataFile(String name, Iterable<Record> rows) {
    return fill(
            writers()
                .build()
                .newDataWriter(file(name), table.spec(), partition(rows.iterator().next())),
            rows)
        .dataFiles()
        .get(0);
  }

  /** Writes rows of one partition that have more columns than the table, such as their lineage. */
  public DataFile dataFile(Schema schema, List<Record> rows) {
    return fill(
            writers()
                .dataSchema(schema)
                .build()
                .newDataWriter(
                    file(UUID.randomUUID().toString()), table.spec(), partition(rows.get(0))),
            rows)
        .dataFiles()
        .get(0);
  }

  /** Writes one file for each partition without holding the rows in memory, and commits nothing. */
  public List<DataFile> stream(Iterable<Record> rows) {
    FanoutDataWriter<Record> writer =
        new FanoutDataWriter<>(
            writers().build(),
            OutputFileFactory.builderFor(table, 0, 0).format(format()).build(),
            table.io(),
            Long.MAX_VALUE);
    PartitionKey key = new PartitionKey(table.spec(), table.schema());
    InternalRecordWrapper internal = new InternalRecordWrapper(table.schema().asStruct());
    try (writer) {
      for (Record row : rows) {
        key.partition(internal.wrap(row));
        writer.write(row, table.spec(), key);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result().dataFiles();
  }

  /** One file of position deletes, for data files of one partition. */
  public DeleteFile positionDeletes(Map<DataFile, List<Long>> positions) {
    DataFile any = positions.keySet().iterator().next();
    List<PositionDelete<Record>> rows =
        positions.entrySet().stream()
            .sorted(Comparator.comparing(entry -> entry.getKey().location()))
            .flatMap(
                entry ->
                    entry.getValue().stream()
                        .sorted()
                        .map(
                            position ->
                                PositionDelete.<Record>create()
                                    .set(entry.getKey().location(), position)))
            .toList();
    return fill(
            writers()
                .build()
                .newPositionDeleteWriter(
                    file(UUID.randomUUID().toString()),
                    table.specs().get(any.specId()),
                    any.partition()),
            rows)
        .deleteFiles()
        .get(0);
  }

  /** One Puffin file with a deletion vector for each data file. */
  public List<DeleteFile> vectors(Map<DataFile, List<Long>> positions) {
    BaseDVFileWriter writer =
        new BaseDVFileWriter(
            OutputFileFactory.builderFor(table, 0, 0).format(FileFormat.PUFFIN).build(),
            path -> null);
    try (writer) {
      positions.forEach(
          (file, rows) ->
              rows.forEach(
                  position ->
                      writer.delete(
                          file.location(),
                          position,
                          table.specs().get(file.specId()),
                          file.partition())));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result().deleteFiles();
  }

  /** Deletes from an unpartitioned table the rows that have these values in these columns. */
  public DeleteFile equalityDeletes(List<String> columns, Record... keys) {
    return equalityDeletes(columns, table.spec(), null, List.of(keys));
  }

  /** The keys are rows of the table's schema, cut down to the columns. */
  public DeleteFile equalityDeletes(
      List<String> columns, PartitionSpec spec, @Nullable StructLike partition, List<Record> keys) {
    int[] ids =
        columns.stream().mapToInt(name -> table.schema().findField(name).fieldId()).toArray();
    return fill(
            writers()
                .equalityFieldIds(ids)
                .equalityDeleteRowSchema(table.schema().select(columns))
                .build()
                .newEqualityDeleteWriter(file(UUID.randomUUID().toString()), spec, partition),
            keys)
        .deleteFiles()
        .get(0);
  }

  private GenericFileWriterFactory.Builder writers() {
    Thread.currentThread().setContextClassLoader(WithoutHadoopDefaults.INSTANCE);
    return new GenericFileWriterFactory.Builder(table)
        .dataFileFormat(format())
        .deleteFileFormat(format());
  }

  private FileFormat format() {
    return FileFormat.fromString(
        table.properties().getOrDefault(TableProperties.DEFAULT_FILE_FORMAT, "parquet"));
  }

  private EncryptedOutputFile file(String name) {
    return EncryptedFiles.encryptedOutput(
        table.io().newOutputFile(table.location() + "/data/" + format().addExtension(name)),
        EncryptionKeyMetadata.EMPTY);
  }

  private static <T, R> R fill(FileWriter<T, R> writer, Iterable<T> rows) {
    try (writer) {
      writer.write(rows);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return writer.result();
  }
}
