package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Lists;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/**
 * The SELECTs between a query's result and the table that it samples. Scaling up is right only if
 * each of that table's rows reaches the aggregate, or fails to, whatever other rows were drawn.
 *
 * @param aggregate the innermost SELECT that aggregates
 * @param above those that work on its result, the innermost first
 * @param blockColumn tells {@code aggregate} which block a row is from
 * @param columns traces the names that {@code aggregate} uses back to the table
 */
record SampledPath(
    ObjectNode aggregate, List<ObjectNode> above, String blockColumn, ColumnTrace columns) {

  /** A SELECT, with the reference in its FROM that leads on, and the joins around that. */
  record Step(ObjectNode select, ObjectNode reference, List<JsonNode> joins) {}

  /** Rewrites the tree, so that each of the SELECTs can run alone. */
  static SampledPath of(ObjectNode query, Source source) {
    writeOutCtes(query, source);
    List<Step> steps = steps(query, source);
    String blockColumn = ReadScope.Sample.ORIGIN;
    int level = 0;
    for (; level < steps.size() - 1 && !aggregates(steps.get(level).select()); level++) {
      checkRowByRow(steps.get(level).select(), steps.get(level + 1).reference(), source);
      String outer = ReadScope.Sample.ORIGIN + " " + level;
      steps
          .get(level)
          .select()
          .withArrayProperty("select_list")
          .add(Expressions.named(outer, Expressions.column(blockColumn)));
      blockColumn = outer;
    }
    steps
        .subList(0, level + 1)
        .forEach(step -> step.joins().forEach(join -> checkJoin(join, source)));
    List<Step> above = steps.subList(level + 1, steps.size());
    if (above.stream().anyMatch(step -> aggregates(step.select()) || !step.joins().isEmpty())) {
      throw Expressions.noEstimate(
          "it joins or aggregates estimated groups, some of which may be missing. Join first and aggregate once; for a share, divide by sum(...) OVER ().");
    }
    steps.subList(level, steps.size()).forEach(step -> checkRowForGroup(step.select()));

    return new SampledPath(
        steps.get(level).select(),
        above.stream().map(Step::select).toList(),
        blockColumn,
        new ColumnTrace(steps.subList(0, level + 1), source));
  }

  /** Puts each CTE that reads the table in the place where it is used. */
  private static void writeOutCtes(ObjectNode query, Source source) {
    List<ArrayNode> lists =
        Syntax.objects(query).stream()
            .filter(node -> node.has("cte_map"))
            .map(node -> (ArrayNode) node.at("/cte_map/map"))
            .toList();
    List<String> names =
        lists.stream()
            .flatMap(ArrayNode::valueStream)
            .map(cte -> cte.path("key").asText().toLowerCase(Locale.ROOT))
            .toList();
    if (Set.copyOf(names).size() < names.size()) {
      throw Expressions.noEstimate("two of its CTEs have the same name. Rename one.");
    }
    for (ArrayNode ctes : Lists.reverse(lists)) {
      for (JsonNode cte : Syntax.list(ctes)) {
        if (reads(cte, source)) {
          writeOut(cte, query, source);
          ctes.removeIf(cte::equals);
        }
      }
    }
  }

  private static void writeOut(JsonNode cte, ObjectNode query, Source source) {
    String name = cte.path("key").asText();
    List<ObjectNode> uses =
        Syntax.objects(query).stream()
            .filter(node -> node.path("table_name").asText().equalsIgnoreCase(name))
            .toList();
    if (uses.size() != 1) {
      throw Expressions.noEstimate(
          "it uses %s more than once, and only one reading of %s can be sampled. For a share, divide by sum(...) OVER ()."
              .formatted(Sql.name(name), source.name()));
    }
    ObjectNode use = uses.get(0);
    ArrayNode columns = use.withArrayProperty("column_name_alias");
    cte.at("/value/aliases").valueStream().skip(columns.size()).forEach(columns::add);
    use.put("alias", Expressions.alias(use).isEmpty() ? name : Expressions.alias(use));
    Syntax.replaceWithSubquery(use, cte.at("/value/query_node"));
  }

  /** The innermost first. Each SELECT gets the CTEs of those around it. */
  private static List<Step> steps(ObjectNode query, Source source) {
    List<Step> steps = new ArrayList<>();
    List<JsonNode> ctes = new ArrayList<>();
    for (JsonNode select = query;
        select.isObject();
        select = steps.get(0).reference().at("/subquery/node")) {
      List<JsonNode> joins = new ArrayList<>();
      JsonNode from = select.path("from_table");
      while (Syntax.type(from).equals("JOIN")) {
        joins.add(from);
        from = from.path(reads(from.path("left"), source) ? "left" : "right");
      }
      if (!Syntax.type(from).matches("BASE_TABLE|SUBQUERY") || !reads(from, source)) {
        throw Expressions.noEstimate(
            "its largest table, %s, lies under a UNION, a PIVOT or a subquery outside FROM. Aggregate that table in a plain SELECT."
                .formatted(source.name()));
      }
      if (select.hasNonNull("sample") || from.hasNonNull("sample")) {
        throw alreadySampled();
      }
      ArrayNode own = (ArrayNode) select.at("/cte_map/map");
      ctes.addAll(Syntax.list(own));
      own.removeAll().addAll(ctes);
      steps.add(0, new Step((ObjectNode) select, (ObjectNode) from, joins));
    }
    return steps;
  }

  static ExplorerException alreadySampled() {
    return Expressions.noEstimate(
        "it takes a sample of its own. Leave out TABLESAMPLE and USING SAMPLE.");
  }

  /**
   * An outer join invents a row for each partner that is missing, as those not sampled would be.
   */
  private static void checkJoin(JsonNode join, Source source) {
    boolean left = reads(join.path("left"), source);
    if (!join.path("join_type").asText().matches(left ? "INNER|LEFT|SEMI|ANTI" : "INNER|RIGHT")
        || !join.path("ref_type")
            .asText()
            .matches("REGULAR|NATURAL|CROSS" + (left ? "|ASOF" : ""))) {
      throw Expressions.noEstimate(
          "its join depends on which rows of %s are absent, which a sample cannot tell. Use an inner join, or put that table on the left of a LEFT JOIN."
              .formatted(source.name()));
    }
  }

  private static void checkRowByRow(ObjectNode select, JsonNode reference, Source source) {
    if (!select
            .path("modifiers")
            .valueStream()
            .allMatch(modifier -> Syntax.type(modifier).equals("ORDER_MODIFIER"))
        || Expressions.afterGrouping(select).anyMatch(node -> Expressions.is(node, "WINDOW"))) {
      throw Expressions.noEstimate(
          "a DISTINCT, a LIMIT or a window compares the rows of %s with each other, and a sample holds only some. Aggregate the rows themselves."
              .formatted(source.name()));
    }
    // A star takes in the block's column too.
    if (Expressions.afterGrouping(select)
        .anyMatch(
            node ->
                Expressions.is(node, "STAR")
                    && (node.path("columns").asBoolean()
                        || !reference.path("column_name_alias").isEmpty()))) {
      throw Expressions.noEstimate(
          "it picks or renames columns by pattern or position. Name them.");
    }
  }

  private static void checkRowForGroup(ObjectNode select) {
    if (select
            .path("modifiers")
            .valueStream()
            .anyMatch(modifier -> Syntax.type(modifier).equals("DISTINCT_MODIFIER"))
        || Expressions.afterGrouping(select)
            .anyMatch(
                node ->
                    Expressions.is(node, "POSITIONAL_REFERENCE")
                        || Expressions.calls(node, SqlFunctions.Kind.VOLATILE)
                        || Syntax.functionName(node).matches("unnest|unlist"))) {
      throw Expressions.noEstimate(
          "an estimate needs one row for each group, without DISTINCT, unnest, #1 or random values in its result. Leave those out.");
    }
  }

  private static boolean aggregates(ObjectNode select) {
    return !select.path("group_expressions").isEmpty()
        || AggregatingSelect.groupsByAll(select)
        || Expressions.afterGrouping(select)
            .anyMatch(node -> Expressions.calls(node, SqlFunctions.Kind.AGGREGATE));
  }

  private static boolean reads(JsonNode node, Source source) {
    return node.findValuesAsText("table_name").contains(source.standIn());
  }
}
