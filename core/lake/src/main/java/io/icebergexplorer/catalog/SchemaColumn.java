package io.icebergexplorer.catalog;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** A column, or a field of a struct at any depth, with the names that lead to it. */
public record SchemaColumn(List<String> path, NestedField field) {
  /** Each struct is followed by its fields. */
  public static List<SchemaColumn> all(Schema schema) {
    return below(List.of(), schema.asStruct()).toList();
  }

  /** Matches exactly first, then without regard to case. */
  public static Optional<SchemaColumn> find(Schema schema, List<String> path) {
    List<SchemaColumn> alike =
        all(schema).stream()
            .filter(column -> column.name().equalsIgnoreCase(Sql.path(path)))
            .toList();
    return alike.stream()
        .filter(column -> column.path.equals(path))
        .findFirst()
        .or(() -> alike.stream().findFirst());
  }

  /** The same for a tool's argument, in which a name may be quoted or not. */
  public static Optional<SchemaColumn> named(Schema schema, String name) {
    return find(schema, List.of(name.strip()))
        .or(() -> Sql.parsePath(name).flatMap(path -> find(schema, path)));
  }

  public static ExplorerException notFound(Schema schema, String name) {
    return ErrorCode.NOT_FOUND.error(
        "There is no column %s.%s load_table lists the columns."
            .formatted(Words.shorten(name, 100), Nearest.hint(name, schema.idToName().values())));
  }

  /** The name as it is written in SQL. */
  public String name() {
    return Sql.path(path);
  }

  /** Whether it is that column, or a field somewhere inside it. */
  public boolean isWithin(SchemaColumn other) {
    return path.size() >= other.path.size()
        && path.subList(0, other.path.size()).equals(other.path);
  }

  private static Stream<SchemaColumn> below(List<String> parent, StructType struct) {
    return struct.fields().stream()
        .flatMap(
            field -> {
              List<String> path = Stream.concat(parent.stream(), Stream.of(field.name())).toList();
              return Stream.concat(
                  Stream.of(new SchemaColumn(path, field)),
                  field.type().isStructType()
                      ? below(path, field.type().asStructType())
                      : Stream.empty());
            });
  }
}
