package io.icebergexplorer.catalog;

import com.google.common.collect.Maps;
import com.google.common.collect.Sets;
import io.icebergexplorer.error.ErrorCode;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.jspecify.annotations.Nullable;

/**
 * The fields of a table that a caller may not see. They are hidden by id, so under every name that
 * they have had. {@link LoadedTable#metadata} lacks them, but manifests do not: what shows a
 * manifest entry to the caller must ask here first.
 */
public final class HiddenColumns {
  private final TableName table;
  private final TableMetadata recorded;
  private final boolean anyRuleApplies;
  private final Set<Integer> ids = new HashSet<>();
  private final Set<Integer> shownIds = new HashSet<>();
  private final Optional<Pattern> names;

  HiddenColumns(TableName table, TableMetadata recorded, CallerAccess access) {
    this.table = table;
    this.recorded = recorded;
    this.anyRuleApplies = access.mayHideColumnsOf(table.catalog(), table.path());
    List<Schema> schemas = anyRuleApplies ? recorded.schemas() : List.of();
    for (Schema schema : schemas) {
      TypeUtil.indexByName(schema.asStruct())
          .forEach(
              (name, id) -> {
                if (access.hidesColumn(table.catalog(), table.path(), name)) {
                  ids.add(id);
                }
              });
    }
    // What one schema hides can empty a struct of another.
    for (int before = 0; before < ids.size(); ) {
      before = ids.size();
      schemas.forEach(schema -> schema.columns().forEach(column -> spread(column, false)));
    }
    schemas.forEach(schema -> shownIds.addAll(Sets.difference(schema.idToName().keySet(), ids)));
    this.names = names(schemas);
  }

  public boolean isEmpty() {
    return ids.isEmpty();
  }

  public boolean contains(int fieldId) {
    return ids.contains(fieldId);
  }

  /** Whether a text has, as a word, a name that a hidden field has or had. */
  public boolean isNamedIn(String text) {
    return names.filter(pattern -> pattern.matcher(text).find()).isPresent();
  }

  /** Whether partition values, and so the paths of data files, tell of a hidden field. */
  public boolean showInPaths() {
    return !isEmpty()
        && recorded.specs().stream()
            .flatMap(spec -> spec.fields().stream())
            .anyMatch(field -> contains(field.sourceId()));
  }

  /** Call it before showing a partition value or the path of a data or delete file. */
  public void checkPaths() {
    if (showInPaths()) {
      throw ErrorCode.FORBIDDEN.error(
          "Table "
              + table
              + " is partitioned by a column that is hidden from you, so its partitions and files cannot be shown. Its other columns can be queried.");
    }
  }

  /** Call it before judging the table's layout, which would go wrong without a part of it. */
  public void checkLayout() {
    checkPaths();
    if (recorded.sortOrder().fields().stream().anyMatch(field -> contains(field.sourceId()))
        || !Collections.disjoint(recorded.schema().identifierFieldIds(), ids)) {
      throw ErrorCode.FORBIDDEN.error(
          "Table "
              + table
              + " is sorted or keyed by a column that is hidden from you, so its layout cannot be judged. Its other columns can be queried.");
    }
  }

  /**
   * A file's statistic with only the fields that are known to be shown. One that no schema has any
   * more may have been hidden, and so may any whose writer numbered them wrongly.
   */
  public <T> @Nullable Map<Integer, T> shown(
      @Nullable Map<Integer, T> statistic, boolean wellNumbered) {
    return statistic == null || !anyRuleApplies
        ? statistic
        : Maps.filterKeys(statistic, id -> wellNumbered && shownIds.contains(id));
  }

  /** A partition's folder goes first, since its value may have spaces. */
  static String withoutPaths(String message) {
    return message
        .replaceAll("/[^/=\\s]++=[^/]*+", "/_")
        .replaceAll("(?<!\\S)[^\\s/]*+/[^\\s/]*+/\\S*[^\\s,.:]", "(a hidden path)");
  }

  /** A field takes its parts with it, and a list, map or struct goes with a part that it needs. */
  private void spread(NestedField field, boolean inHidden) {
    if (inHidden) {
      ids.add(field.fieldId());
    }
    if (!field.type().isNestedType()) {
      return;
    }
    List<NestedField> parts = field.type().asNestedType().fields();
    parts.forEach(part -> spread(part, contains(field.fieldId())));
    long hiddenParts = parts.stream().filter(part -> contains(part.fieldId())).count();
    boolean keyIsCut =
        field.type().isMapType()
            && !Collections.disjoint(TypeUtil.indexById(StructType.of(parts.get(0))).keySet(), ids);
    if (keyIsCut
        || (hiddenParts > 0 && (hiddenParts == parts.size() || !field.type().isStructType()))) {
      ids.add(field.fieldId());
    }
  }

  /** The parts of a hidden field are left out, since they have names such as "key" and "value". */
  private Optional<Pattern> names(List<Schema> schemas) {
    Set<String> quoted = new TreeSet<>();
    for (Schema schema : schemas) {
      Map<Integer, Integer> parents = TypeUtil.indexParents(schema.asStruct());
      for (int id : Sets.intersection(ids, schema.idToName().keySet())) {
        if (!ids.contains(parents.get(id))) {
          quoted.add(Pattern.quote(schema.findField(id).name()));
        }
      }
    }
    return Optional.of(String.join("|", quoted))
        .filter(any -> !any.isEmpty())
        .map(any -> Pattern.compile("(?iU)(?<!\\w)(?:" + any + ")(?!\\w)"));
  }
}
