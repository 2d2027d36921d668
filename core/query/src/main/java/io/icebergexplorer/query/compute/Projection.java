package io.icebergexplorer.query.compute;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Literals;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.plan.FieldChoice;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.filter.Values;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Writes the SQL that takes a table's fields from local files of one shape, by field id. */
final class Projection {
  /** The name under which a query knows its {@code read_parquet}. */
  static final String FILE = "file";

  private final RemoteFile example;
  private final FileNode.Struct stored;
  private final Function<NestedField, Optional<String>> partitionValue;

  /**
   * Creates the projection of some files.
   *
   * @param example one of them, for errors
   * @param partitionValue the SQL of a field's value, if the files are partitioned by it as it is
   */
  Projection(
      RemoteFile example,
      FileNode.Struct stored,
      Function<NestedField, Optional<String>> partitionValue) {
    if (stored.lacksIds()) {
      throw example.withoutIds();
    }
    this.example = example;
    this.stored = stored;
    this.partitionValue = partitionValue;
  }

  boolean isStored(NestedField column) {
    return stored.find(column.fieldId()).isPresent();
  }

  String column(NestedField column) {
    return field(column, stored, FILE, 0);
  }

  /** A column in which the fields that were not chosen are null, and so are not read. */
  String column(NestedField column, FieldChoice choice) {
    return chosen(column, stored, FILE, choice);
  }

  private String chosen(
      NestedField field, FileNode.Struct parent, String parentValue, FieldChoice choice) {
    OptionalInt position = parent.find(field.fieldId());
    if (!choice.isPartial(field.fieldId())
        || position.isEmpty()
        || !(parent.fields().get(position.getAsInt()).node() instanceof FileNode.Struct struct)) {
      return field(field, parent, parentValue, 0);
    }
    if (struct.lacksIds()) {
      throw example.withoutIds();
    }
    // The query only takes fields from it, so it cannot tell a null struct from one of nulls.
    StructType type = field.type().asStructType();
    List<String> names = DuckTypes.names(type);
    String value = child(parentValue, position.getAsInt());
    return IntStream.range(0, names.size())
        .mapToObj(
            i -> {
              NestedField inner = type.fields().get(i);
              return Sql.identifier(names.get(i))
                  + " := "
                  + (choice.includes(inner.fieldId())
                      ? chosen(inner, struct, value, choice)
                      : Literals.nullOf(inner.type()));
            })
        .collect(joining(", ", "struct_pack(", ")"));
  }

  /** The value of an equality delete's key in a data file. */
  String key(FieldPath path) {
    return storedKey(path).orElseGet(() -> absent(path.leaf().asOptional()));
  }

  Optional<String> storedKey(FieldPath path) {
    FileNode node = stored;
    String value = FILE;
    for (NestedField field : path.fields()) {
      if (!(node instanceof FileNode.Struct struct) || struct.find(field.fieldId()).isEmpty()) {
        return Optional.empty();
      }
      int position = struct.find(field.fieldId()).getAsInt();
      node = struct.fields().get(position).node();
      value = child(value, position);
    }
    return Optional.of(convert(path.leaf(), node, value, 0));
  }

  private String field(NestedField field, FileNode.Struct struct, String parent, int depth) {
    OptionalInt position = struct.find(field.fieldId());
    return position.isEmpty()
        ? absent(field)
        : convert(
            field,
            struct.fields().get(position.getAsInt()).node(),
            child(parent, position.getAsInt()),
            depth);
  }

  private String absent(NestedField field) {
    return partitionValue
        .apply(field)
        .orElseGet(
            () -> {
              if (field.initialDefault() == null && field.isRequired()) {
                throw example.corrupt("it lacks the required column " + Sql.name(field.name()));
              }
              return Literals.of(
                  Values.fromObject(field.initialDefault(), field.type()), field.type());
            });
  }

  private String convert(NestedField field, FileNode node, String value, int depth) {
    Type type = field.type();
    String item = "item" + depth;
    if (type.isStructType() && node instanceof FileNode.Struct struct) {
      return struct(type.asStructType(), struct, value, depth);
    }
    if (type.isListType() && node instanceof FileNode.ListOf list) {
      return "list_transform(%s, lambda %s: %s)"
          .formatted(
              value,
              item,
              convert(type.asListType().fields().get(0), list.element(), item, depth + 1));
    }
    if (type.isMapType() && node instanceof FileNode.MapOf map) {
      List<NestedField> parts = type.asMapType().fields();
      return "map_from_entries(list_transform(map_entries(%s), lambda %s: struct_pack(key := %s, value := %s)))"
          .formatted(
              value,
              item,
              convert(parts.get(0), map.key(), "struct_extract(" + item + ", 'key')", depth + 1),
              convert(
                  parts.get(1), map.value(), "struct_extract(" + item + ", 'value')", depth + 1));
    }
    return Optional.of(node)
        .filter(FileNode.Leaf.class::isInstance)
        .flatMap(leaf -> Conversions.of(value, ((FileNode.Leaf) leaf).kind(), type))
        .orElseThrow(() -> mismatch(field, node));
  }

  private String struct(StructType type, FileNode.Struct struct, String value, int depth) {
    if (type.fields().isEmpty()) {
      return Literals.nullOf(type);
    }
    if (struct.lacksIds()) {
      throw example.withoutIds();
    }
    // Taking a wide struct apart costs DuckDB time by the square of its fields.
    Optional<String> unnamed = unnamedIfAsStored(type, struct);
    if (unnamed.isPresent()) {
      String cast =
          "CAST(CAST(%s AS %s) AS %s)".formatted(value, unnamed.get(), DuckTypes.of(type));
      // DuckDB moves the cast of an inner struct into its Parquet reader, and then fails on a
      // filter of it. A CASE keeps the cast out.
      return value.startsWith(FILE + ".") ? cast : NestedValues.unlessNull(value, cast);
    }
    List<String> names = DuckTypes.names(type);
    return NestedValues.unlessNull(
        value,
        IntStream.range(0, names.size())
            .mapToObj(
                i ->
                    Sql.identifier(names.get(i))
                        + " := "
                        + field(type.fields().get(i), struct, value, depth))
            .collect(joining(", ", "struct_pack(", ")")));
  }

  /** The type with no names in it, if the file has the same fields in the same order and form. */
  private static Optional<String> unnamedIfAsStored(Type type, FileNode node) {
    if (node instanceof FileNode.Leaf leaf) {
      return type.isPrimitiveType() && Conversions.isPlainCast(leaf.kind(), type)
          ? Optional.of(DuckTypes.of(type))
          : Optional.empty();
    }
    if (!(type instanceof StructType wanted
        && node instanceof FileNode.Struct struct
        && wanted.fields().size() == struct.fields().size())) {
      return Optional.empty();
    }
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < wanted.fields().size(); i++) {
      if (struct.fields().get(i).id().equals(OptionalInt.of(wanted.fields().get(i).fieldId()))) {
        unnamedIfAsStored(wanted.fields().get(i).type(), struct.fields().get(i).node())
            .ifPresent(parts::add);
      }
    }
    return parts.size() == wanted.fields().size()
        ? Optional.of("TUPLE(" + String.join(", ", parts) + ")")
        : Optional.empty();
  }

  private ExplorerException mismatch(NestedField field, FileNode node) {
    String kind =
        node instanceof FileNode.Leaf leaf
            ? leaf.kind().name().toLowerCase(Locale.ROOT)
            : "another nested type";
    return example.mismatch(field, kind);
  }

  private static String child(String parent, int position) {
    String name = FileNode.localName(position);
    return parent.equals(FILE)
        ? FILE + "." + name
        : "struct_extract(" + parent + ", '" + name + "')";
  }
}
