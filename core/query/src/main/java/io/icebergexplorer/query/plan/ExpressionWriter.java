package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.toCollection;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Comparators;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.TimeGrain;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/**
 * Writes an expression of DuckDB's plan as SQL again, so that it can be tested before the query
 * runs. It knows only functions that the plan gives with all their arguments, and that have one
 * result for one input.
 */
record ExpressionWriter(Function<JsonNode, Term> inputs) {
  private static final int LONGEST = 20_000;
  private static final Pattern PLAIN_FUNCTIONS =
      Pattern.compile(
          "[-+*/%]|//|\\|\\||!?~~\\*?|abs|floor|ceil|lower|upper|[lr]?trim|length|len|substr(ing)?|left|right|concat|contains"
              + "|prefix|suffix|starts_with|ends_with|regexp_matches|regexp_full_match|list_contains|(list|array)_extract");
  private static final Pattern UNIT_FUNCTIONS = Pattern.compile("date_?(trunc|part|diff)");

  Optional<RowExpression> write(JsonNode expression) {
    String type = Syntax.type(expression);
    if (PlanConstants.returnType(expression).endsWith("variant")) {
      return Optional.empty();
    } else if (isInput(expression)) {
      return inputs.apply(expression).expression();
    } else if (type.equals("VALUE_CONSTANT")) {
      return PlanConstants.sql(expression.path("value"))
          .map(sql -> new RowExpression(sql, Set.of(), Optional.of(TimeGrain.YEAR)));
    }
    List<RowExpression> parts = new ArrayList<>();
    for (JsonNode child : expression.path("children")) {
      Optional<RowExpression> part = write(child);
      if (part.isEmpty()) {
        return part;
      }
      parts.add(part.get());
    }
    return sql(expression, parts.stream().map(RowExpression::sql).toList())
        .filter(sql -> sql.length() <= LONGEST)
        .map(
            sql ->
                new RowExpression(
                    sql,
                    parts.stream()
                        .flatMap(part -> part.columns().stream())
                        .collect(toCollection(LinkedHashSet::new)),
                    grain(expression, parts)));
  }

  private static Optional<String> sql(JsonNode expression, List<String> arguments) {
    if (arguments.isEmpty()) {
      return Optional.empty();
    }
    String type = Syntax.type(expression);
    String first = arguments.get(0);
    String all = String.join(", ", arguments);
    String others = String.join(", ", arguments.subList(1, arguments.size()));
    JsonNode ends = expression.path("function_data");
    String function = FilterReader.function(expression);
    return Optional.ofNullable(
            switch (type) {
              case "CONJUNCTION_AND" -> String.join(" AND ", arguments);
              case "CONJUNCTION_OR" -> String.join(" OR ", arguments);
              case "OPERATOR_NOT" -> "NOT " + first;
              case "OPERATOR_IS_NULL" -> first + " IS NULL";
              case "OPERATOR_IS_NOT_NULL" -> first + " IS NOT NULL";
              case "OPERATOR_COALESCE" -> "coalesce(" + all + ")";
              case "COMPARE_IN" -> first + " IN (" + others + ")";
              case "COMPARE_NOT_IN" -> first + " NOT IN (" + others + ")";
              case "COMPARE_BETWEEN" ->
                  arguments.size() != 3 || !ends.has("lower_inclusive")
                      ? null
                      : first
                          + (ends.path("lower_inclusive").asBoolean() ? " >= " : " > ")
                          + arguments.get(1)
                          + " AND "
                          + first
                          + (ends.path("upper_inclusive").asBoolean() ? " <= " : " < ")
                          + arguments.get(2);
              // Where a CAST would fail, the query itself has no use for the row.
              case "OPERATOR_CAST" ->
                  PlanConstants.icebergType(PlanConstants.returnType(expression))
                      .map(target -> "TRY_CAST(" + first + " AS " + DuckTypes.of(target) + ")")
                      .orElse(null);
              case "BOUND_FUNCTION" ->
                  PLAIN_FUNCTIONS.matcher(function).matches()
                          || calendarGrain(expression).isPresent()
                      ? "system.main." + Sql.identifier(function) + "(" + all + ")"
                      : null;
              default ->
                  FilterReader.SYMBOLS.containsKey(type) && arguments.size() == 2
                      ? first + " " + FilterReader.SYMBOLS.get(type) + " " + others
                      : null;
            })
        .map(sql -> "(" + sql + ")");
  }

  /**
   * The finest of the grains of its parts. A time by itself has one only inside a calendar call.
   */
  private Optional<TimeGrain> grain(JsonNode expression, List<RowExpression> parts) {
    Optional<TimeGrain> finest = Optional.of(TimeGrain.YEAR);
    for (int i = 0; i < parts.size(); i++) {
      Optional<TimeGrain> grain =
          parts.get(i).grain().isEmpty() && isTime(expression.path("children").path(i))
              ? calendarGrain(expression)
              : parts.get(i).grain();
      finest = finest.flatMap(known -> grain.map(other -> Comparators.min(known, other)));
    }
    return finest;
  }

  private boolean isTime(JsonNode expression) {
    return PlanConstants.returnType(expression).matches("TIMESTAMP( WITH TIME ZONE)?")
        && (Syntax.type(expression).equals("OPERATOR_CAST")
            ? isTime(expression.path("children").path(0))
            : isInput(expression) && inputs.apply(expression).plainColumn().isPresent());
  }

  private static boolean isInput(JsonNode expression) {
    return Syntax.type(expression).equals("BOUND_REF")
        || FilterReader.function(expression).equals("struct_extract");
  }

  private static Optional<TimeGrain> calendarGrain(JsonNode call) {
    if (Syntax.type(call).equals("OPERATOR_CAST")) {
      return Optional.of(TimeGrain.DAY)
          .filter(day -> PlanConstants.returnType(call).equals("DATE"));
    }
    String function = FilterReader.function(call);
    List<JsonNode> arguments = Syntax.list(call.path("children"));
    if (function.equals("strftime")) {
      return arguments.stream()
          .flatMap(argument -> FilterReader.constantString(argument).stream())
          .findFirst()
          .flatMap(CalendarCall::grainOfFormat);
    }
    return UNIT_FUNCTIONS.matcher(function).matches()
        ? FilterReader.constantString(arguments.get(0)).flatMap(CalendarCall::grainOf)
        : CalendarCall.grainOf(function);
  }
}
