package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.icebergexplorer.catalog.LoadedTable;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * The fields that a scan reads, by id. Of a struct it may read only some.
 *
 * @param whole those that are read with all that is in them
 * @param partial the structs that lead to those
 */
public record FieldChoice(Set<Integer> whole, Set<Integer> partial) {
  public static FieldChoice whole(Collection<NestedField> columns) {
    return new FieldChoice(Set.of(), Set.of()).withWhole(columns);
  }

  /** Enough to give the wanted fields, which may lie at any depth of structs. */
  static FieldChoice of(Source source, Set<Integer> wanted) {
    FieldChoice choice = new FieldChoice(new HashSet<>(), new HashSet<>());
    source.schema().columns().forEach(column -> choice.add(column, wanted, source.table()));
    return choice;
  }

  public FieldChoice withWhole(Collection<NestedField> columns) {
    FieldChoice more = new FieldChoice(new HashSet<>(whole), new HashSet<>(partial));
    columns.forEach(more::addWhole);
    return more;
  }

  /** Without some top-level columns that have no fields. */
  public FieldChoice without(Collection<NestedField> columns) {
    return new FieldChoice(
        Sets.difference(whole, columns.stream().map(NestedField::fieldId).collect(toSet()))
            .immutableCopy(),
        partial);
  }

  public boolean includes(int id) {
    return whole.contains(id) || partial.contains(id);
  }

  public boolean isPartial(int id) {
    return partial.contains(id);
  }

  /** The columns without the fields that are not read. */
  public List<NestedField> prune(Collection<NestedField> columns) {
    return columns.stream()
        .filter(column -> includes(column.fieldId()))
        .map(
            column ->
                isPartial(column.fieldId())
                    ? NestedField.optional(
                        column.fieldId(),
                        column.name(),
                        StructType.of(prune(column.type().asStructType().fields())))
                    : column)
        .toList();
  }

  private boolean add(NestedField field, Set<Integer> wanted, LoadedTable table) {
    List<NestedField> chosen = new ArrayList<>();
    for (NestedField inner : fieldsOf(field)) {
      if (add(inner, wanted, table)) {
        chosen.add(inner);
      }
    }
    if (wanted.contains(field.fieldId())
        || chosen.stream().anyMatch(inner -> mayComeFromElsewhere(inner, table))) {
      addWhole(field);
    } else if (!chosen.isEmpty()) {
      partial.add(field.fieldId());
    }
    return includes(field.fieldId());
  }

  /** Where a file lacks such a field, it has a value only if its struct is not null. */
  private static boolean mayComeFromElsewhere(NestedField field, LoadedTable table) {
    return field.initialDefault() != null
        || table.metadata().specs().stream()
            .anyMatch(spec -> !spec.getFieldsBySourceId(field.fieldId()).isEmpty());
  }

  private void addWhole(NestedField field) {
    whole.add(field.fieldId());
    partial.remove(field.fieldId());
    fieldsOf(field).forEach(this::addWhole);
  }

  private static List<NestedField> fieldsOf(NestedField field) {
    return field.type().isStructType() ? field.type().asStructType().fields() : List.of();
  }
}
