package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The columns that one SELECT can name, and what its expressions make of estimated ones. */
final class Scope {
  private static final Set<String> SMOOTH =
      Set.of("+", "-", "*", "/", "**", "^", "pow", "power", "exp", "abs", "nullif");
  private static final Set<String> SMOOTH_IF_POSITIVE =
      Set.of("sqrt", "ln", "log", "log2", "log10");
  private static final Set<String> SMOOTH_WINDOWS =
      Set.of("sum", "avg", "lag", "lead", "first_value", "last_value");
  private static final Pattern NUMERIC_TYPE =
      Pattern.compile(
          "(?i)U?(TINY|SMALL|BIG|HUGE)?INT(EGER|\\d+)?|LONG|FLOAT\\d?|REAL|DOUBLE|DECIMAL|NUMERIC");

  private final Map<String, Dependence> columns = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final String tableAlias;
  private final List<Aggregate> aggregates;

  Scope(String tableAlias, List<Aggregate> aggregates) {
    this.tableAlias = tableAlias;
    this.aggregates = aggregates;
  }

  /** A name keeps its first meaning: a column's, before that of an alias. */
  void add(String name, Dependence dependence) {
    columns.putIfAbsent(name, dependence);
  }

  Dependence dependence(JsonNode expression) {
    if (Expressions.is(expression, "COLUMN_REF")) {
      return ofColumn(Expressions.name(expression));
    }
    if (Expressions.is(expression, "SUBQUERY")) {
      return ofAll(expression.findParents("column_names")).smoothIf(false);
    }
    List<ObjectNode> children = Expressions.children(expression);
    if (isRounding(expression)) {
      Dependence input = dependence(children.get(0));
      return Expressions.is(expression, "CAST")
          ? input
          : input.rounded(
              children.size() == 1 ? 0 : (int) Expressions.number(children.get(1)).orElseThrow());
    }
    if (Syntax.type(expression).equals("OPERATOR_COALESCE")
        && children.size() == 2
        && isZero(children.get(1))) {
      return dependence(children.get(0));
    }
    Dependence all = ofAll(children);
    String function = Syntax.functionName(expression);
    return switch (Syntax.kind(expression)) {
      case "WINDOW" -> all.inWindow().smoothIf(isSmoothWindow(expression, all));
      case "CASE" -> ofCase(expression);
      default ->
          all.smoothIf(
              SMOOTH.contains(function)
                  || SMOOTH_IF_POSITIVE.contains(function)
                  || Syntax.type(expression).equals("OPERATOR_COALESCE"));
    };
  }

  /** Rewrites an expression for the replicates, where rounding would hide how it varies. */
  void smooth(ObjectNode expression, SqlParser parser) {
    if (!dependence(expression).isEstimated()) {
      return;
    }
    List<ObjectNode> children = Expressions.children(expression);
    children.forEach(child -> smooth(child, parser));
    if (isRounding(expression)) {
      Syntax.replace(expression, children.get(0));
    } else if (Expressions.is(expression, "WINDOW")) {
      expression.withArrayProperty("partitions").add(Expressions.column(HiddenNames.REPLICATE));
    } else if (SMOOTH_IF_POSITIVE.contains(Syntax.functionName(expression))) {
      // A replicate outside the function's domain must open the interval, not fail the query.
      children.forEach(
          child ->
              Syntax.replace(
                  child, Expressions.around("nullif(greatest(x, 0), 0)", child, parser)));
    }
  }

  private Dependence ofAll(List<? extends JsonNode> expressions) {
    return Dependence.of(expressions.stream().map(this::dependence).toList());
  }

  private Dependence ofColumn(List<String> name) {
    boolean ofTable = name.get(0).equalsIgnoreCase(tableAlias);
    Dependence column = columns.get(name.get(ofTable && name.size() > 1 ? 1 : 0));
    // The table's own name stands for its whole row.
    return column != null
        ? column
        : ofTable ? Dependence.of(List.copyOf(columns.values())).smoothIf(false) : Dependence.NONE;
  }

  /** A CASE may guard a division. One that sorts estimates into classes jumps between them. */
  private Dependence ofCase(JsonNode expression) {
    List<JsonNode> checks = Syntax.list(expression.path("case_checks"));
    Dependence results =
        ofAll(
            Stream.concat(
                    checks.stream().map(check -> check.path("then_expr")),
                    Stream.of(expression.path("else_expr")))
                .toList());
    List<JsonNode> conditions =
        checks.stream()
            .map(check -> check.path("when_expr"))
            .filter(condition -> dependence(condition).isEstimated())
            .toList();
    boolean guards =
        results.isEstimated()
            && conditions.stream()
                .allMatch(
                    condition ->
                        isZero(condition.path("right"))
                            && dependence(condition.path("left")).smooth());
    List<JsonNode> tested =
        conditions.stream().map(condition -> guards ? condition.path("left") : condition).toList();
    return Dependence.of(List.of(results, ofAll(tested)));
  }

  /** The ends of a quantile are worked out for one group at a time, so no window may mix them. */
  private boolean isSmoothWindow(JsonNode window, Dependence all) {
    List<ObjectNode> frame =
        Stream.of("partitions", "orders", "arg_orders")
            .flatMap(part -> Expressions.children(window.path(part)).stream())
            .toList();
    return SMOOTH_WINDOWS.contains(Syntax.functionName(window))
        && !window.path("distinct").asBoolean()
        && !all.aggregates().isEmpty()
        && !ofAll(frame).isEstimated()
        && all.aggregates().stream().map(aggregates::get).noneMatch(Aggregate::isQuantile);
  }

  private static boolean isRounding(JsonNode expression) {
    return Expressions.is(expression, "CAST")
        ? NUMERIC_TYPE.matcher(expression.at("/type_expr/type_name").asText()).matches()
        : Syntax.functionName(expression).equals("round")
            && Syntax.path(expression).size() == 1
            && Syntax.arguments(expression).stream()
                .skip(1)
                .allMatch(digits -> Expressions.number(digits).isPresent());
  }

  private static boolean isZero(JsonNode expression) {
    return Expressions.number(expression).equals(OptionalDouble.of(0));
  }
}
