package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Range;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.time.ZoneId;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Reads the conditions of DuckDB's plan. Whatever it does not know becomes opaque, never false. */
final class FilterReader {
  static final Map<String, String> SYMBOLS =
      Map.of(
          "COMPARE_EQUAL",
          "=",
          "COMPARE_NOTEQUAL",
          "<>",
          "COMPARE_LESSTHAN",
          "<",
          "COMPARE_LESSTHANOREQUALTO",
          "<=",
          "COMPARE_GREATERTHAN",
          ">",
          "COMPARE_GREATERTHANOREQUALTO",
          ">=",
          "COMPARE_NOT_DISTINCT_FROM",
          "IS NOT DISTINCT FROM",
          "COMPARE_DISTINCT_FROM",
          "IS DISTINCT FROM");

  /** The values for which a test is true, and whether it is ever null instead of false. */
  private record Test(Term term, ValueSet passing, boolean nullForNull) {
    Optional<Filter> when(boolean outcome) {
      return term.in(
          outcome
              ? passing
              : new ValueSet(passing.values().complement(), !nullForNull && !passing.hasNull()));
    }
  }

  private final List<Term> inputs;
  private final ZoneId zone;

  FilterReader(List<Term> inputs, ZoneId zone) {
    this.inputs = inputs;
    this.zone = zone;
  }

  /** A filter that DuckDB pushed into the scan, on this reader's only input. */
  Filter tableFilter(JsonNode filter) {
    Term column = inputs.get(0);
    List<Filter> children =
        Syntax.list(filter.path("child_filters")).stream().map(this::tableFilter).toList();
    String kind = filter.path("filter_type").asText().replaceFirst("^LEGACY_", "");
    Optional<Filter> known =
        switch (kind) {
          case "CONJUNCTION_AND" -> Optional.of(Filter.and(children));
          case "CONJUNCTION_OR" -> Optional.of(Filter.or(children));
          case "OPTIONAL_FILTER" ->
              Optional.of(new Filter.Implied(tableFilter(filter.path("child_filter"))));
          case "EXPRESSION_FILTER" -> Optional.of(condition(filter.path("expr")));
          case "STRUCT_EXTRACT" ->
              Optional.of(
                  new FilterReader(List.of(column.field(filter.path("child_name").asText())), zone)
                      .tableFilter(filter.path("child_filter")));
          case "IS_NULL" -> column.in(ValueSet.ONLY_NULL);
          case "IS_NOT_NULL" -> column.in(ValueSet.NOT_NULL);
          case "IN_FILTER" ->
              oneOf(column, Syntax.list(filter.path("values"))).flatMap(test -> test.when(true));
          case "CONSTANT_COMPARISON" ->
              comparison(column, filter.path("comparison_type").asText(), filter.path("constant"))
                  .flatMap(test -> test.when(true));
          default -> Optional.empty();
        };
    return known.orElseGet(
        () ->
            new Filter.Opaque(
                column.text()
                    + " "
                    + SYMBOLS.getOrDefault(filter.path("comparison_type").asText(), "matches")
                    + " "
                    + constantText(filter.path("constant"))));
  }

  Filter condition(JsonNode expression) {
    return when(expression, true);
  }

  Term term(JsonNode expression) {
    return monotone(expression).writtenAs(written(expression));
  }

  private Optional<RowExpression> written(JsonNode expression) {
    return new ExpressionWriter(this::monotone).write(expression);
  }

  /** The term, with SQL only if it is an input or a field of one. */
  private Term monotone(JsonNode expression) {
    String type = Syntax.type(expression);
    if (type.equals("BOUND_REF") && expression.path("index").asInt() < inputs.size()) {
      return inputs.get(expression.path("index").asInt());
    }
    List<JsonNode> arguments = Syntax.list(expression.path("children"));
    if (type.equals("OPERATOR_CAST") && arguments.size() == 1) {
      Term input = monotone(arguments.get(0));
      // A cast between structs may cast their fields.
      return input.type().startsWith("STRUCT")
          ? Term.unknown(input.text())
          : input.castTo(expression.path("return_type"), zone);
    }
    Optional<Term> known =
        switch (function(expression) + "/" + arguments.size()) {
          case "year/1" -> Optional.of(monotone(arguments.get(0)).year(zone));
          case "date_trunc/2", "datetrunc/2" ->
              constantString(arguments.get(0))
                  .map(
                      unit ->
                          monotone(arguments.get(1))
                              .truncated(unit, expression.path("return_type"), zone));
          case "date_part/2", "datepart/2" ->
              constantString(arguments.get(0))
                  .filter("year"::equalsIgnoreCase)
                  .map(unit -> monotone(arguments.get(1)).year(zone));
          case "struct_extract/2" ->
              constantString(arguments.get(1)).map(name -> monotone(arguments.get(0)).field(name));
          case "+/2", "-/2" ->
              shifted(expression, arguments).or(() -> moved(expression, arguments));
          case "time_bucket/2" ->
              interval(arguments.get(0), expression)
                  .map(
                      width ->
                          width.toStartOfBucket(
                              PlanConstants.returnType(expression).equals("DATE")))
                  .map(
                      shift ->
                          monotone(arguments.get(1))
                              .moved(
                                  shift, PlanConstants.returnType(expression), text(expression)));
          // Java and DuckDB agree on the names of regions, but not on offsets and abbreviations.
          case "timezone/2" ->
              constantString(arguments.get(0))
                  .filter(ZoneId.getAvailableZoneIds()::contains)
                  .map(
                      name ->
                          monotone(arguments.get(1)).atTimeZone(ZoneId.of(name), text(expression)));
          default -> Optional.empty();
        };
    return known.orElseGet(() -> Term.unknown(text(expression)));
  }

  private Optional<Term> shifted(JsonNode sum, List<JsonNode> arguments) {
    String type = PlanConstants.returnType(sum);
    return PlanConstants.value(arguments.get(1).path("value"))
        .filter(
            amount ->
                type.matches("INTEGER|BIGINT")
                    && PlanConstants.returnType(arguments.get(0)).equals(type))
        .map(amount -> ((Value.Exact) amount).number())
        .map(
            amount ->
                monotone(arguments.get(0))
                    .plus(function(sum).equals("+") ? amount : amount.negate(), text(sum)));
  }

  /** A time plus or minus an interval, or a date plus or minus days. */
  private Optional<Term> moved(JsonNode sum, List<JsonNode> arguments) {
    String type = PlanConstants.returnType(sum);
    JsonNode amount = arguments.get(1);
    Optional<TimeShift> shift =
        type.equals("DATE") && PlanConstants.returnType(arguments.get(0)).equals(type)
            ? PlanConstants.value(amount.path("value"))
                .map(days -> TimeShift.ofDays(((Value.Exact) days).in(1)))
            : interval(amount, sum);
    return shift
        .map(forward -> function(sum).equals("+") ? forward : forward.negated())
        .map(by -> monotone(arguments.get(0)).moved(by, type, text(sum)));
  }

  private Optional<TimeShift> interval(JsonNode argument, JsonNode call) {
    return TimeShift.ofInterval(
        argument.path("value"),
        PlanConstants.returnType(call).equals(Term.TIMESTAMPTZ) && !Calendars.isFixed(zone));
  }

  /** The filter under which an expression is true, or false; a null is neither. */
  private Filter when(JsonNode expression, boolean outcome) {
    List<JsonNode> arguments = Syntax.list(expression.path("children"));
    String type = Syntax.type(expression);
    if (type.equals("OPERATOR_NOT")) {
      return when(arguments.get(0), !outcome);
    }
    if (type.startsWith("CONJUNCTION_")) {
      List<Filter> parts = arguments.stream().map(argument -> when(argument, outcome)).toList();
      return type.equals("CONJUNCTION_AND") == outcome ? Filter.and(parts) : Filter.or(parts);
    }
    return test(expression, arguments)
        .flatMap(test -> test.when(outcome))
        .orElseGet(
            () ->
                new Filter.Opaque(
                    outcome ? text(expression) : "NOT (" + text(expression) + ")",
                    written(expression).map(sql -> outcome ? sql : sql.within("(NOT ", ")"))));
  }

  private Optional<Test> test(JsonNode expression, List<JsonNode> arguments) {
    String type = Syntax.type(expression);
    if (arguments.isEmpty()
        || type.equals("OPERATOR_CAST")
        || function(expression).equals("struct_extract")) {
      return Optional.of(monotone(expression))
          .filter(term -> term.type().equals("BOOLEAN"))
          .map(
              term ->
                  new Test(term, ValueSet.of(Range.singleton(Value.Exact.of(1, 1)), false), true));
    }
    if (SYMBOLS.containsKey(type) && Syntax.type(arguments.get(0)).equals("VALUE_CONSTANT")) {
      String flipped =
          type.contains("LESS") ? type.replace("LESS", "GREATER") : type.replace("GREATER", "LESS");
      return comparison(monotone(arguments.get(1)), flipped, arguments.get(0).path("value"));
    }
    Term subject = monotone(arguments.get(0));
    List<JsonNode> constants =
        arguments.stream().skip(1).map(argument -> argument.path("value")).toList();
    return switch (type.equals("BOUND_FUNCTION") ? function(expression) : type) {
      case "OPERATOR_IS_NULL" -> Optional.of(new Test(subject, ValueSet.ONLY_NULL, false));
      case "OPERATOR_IS_NOT_NULL" -> Optional.of(new Test(subject, ValueSet.NOT_NULL, false));
      case "COMPARE_IN" -> oneOf(subject, constants);
      case "COMPARE_NOT_IN" ->
          oneOf(subject, constants)
              .map(
                  test ->
                      new Test(
                          test.term(),
                          new ValueSet(test.passing().values().complement(), false),
                          true));
      case "COMPARE_BETWEEN" -> between(subject, expression.path("function_data"), constants);
      case "prefix", "starts_with", "^@" ->
          constant(subject, constants.get(0))
              .map(
                  prefix ->
                      new Test(
                          subject, ValueSet.of(((Value.Bytes) prefix).asPrefix(), false), true));
      case "isnan" ->
          Optional.of(new Test(subject, ValueSet.of(Range.atLeast(Value.NAN), false), true));
      default ->
          constants.size() == 1 ? comparison(subject, type, constants.get(0)) : Optional.empty();
    };
  }

  private Optional<Test> between(Term subject, JsonNode ends, List<JsonNode> constants) {
    if (constants.size() != 2 || !ends.has("lower_inclusive") || !ends.has("upper_inclusive")) {
      return Optional.empty();
    }
    Optional<Test> from =
        comparison(
            subject,
            ends.path("lower_inclusive").asBoolean()
                ? "COMPARE_GREATERTHANOREQUALTO"
                : "COMPARE_GREATERTHAN",
            constants.get(0));
    Optional<Test> to =
        comparison(
            subject,
            ends.path("upper_inclusive").asBoolean()
                ? "COMPARE_LESSTHANOREQUALTO"
                : "COMPARE_LESSTHAN",
            constants.get(1));
    return from.flatMap(
        lower -> to.map(upper -> new Test(subject, lower.passing().and(upper.passing()), true)));
  }

  private static Optional<Test> comparison(Term subject, String type, JsonNode constant) {
    return constant(subject, constant)
        .filter(value -> SYMBOLS.containsKey(type))
        .map(
            value -> {
              List<Range<Value>> ranges =
                  switch (type) {
                    case "COMPARE_LESSTHAN" -> List.of(Range.lessThan(value));
                    case "COMPARE_LESSTHANOREQUALTO" -> List.of(Range.atMost(value));
                    case "COMPARE_GREATERTHAN" -> List.of(Range.greaterThan(value));
                    case "COMPARE_GREATERTHANOREQUALTO" -> List.of(Range.atLeast(value));
                    case "COMPARE_NOTEQUAL", "COMPARE_DISTINCT_FROM" ->
                        List.of(Range.lessThan(value), Range.greaterThan(value));
                    default -> List.of(Range.singleton(value));
                  };
              return new Test(
                  subject,
                  ValueSet.of(ranges, type.equals("COMPARE_DISTINCT_FROM")),
                  !type.contains("DISTINCT"));
            });
  }

  private static Optional<Test> oneOf(Term subject, List<JsonNode> constants) {
    List<Range<Value>> points =
        constants.stream()
            .flatMap(constant -> constant(subject, constant).stream())
            .map(Range::singleton)
            .toList();
    return points.size() == constants.size()
        ? Optional.of(new Test(subject, ValueSet.of(points, false), true))
        : Optional.empty();
  }

  private static Optional<Value> constant(Term subject, JsonNode constant) {
    return PlanConstants.typeName(constant.path("type")).equals(subject.type())
        ? PlanConstants.value(constant)
        : Optional.empty();
  }

  static Optional<String> constantString(JsonNode expression) {
    return Optional.of(expression.path("value").path("value"))
        .filter(JsonNode::isTextual)
        .map(JsonNode::asText);
  }

  static String function(JsonNode expression) {
    JsonNode path = expression.path("qname").path("path");
    return path.path(path.size() - 1).asText();
  }

  /** An expression as text, near enough to SQL for a reader to find it in the query. */
  private String text(JsonNode expression) {
    String type = Syntax.type(expression);
    if (type.equals("VALUE_CONSTANT")) {
      return constantText(expression.path("value"));
    }
    if (type.equals("BOUND_REF")) {
      return expression.path("index").asInt() < inputs.size()
          ? monotone(expression).text()
          : expression.path("alias").asText();
    }
    List<String> arguments =
        Syntax.list(expression.path("children")).stream().limit(10).map(this::text).toList();
    if (type.equals("OPERATOR_CAST")) {
      return "CAST("
          + String.join(", ", arguments)
          + " AS "
          + PlanConstants.returnType(expression)
          + ")";
    }
    String name =
        function(expression).isEmpty()
            ? type.replaceFirst("^(OPERATOR|COMPARE|CONJUNCTION)_|_EXPR$", "")
            : function(expression).replace("~~*", "ILIKE").replace("~~", "LIKE").replace("__", "");
    return arguments.size() == 2 && expression.path("is_operator").asBoolean()
        ? String.join(" " + name + " ", arguments)
        : name + "(" + String.join(", ", arguments) + ")";
  }

  private static String constantText(JsonNode constant) {
    JsonNode value = constant.path("value");
    boolean temporal = PlanConstants.typeName(constant.path("type")).matches("DATE|TIME.*");
    if (value.isTextual()) {
      return Sql.string(Words.shorten(value.asText(), 60));
    }
    return PlanConstants.value(constant)
        .filter(known -> !temporal)
        .map(
            known ->
                known instanceof Value.Exact exact
                    ? exact.number().toPlainString()
                    : value.asText())
        .orElse("…");
  }
}
