package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.plan.SummaryShape;
import java.util.List;
import java.util.regex.Pattern;

/**
 * A call of an aggregate function that a sample can estimate.
 *
 * @param fraction of a quantile
 */
record Aggregate(Kind kind, ObjectNode call, double fraction) {
  enum Kind {
    /** {@code count(*)} without a FILTER, which metadata may know. */
    ROW_COUNT,
    COUNT,
    SUM,
    AVERAGE,
    QUANTILE,
    DISCRETE_QUANTILE
  }

  private static final Pattern EXTREME = Pattern.compile("(arg_?)?(min|max).*");

  /** Throws, with the reason, for a function that a sample says too little about. */
  static Aggregate of(ObjectNode call) {
    String name = Syntax.functionName(call);
    List<JsonNode> arguments = Syntax.arguments(call);
    if (call.path("distinct").asBoolean() || name.equals("approx_count_distinct")) {
      throw Expressions.noEstimate(
          "distinct values in a sample do not scale up to the table. Leave that column out.");
    }
    if (EXTREME.matcher(name).matches()) {
      throw Expressions.noEstimate(
          name
              + " depends on a single row, which a sample would miss. Leave that column out; column_bounds gives a column's range for free.");
    }
    boolean plain = Syntax.path(call).size() == 1 && !call.path("export_state").asBoolean();
    Kind kind =
        switch (plain ? name : "") {
          case "count_star", "count" ->
              !call.hasNonNull("filter")
                      && arguments.stream()
                          .allMatch(argument -> Expressions.number(argument).isPresent())
                  ? Kind.ROW_COUNT
                  : Kind.COUNT;
          case "count_if", "countif" -> Kind.COUNT;
          case "sum", "fsum", "kahan_sum", "sumkahan" -> kindOfSum(arguments.get(0));
          case "avg", "mean", "favg" -> Kind.AVERAGE;
          case "median", "quantile_cont" -> Kind.QUANTILE;
          case "quantile", "quantile_disc", "approx_quantile", "reservoir_quantile" ->
              Kind.DISCRETE_QUANTILE;
          default ->
              throw Expressions.noEstimate(
                  name
                      + " is not estimated; count, sum, avg, median and quantiles are. Leave that column out, or write it with those.");
        };
    return new Aggregate(kind, call, name.contains("quantile") ? fraction(call) : 0.5);
  }

  boolean isCount() {
    return kind == Kind.ROW_COUNT || kind == Kind.COUNT;
  }

  boolean isQuantile() {
    return kind == Kind.QUANTILE || kind == Kind.DISCRETE_QUANTILE;
  }

  /** What is aggregated. {@code percentile_cont} has it in its WITHIN GROUP. */
  JsonNode argument() {
    return hasOrderedArgument(call)
        ? call.at("/order_bys/orders/0/expression")
        : call.at("/arguments/0/expression");
  }

  /** A call of another function on the same values, under the same FILTER. */
  ObjectNode as(String function, SqlParser parser) {
    return Expressions.around(function + "(x)", argument(), parser)
        .set("filter", call.get("filter"));
  }

  /** Where manifests answer for some files, counts have been rewritten as sums of weights. */
  private static Kind kindOfSum(JsonNode argument) {
    String name = String.join(".", Expressions.name(argument));
    return name.equals(SummaryShape.WEIGHT)
        ? Kind.ROW_COUNT
        : name.startsWith(SummaryShape.WEIGHT) ? Kind.COUNT : Kind.SUM;
  }

  private static double fraction(JsonNode call) {
    double fraction =
        Expressions.number(
                call.path("arguments").path(hasOrderedArgument(call) ? 0 : 1).path("expression"))
            .orElse(0);
    if (fraction <= 0 || fraction >= 1) {
      throw Expressions.noEstimate(
          "a quantile needs one plain number above 0 and below 1. Give each its own column, as in quantile_cont(x, 0.9).");
    }
    return hasOrderedArgument(call)
            && Syntax.type(call.at("/order_bys/orders/0")).equals("DESCENDING")
        ? 1 - fraction
        : fraction;
  }

  private static boolean hasOrderedArgument(JsonNode call) {
    return Syntax.functionName(call).contains("quantile") && call.path("arguments").size() == 1;
  }
}
