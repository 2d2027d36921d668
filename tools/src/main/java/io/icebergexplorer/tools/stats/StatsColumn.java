package io.icebergexplorer.tools.stats;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.result.Cells;
import io.icebergexplorer.text.Words;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** A column whose values are counted. A list, map, variant or geometry counts as its text. */
record StatsColumn(SchemaColumn column) {
  private static final int LONGEST_VALUE = 120;

  /**
   * A struct stands for its fields. Without names: every column, or with {@code onlyText} every
   * text column.
   */
  static List<StatsColumn> choose(Schema schema, List<String> names, boolean onlyText) {
    List<StatsColumn> all =
        SchemaColumn.all(schema).stream()
            .filter(column -> !column.field().type().isStructType())
            .map(StatsColumn::new)
            .toList();
    if (names.isEmpty()) {
      return all.stream()
          .filter(column -> !onlyText || column.type() == Type.TypeID.STRING)
          .toList();
    }
    return names.stream()
        .distinct()
        .map(
            name ->
                SchemaColumn.named(schema, name)
                    .orElseThrow(() -> SchemaColumn.notFound(schema, name)))
        .flatMap(named -> all.stream().filter(leaf -> leaf.column.isWithin(named)))
        .distinct()
        .toList();
  }

  String name() {
    return column.name();
  }

  String typeName() {
    return column.field().type().isPrimitiveType()
        ? column.field().type().toString()
        : type().name().toLowerCase(Locale.ROOT);
  }

  boolean isNumber() {
    return EnumSet.of(
            Type.TypeID.INTEGER,
            Type.TypeID.LONG,
            Type.TypeID.FLOAT,
            Type.TypeID.DOUBLE,
            Type.TypeID.DECIMAL)
        .contains(type());
  }

  boolean hasQuantiles() {
    return isNumber()
        || EnumSet.of(
                Type.TypeID.DATE,
                Type.TypeID.TIME,
                Type.TypeID.TIMESTAMP,
                Type.TypeID.TIMESTAMP_NANO)
            .contains(type());
  }

  /** The SQL that makes a value of this column comparable. */
  String comparable(String value) {
    return countsAsText() ? "CAST(" + value + " AS VARCHAR)" : value;
  }

  /** A value as results show it, from DuckDB's text for it. */
  JsonNode cell(String text) {
    return shortened(
        countsAsText()
            ? TextNode.valueOf(text)
            : Cells.of(text, DuckTypes.of(column.field().type())));
  }

  /** Masks first, since a secret that was cut in two would no longer be recognized. */
  static JsonNode shortened(JsonNode value) {
    return value.isTextual()
        ? TextNode.valueOf(Words.shorten(Secrets.maskOwn(value.asText()), LONGEST_VALUE))
        : value;
  }

  private boolean countsAsText() {
    return !column.field().type().isPrimitiveType()
        || type() == Type.TypeID.GEOMETRY
        || type() == Type.TypeID.GEOGRAPHY;
  }

  private Type.TypeID type() {
    return column.field().type().typeId();
  }
}
