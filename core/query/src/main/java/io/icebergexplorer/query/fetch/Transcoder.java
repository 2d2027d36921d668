package io.icebergexplorer.query.fetch;

import com.google.common.collect.Iterators;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.scan.filter.PartitionFacts;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.scan.filter.Values;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import org.apache.avro.file.DataFileStream;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.data.orc.GenericOrcReader;
import org.apache.iceberg.data.parquet.GenericParquetReaders;
import org.apache.iceberg.data.parquet.GenericParquetWriter;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.io.CloseableIterable;
import org.apache.iceberg.mapping.MappedField;
import org.apache.iceberg.mapping.MappedFields;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.orc.ORC;
import org.apache.iceberg.parquet.Parquet;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Reads what DuckDB cannot, and writes it as Parquet that it can. */
record Transcoder(
    RemoteFile file,
    ContentFile<?> entry,
    FileColumns columns,
    Schema wanted,
    Cancellation cancellation) {
  // A Parquet file needs a column even if only its rows are counted. No table has this id.
  private static final NestedField PLACEHOLDER =
      NestedField.optional(Integer.MAX_VALUE - 199, "placeholder", Types.BooleanType.get());

  /** Gives a stored leaf the type in which to read it. */
  private interface LeafTypes {
    Type of(NestedField field, FileNode.Leaf stored);
  }

  /** Takes a whole ORC or Avro file. Empty if it has no rows. */
  Optional<LocalPart> transcode(Path source, Path target) throws IOException {
    Cancellation.Scope hidden = HadoopDefaults.hide();
    try (hidden) {
      Optional<LocalPart> part =
          file.format() == FileFormat.ORC ? fromOrc(source, target) : fromAvro(source, target);
      long rows = part.map(whole -> whole.footer().rows()).orElse(0L);
      // Avro takes a file that was cut short for one with fewer rows.
      if (rows < file.table().trust().rows(entry).orElse(0)) {
        throw new IOException("it holds " + rows + " of its " + entry.recordCount() + " rows");
      }
      return part;
    }
  }

  /**
   * Takes a local Parquet copy through Iceberg's reader, which knows more encodings than DuckDB.
   */
  Optional<LocalPart> decodeAgain(LocalPart part, Path target) throws IOException {
    FileNode.Struct stored = identify(part.footer().schema());
    Schema schema = readable(stored, (field, leaf) -> field.type());
    Cancellation.Scope hidden = HadoopDefaults.hide();
    try (hidden;
        CloseableIterable<Record> rows =
            Parquet.read(org.apache.iceberg.Files.localInput(part.path().toFile()))
                .project(schema)
                .withNameMapping(NameMapping.of(byLocalName(schema.asStruct(), stored)))
                .createReaderFunc(
                    message ->
                        GenericParquetReaders.buildReader(
                            schema, message, lineage(part.firstRow())))
                .build()) {
      return LocalParquet.write(
              target, schema, GenericParquetWriter::create, rows.iterator(), cancellation)
          .map(copy -> new LocalPart(copy.path(), copy.footer(), part.firstRow()));
    }
  }

  private Optional<LocalPart> fromOrc(Path source, Path target) throws IOException {
    StoredFields stored = StoredFields.ofOrc(source);
    // Only the table's own type keeps the nanoseconds of an ORC timestamp.
    Schema schema =
        readable(
            identify(stored.root()),
            (field, leaf) ->
                stored
                    .typeOf(leaf)
                    .map(
                        type ->
                            type.typeId() != Type.TypeID.TIMESTAMP
                                    || field.type().typeId() != Type.TypeID.TIMESTAMP_NANO
                                ? type
                                : Values.hasZone(type)
                                    ? Types.TimestampNanoType.withZone()
                                    : Types.TimestampNanoType.withoutZone())
                    .orElse(field.type()));
    if (schema.columns().stream().anyMatch(column -> RowColumn.of(column).isPresent())) {
      // Iceberg's ORC reader takes a lineage column for a constant, whatever the file stores.
      throw ErrorCode.UNSUPPORTED.error(
          "Row lineage that is stored in an ORC file cannot be read, and "
              + entry.location()
              + " has it. Use a key column.");
    }
    ORC.ReadBuilder orc =
        ORC.read(org.apache.iceberg.Files.localInput(source.toFile()))
            .project(schema)
            .createReaderFunc(type -> GenericOrcReader.buildReader(schema, type));
    columns.mapping().ifPresent(orc::withNameMapping);
    try (CloseableIterable<Record> rows = orc.build()) {
      return LocalParquet.write(
          target, schema, GenericParquetWriter::create, rows.iterator(), cancellation);
    }
  }

  private Optional<LocalPart> fromAvro(Path source, Path target) throws IOException {
    // A model of its own has none of the conversions that other code may have registered.
    try (InputStream content = new BufferedInputStream(Files.newInputStream(source));
        DataFileStream<Object> records =
            new DataFileStream<>(
                content, new GenericDatumReader<>(null, null, new GenericData()))) {
      StoredFields stored = StoredFields.ofAvro(records.getSchema());
      FileNode.Struct identified = identify(stored.root());
      Schema schema =
          readable(
              identified,
              (field, leaf) ->
                  stored
                      .typeOf(leaf)
                      .orElseThrow(
                          () -> file.mismatch(field, "a union, or a decimal of over 38 digits")));
      return LocalParquet.write(
          target,
          schema,
          InternalWriter::createWriter,
          Iterators.transform(
              records,
              AvroRows.converter(schema.asStruct(), identified, records.getSchema())::apply),
          cancellation);
    }
  }

  /** Iceberg's reader gives null for a stored lineage column unless it is told what it inherits. */
  private Map<Integer, Long> lineage(long firstRow) {
    Long firstRowId = entry.firstRowId();
    Long sequence = entry.dataSequenceNumber();
    return firstRowId == null || sequence == null
        ? Map.of()
        : Map.of(
            RowColumn.ROW_ID.field().fieldId(),
            firstRowId + firstRow,
            RowColumn.LAST_UPDATED.field().fieldId(),
            sequence);
  }

  private FileNode.Struct identify(FileNode.Struct stored) {
    FileNode.Struct identified = columns.identify(stored);
    if (identified.lacksIds()) {
      throw file.withoutIds();
    }
    return identified;
  }

  private Schema readable(FileNode.Struct stored, LeafTypes leaves) {
    List<NestedField> fields = readable(wanted.asStruct(), stored, leaves).fields();
    return new Schema(fields.isEmpty() ? List.of(PLACEHOLDER) : fields);
  }

  /**
   * Leaves out the absent fields whose value comes from elsewhere, which the view then supplies.
   */
  private StructType readable(StructType struct, FileNode.Struct stored, LeafTypes leaves) {
    List<NestedField> fields = new ArrayList<>();
    for (NestedField field : struct.fields()) {
      OptionalInt position = stored.find(field.fieldId());
      boolean supplied =
          entry.content() != FileContent.DATA
              || field.isRequired()
              || RowColumn.of(field).isPresent()
              || field.initialDefault() != null
              || PartitionFacts.identityPosition(file.table().spec(entry.specId()), field.fieldId())
                  .isPresent()
              || !field.type().isPrimitiveType();
      if (field.type().typeId() != Type.TypeID.UNKNOWN && (position.isPresent() || !supplied)) {
        Type type =
            position.isPresent()
                ? readable(field, stored.fields().get(position.getAsInt()).node(), leaves)
                : field.type();
        fields.add(NestedField.optional(field.fieldId(), "c" + field.fieldId(), type));
      }
    }
    return StructType.of(fields);
  }

  private Type readable(NestedField field, FileNode stored, LeafTypes leaves) {
    Type type = field.type();
    if (type.isStructType() && stored instanceof FileNode.Struct struct) {
      if (struct.lacksIds() && !struct.fields().isEmpty()) {
        throw file.withoutIds();
      }
      return readable(type.asStructType(), struct, leaves);
    }
    if (type.isListType() && stored instanceof FileNode.ListOf list) {
      return Types.ListType.ofOptional(
          type.asListType().elementId(),
          readable(type.asListType().fields().get(0), list.element(), leaves));
    }
    if (type.isMapType() && stored instanceof FileNode.MapOf map) {
      List<NestedField> parts = type.asMapType().fields();
      return Types.MapType.ofOptional(
          parts.get(0).fieldId(),
          parts.get(1).fieldId(),
          readable(parts.get(0), map.key(), leaves),
          readable(parts.get(1), map.value(), leaves));
    }
    if (type.isVariantType()) {
      return type;
    }
    if (type.isPrimitiveType() && stored instanceof FileNode.Leaf leaf) {
      Type plain = leaves.of(field, leaf);
      // A field that holds only nulls reads as any type.
      return plain.typeId() == Type.TypeID.UNKNOWN ? type : plain;
    }
    throw file.mismatch(
        field, stored instanceof FileNode.Leaf ? "a plain value" : "another nested type");
  }

  /** The ids of a type's fields, under the names that a local copy gives them. */
  private static MappedFields byLocalName(Type type, FileNode stored) {
    List<MappedField> mapped = new ArrayList<>();
    List<NestedField> fields = type.isNestedType() ? type.asNestedType().fields() : List.of();
    for (int i = 0; i < fields.size(); i++) {
      NestedField field = fields.get(i);
      if (stored instanceof FileNode.Struct struct) {
        struct
            .find(field.fieldId())
            .ifPresent(
                position ->
                    mapped.add(
                        MappedField.of(
                            field.fieldId(),
                            FileNode.localName(position),
                            byLocalName(field.type(), struct.fields().get(position).node()))));
      } else {
        FileNode part =
            stored instanceof FileNode.MapOf map
                ? (i == 0 ? map.key() : map.value())
                : ((FileNode.ListOf) stored).element();
        mapped.add(MappedField.of(field.fieldId(), field.name(), byLocalName(field.type(), part)));
      }
    }
    return MappedFields.of(mapped);
  }
}
