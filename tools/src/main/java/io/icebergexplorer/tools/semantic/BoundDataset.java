package io.icebergexplorer.tools.semantic;

import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.apache.iceberg.Schema;

/** A dataset with the table that it describes, and those of its fields that resolve. */
final class BoundDataset {
  private final SemanticModel.Dataset dataset;
  private final TableName table;
  private final Schema schema;
  private final Map<String, ParsedExpression> fields = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<Integer, Notes> columnNotes = new HashMap<>();
  private final List<Meaning.Formula> computed = new ArrayList<>();

  BoundDataset(SemanticModel.Dataset dataset, TableName table, Schema schema) {
    this.dataset = dataset;
    this.table = table;
    this.schema = schema;
  }

  TableName table() {
    return table;
  }

  /** The table as it stands after FROM, under the name by which joins and metrics know it. */
  String aliased() {
    return table
        + (dataset.name().equalsIgnoreCase(table.name()) ? "" : " AS " + Sql.name(dataset.name()));
  }

  Map<Integer, Notes> columnNotes() {
    return columnNotes;
  }

  List<Meaning.Formula> computedFields() {
    return computed;
  }

  /** Throws unless it names only columns and earlier fields. */
  void addField(SemanticModel.Definition field, ParsedExpression expression) {
    String sql = expression.rewrite(path -> inField(path, ""));
    Optional<SchemaColumn> column =
        expression.isOneName() ? column(expression.references().get(0).path()) : Optional.empty();
    column.ifPresentOrElse(
        found ->
            columnNotes.merge(
                found.field().fieldId(),
                field.notes().alsoCalled(field.name(), found.field().name()),
                Notes::plus),
        () ->
            computed.add(
                new Meaning.Formula(field.name(), sql, field.dialect(), List.of(), field.notes())));
    fields.putIfAbsent(field.name(), expression);
  }

  boolean has(List<String> path) {
    return field(path).isPresent() || column(path).isPresent();
  }

  /** The SQL of a field or else of a column, qualified by the dataset's name. */
  String qualified(List<String> path) {
    String prefix = Sql.name(dataset.name()) + ".";
    return field(path).map(field -> inlined(field, prefix)).orElseGet(() -> inField(path, prefix));
  }

  /** The SQL of a key's column. */
  String keyColumn(String name) {
    return inField(List.of(name), "");
  }

  /** Within a field a column comes first, since most fields are named after theirs. */
  private String inField(List<String> path, String prefix) {
    return column(path)
        .map(column -> prefix + column.name())
        .or(() -> field(path).map(field -> inlined(field, prefix)))
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    table
                        + " has no column "
                        + Sql.path(path)
                        + "."
                        + Nearest.hint(path.get(path.size() - 1), schema.idToName().values())));
  }

  private String inlined(ParsedExpression field, String prefix) {
    String sql = field.rewrite(path -> inField(path, prefix));
    // Fields that each name the one before twice would double in length without end.
    SqlParser.checkLimits(sql);
    return field.isOneName() ? sql : "(" + sql + ")";
  }

  private Optional<ParsedExpression> field(List<String> path) {
    return path.size() == 1 ? Optional.ofNullable(fields.get(path.get(0))) : Optional.empty();
  }

  private Optional<SchemaColumn> column(List<String> path) {
    boolean qualified =
        path.size() > 1
            && (path.get(0).equalsIgnoreCase(dataset.name())
                || path.get(0).equalsIgnoreCase(table.name()));
    return SchemaColumn.find(schema, path)
        .or(
            () ->
                qualified
                    ? SchemaColumn.find(schema, path.subList(1, path.size()))
                    : Optional.empty());
  }
}
