package io.icebergexplorer.tools.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.semantic.Meaning;
import io.icebergexplorer.tools.semantic.Notes;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** A column, or a field of a struct under its dotted name. */
record ColumnDescription(
    String name,
    String type,
    @JsonInclude(JsonInclude.Include.NON_DEFAULT) @Description("Never null.") boolean required,
    Optional<String> comment,
    @JsonUnwrapped Notes notes) {
  private static final int LONGEST_TYPE = 2000;

  static List<ColumnDescription> of(Schema schema) {
    return of(schema, List.of(), Meaning.NONE);
  }

  /** {@code wanted} holds names or patterns. Without any, every column is described. */
  static List<ColumnDescription> of(Schema schema, List<String> wanted, Meaning meaning) {
    List<SchemaColumn> all = SchemaColumn.all(schema);
    List<SchemaColumn> chosen =
        wanted.stream()
            .distinct()
            .flatMap(name -> matching(schema, all, name).stream())
            .distinct()
            .toList();
    List<SchemaColumn> optionalStructs =
        all.stream()
            .filter(column -> column.field().isOptional() && column.field().type().isStructType())
            .toList();
    return all.stream()
        .filter(column -> wanted.isEmpty() || chosen.stream().anyMatch(column::isWithin))
        .map(
            column -> {
              Type type = column.field().type();
              return new ColumnDescription(
                  column.name(),
                  type.isStructType() ? "struct" : Words.shorten(typeName(type), LONGEST_TYPE),
                  column.field().isRequired()
                      && optionalStructs.stream().noneMatch(column::isWithin),
                  Optional.ofNullable(column.field().doc()).map(Shown::text),
                  meaning.ofColumn(column.field().fieldId()));
            })
        .toList();
  }

  private static List<SchemaColumn> matching(Schema schema, List<SchemaColumn> all, String name) {
    List<SchemaColumn> found =
        SchemaColumn.named(schema, name)
            .map(List::of)
            .orElseGet(
                () ->
                    all.stream()
                        .filter(
                            column ->
                                new NamePattern(name).matches(String.join(".", column.path())))
                        .toList());
    if (found.isEmpty()) {
      throw SchemaColumn.notFound(schema, name);
    }
    return found;
  }

  private static String typeName(Type type) {
    if (type.isListType()) {
      return "list<" + typeName(type.asListType().elementType()) + ">";
    } else if (type.isMapType()) {
      return "map<"
          + typeName(type.asMapType().keyType())
          + ", "
          + typeName(type.asMapType().valueType())
          + ">";
    } else if (type.isStructType()) {
      return type.asStructType().fields().stream()
          .map(
              field ->
                  Sql.name(field.name())
                      + ": "
                      + typeName(field.type())
                      + (field.doc() == null ? "" : " (" + field.doc() + ")"))
          .collect(joining(", ", "struct<", ">"));
    }
    return type.toString();
  }
}
