package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.plan.Source;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Follows names through aliases, subqueries and views to the sampled table's own columns.
 *
 * @param steps from the SELECT that reads the table to the one that aggregates
 */
record ColumnTrace(List<SampledPath.Step> steps, Source source) {

  /**
   * A copy of an expression of the aggregating SELECT, in which each name is that of a column of
   * the table. Empty unless that is sure.
   */
  Optional<ObjectNode> inTableColumns(JsonNode expression) {
    return trace(expression, steps.size() - 1, true);
  }

  /** The columns that a result of {@link #inTableColumns} names, each once. */
  List<NestedField> columnsIn(ObjectNode traced) {
    return references(traced).stream()
        .flatMap(reference -> source.column(Expressions.lastName(reference)).stream())
        .distinct()
        .toList();
  }

  static List<ObjectNode> references(ObjectNode expression) {
    return Expressions.within(expression)
        .filter(node -> Expressions.is(node, "COLUMN_REF"))
        .toList();
  }

  private Optional<ObjectNode> trace(JsonNode expression, int level, boolean mayUseAliases) {
    ObjectNode copy = expression.deepCopy();
    if (Expressions.within(copy)
        .anyMatch(
            node ->
                Syntax.kind(node).matches("SUBQUERY|LAMBDA")
                    || Expressions.calls(node, SqlFunctions.Kind.VOLATILE))) {
      return Optional.empty();
    }
    for (ObjectNode reference : references(copy)) {
      Optional<ObjectNode> traced =
          column(reference, level)
              .or(() -> mayUseAliases ? alias(reference, level) : Optional.empty());
      if (traced.isEmpty()) {
        return traced;
      }
      Syntax.replace(reference, traced.get());
    }
    return Optional.of(copy);
  }

  private Optional<ObjectNode> column(ObjectNode reference, int level) {
    JsonNode table = steps.get(level).reference();
    List<String> parts = Expressions.name(reference);
    String name = Expressions.lastName(reference);
    if (!table.path("column_name_alias").isEmpty()
        || parts.size() > 2
        || (parts.size() == 2 && !parts.get(0).equalsIgnoreCase(Expressions.alias(table)))) {
      return Optional.empty();
    }
    if (level == 0) {
      return source
          .column(name)
          .filter(column -> column.type().isPrimitiveType())
          .map(column -> Expressions.column(name));
    }
    for (ObjectNode item : Expressions.items(steps.get(level - 1).select())) {
      if (Expressions.is(item, "STAR")) {
        if (!isAllOfTheTable(item, steps.get(level - 1))) {
          return Optional.empty();
        }
        Optional<ObjectNode> found = column(Expressions.column(name), level - 1);
        if (found.isPresent() || level > 1) {
          return found;
        }
      } else if (Expressions.label(item).equalsIgnoreCase(name)) {
        return trace(item, level - 1, true);
      }
    }
    return Optional.empty();
  }

  /** A column hides an alias of its name, so every column in reach must be known. */
  private Optional<ObjectNode> alias(ObjectNode reference, int level) {
    String name = Expressions.lastName(reference);
    boolean mayBeColumn =
        source.column(name).isPresent()
            || steps.subList(0, level + 1).stream()
                .anyMatch(
                    step ->
                        !step.joins().isEmpty()
                            || !step.reference().path("column_name_alias").isEmpty())
            || steps.subList(0, level).stream()
                .flatMap(step -> Expressions.items(step.select()).stream())
                .anyMatch(
                    item ->
                        Expressions.label(item).equalsIgnoreCase(name)
                            || !item.path("rename_list").isEmpty());
    return Expressions.items(steps.get(level).select()).stream()
        .filter(item -> !mayBeColumn && Expressions.isName(reference, Expressions.alias(item)))
        .findFirst()
        .flatMap(item -> trace(item, level, false));
  }

  private static boolean isAllOfTheTable(JsonNode star, SampledPath.Step step) {
    return Expressions.isPlainStar(star)
        && (step.joins().isEmpty()
            || star.path("relation_name")
                .asText()
                .equalsIgnoreCase(Expressions.alias(step.reference())));
  }
}
