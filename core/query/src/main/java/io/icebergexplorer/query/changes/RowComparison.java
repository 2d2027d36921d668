package io.icebergexplorer.query.changes;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.query.plan.Pin;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.util.SnapshotUtil;

/**
 * Two versions of a table, and how their rows are compared.
 *
 * @param schema both versions are read with it, by field id, so that renaming, widening or adding a
 *     column changes no row
 * @param columns those that are compared and shown, with the key's among them
 */
public record RowComparison(
    TableVersion from, TableVersion to, Schema schema, RowKey key, List<NestedField> columns) {
  /**
   * No {@code columnNames} stands for all columns, and no {@code keyNames} for the table's own key.
   */
  public static RowComparison of(
      TableVersion from, TableVersion to, List<String> keyNames, List<String> columnNames) {
    // Only the later of two schemas can read the files of both.
    Schema schema =
        leadsTo(from, to) || to.schema().schemaId() >= from.schema().schemaId()
            ? to.schema()
            : from.schema();
    RowKey key =
        RowKey.choose(
            keyNames.stream().map(name -> field(name, schema, to)).distinct().toList(),
            schema,
            from,
            to);
    Set<Integer> wanted =
        Stream.concat(
                key.kind() == RowKey.Kind.ROW_LINEAGE ? Stream.empty() : key.fields().stream(),
                columnNames.stream().map(name -> field(name, schema, to)))
            .map(field -> path(field, schema).get(0).fieldId())
            .collect(toSet());
    return new RowComparison(
        from,
        to,
        schema,
        key,
        schema.columns().stream()
            .filter(column -> columnNames.isEmpty() || wanted.contains(column.fieldId()))
            .toList());
  }

  /**
   * The query, in which each version reads only the files that the other lacks, or has with other
   * deletes.
   */
  public QuerySpec spec() {
    TableVersion before = new TableVersion(from.table(), from.snapshot(), schema);
    TableVersion after = new TableVersion(to.table(), to.snapshot(), schema);
    QuerySpec now = QuerySpec.now(new ChangesSql(this).write());
    return new QuerySpec(
        now.sql(),
        now.clock(),
        List.of(Pin.of(before, Optional.of(after)), Pin.of(after, Optional.of(before))));
  }

  private static boolean leadsTo(TableVersion from, TableVersion to) {
    return from.snapshot().isEmpty()
        || to.snapshot()
            .filter(
                end ->
                    SnapshotUtil.isAncestorOf(
                        end.snapshotId(),
                        from.snapshot().get().snapshotId(),
                        to.table().metadata()::snapshot))
            .isPresent();
  }

  /** A column, or a field of a struct. */
  private static NestedField field(String name, Schema schema, TableVersion to) {
    Map<String, Integer> ids = TypeUtil.indexByName(schema.asStruct());
    List<String> readings =
        List.of(name, Sql.parsePath(name).map(parts -> String.join(".", parts)).orElse(name));
    return Stream.concat(
            readings.stream().filter(ids::containsKey),
            ids.keySet().stream()
                .sorted()
                .filter(known -> readings.stream().anyMatch(known::equalsIgnoreCase)))
        .map(known -> schema.findField(requireNonNull(ids.get(known))))
        .filter(
            field ->
                path(field, schema).stream()
                    .allMatch(step -> step.equals(field) || step.type().isStructType()))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "Table %s has no column %s in the later of the two versions.%s Give key and columns as lists of names; load_table shows them."
                        .formatted(
                            to.table().name(),
                            Words.shorten(name, 100),
                            Nearest.hint(name, ids.keySet()))));
  }

  /** From the top-level column down to the field. */
  private static List<NestedField> path(NestedField field, Schema schema) {
    return Lists.reverse(
        Stream.concat(Stream.of(field), TypeUtil.ancestorFields(schema, field.fieldId()).stream())
            .toList());
  }
}
