package io.icebergexplorer.query.report;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Narrows a query to stretches of time, among the days that both its table and its own filter
 * admit.
 */
final class TimeWindows {
  private static final int FEW_FILES = 100;
  private static final int SAMPLED_FILES = 5000;
  private static final List<Integer> RECENT_DAYS = List.of(90, 30, 7, 1);
  private static final long MICROS_PER_HOUR = 3_600_000_000L;
  private static final long MOST_HOURS = 200_000;

  /** From the first day to the last, both included. */
  private record Days(LocalDate first, LocalDate last) {}

  private final QueryPlan plan;
  private final ScanRead read;
  private final Source source;
  private final NestedField column;
  private final String name;
  private final Session session;
  private final SqlParser parser;

  TimeWindows(QueryPlan plan, ScanRead read, NestedField column, Session session) {
    this.plan = plan;
    this.read = read;
    this.source = read.scan().source();
    this.column = column;
    this.name = source.names(List.of(column)).get(0);
    this.session = session;
    this.parser = new SqlParser(session);
  }

  /** The widest first. There are none unless it is known that the filter admits their days. */
  List<Rewrites.Rewrite> rewrites() {
    ObjectNode query = parser.check(plan.spec().sql());
    List<ObjectNode> references =
        TableReferences.in(query).stream()
            .filter(
                reference ->
                    reference
                        .path("table_name")
                        .asText()
                        .equalsIgnoreCase(source.table().name().name()))
            .toList();
    List<Range<Value>> spans = spans();
    // SUMMARIZE t has no place for a WHERE, and DuckDB gives its table none in the text.
    if (references.isEmpty()
        || references.stream().anyMatch(table -> table.path("query_location_length").asInt() == 0)
        || spans.isEmpty()
        || isJoinedByTime()) {
      return List.of();
    }
    List<JsonNode> conditions = conditions(selectOf(references.get(0), query));
    List<String> unpruned = unprunedConditionsOnTimes();
    if (unpruned.size() > conditions.size()
        || !unpruned.stream().allMatch(text -> mentions(text, name))) {
      return List.of();
    }
    Range<Value> span = spans.stream().reduce(Range::span).orElseThrow();
    Optional<Days> stored = days(span, List.of());
    return (unpruned.isEmpty() ? stored : days(span, conditions))
        .map(
            admitted -> windows(admitted, stored.orElseThrow(), spans, unpruned, references.size()))
        .orElse(List.of());
  }

  private List<Rewrites.Rewrite> windows(
      Days admitted, Days stored, List<Range<Value>> spans, List<String> unpruned, int references) {
    String end =
        admitted.last().isBefore(stored.last())
            ? " AND %s < '" + admitted.last().plusDays(1) + "'"
            : "";
    String admits = unpruned.isEmpty() ? "" : " that " + String.join(" AND ", unpruned) + " admits";
    List<Rewrites.Rewrite> steps = new ArrayList<>();
    if (!admitted.equals(stored)) {
      steps.add(
          new Rewrites.Rewrite(
              filtered("%s >= '" + admitted.first() + "'" + end, references),
              "Adds the range of days%s, %s to %s, since that condition cannot skip files by itself."
                  .formatted(admits, admitted.first(), admitted.last())));
    }
    for (int days : RECENT_DAYS) {
      LocalDate first = admitted.last().minusDays(days - 1L);
      Value start = Value.Exact.of(first.atStartOfDay());
      // Planning a range that leaves most of many files in would only cost time.
      boolean keepsMost =
          end.isEmpty()
              && spans.size() > FEW_FILES
              && spans.stream().filter(span -> span.upperEndpoint().compareTo(start) >= 0).count()
                  > spans.size() * 3L / 4;
      if (first.isAfter(admitted.first()) && !keepsMost) {
        steps.add(
            new Rewrites.Rewrite(
                filtered("%s >= '" + first + "'" + end, references),
                "Covers only the last %s of that data in %s%s, from %s."
                    .formatted(
                        days == 1 ? "day" : Words.count(days, "day"),
                        source.name(),
                        admits,
                        first)));
      }
    }
    return steps;
  }

  /**
   * The times in each file that the pruning conditions admit. Of very many files it is a sample,
   * with the first and the last.
   */
  private List<Range<Value>> spans() {
    ValueSet passing =
        read.scan()
            .filter()
            .fold(
                in -> in.column().equals(column) ? in.passing() : ValueSet.ANY,
                opaque -> ValueSet.ANY,
                parts -> parts.stream().reduce(ValueSet.ANY, ValueSet::and),
                parts -> parts.stream().reduce(ValueSet::or).orElse(ValueSet.ANY));
    List<PlannedFile> files = read.files();
    int sampled = Math.min(files.size(), SAMPLED_FILES);
    return IntStream.range(0, sampled)
        .mapToObj(i -> files.get((int) ((long) i * (files.size() - 1) / Math.max(1, sampled - 1))))
        .map(file -> file.facts(source.schema()).values(column).and(passing))
        .filter(values -> values.lower().isPresent() && values.upper().isPresent())
        .map(values -> values.values().span())
        .toList();
  }

  /** Has DuckDB try the conditions on each hour of the span. Empty if none passes. */
  private Optional<Days> days(Range<Value> span, List<JsonNode> conditions) {
    // A partition's upper end is the first instant of the next, which holds no row.
    long last =
        ((Value.Exact) span.upperEndpoint())
            .plus(span.upperBoundType() == BoundType.OPEN ? -1 : 0)
            .in(1000);
    long first =
        Math.max(
            ((Value.Exact) span.lowerEndpoint()).in(1000), last - MOST_HOURS * MICROS_PER_HOUR);
    String sql =
        """
        SELECT unnest([min(day), max(day)]) - DATE '1970-01-01' FROM (
          SELECT CAST(%1$s AS DATE) AS day
          FROM (SELECT CAST(%2$s(least(range, %5$s)) AS %3$s) AS %1$s FROM range(%4$s, %5$s + %6$s, %6$s))
          WHERE true%7$s) HAVING count(*) > 0
        """
            .formatted(
                Sql.identifier(name),
                Values.hasZone(column.type()) ? "make_timestamptz" : "make_timestamp",
                DuckTypes.of(column.type()),
                first,
                last,
                MICROS_PER_HOUR,
                conditions.stream()
                    .map(condition -> " AND " + parser.printExpression(condition))
                    .collect(joining()));
    try {
      ShadowedFunctions.define(session, plan.spec().clock(), sql);
      List<LocalDate> ends =
          session.texts(sql).stream()
              .map(day -> LocalDate.ofEpochDay(Long.parseLong(day)))
              .toList();
      return ends.isEmpty() ? Optional.empty() : Optional.of(new Days(ends.get(0), ends.get(1)));
    } catch (StatementFailure failsOnSomeHour) {
      return Optional.empty();
    }
  }

  /** The parts of a WHERE that test the time column alone, with its name unqualified. */
  private List<JsonNode> conditions(JsonNode select) {
    JsonNode where = select.path("where_clause").deepCopy();
    List<JsonNode> found = new ArrayList<>();
    for (JsonNode condition :
        Syntax.type(where).equals("CONJUNCTION_AND") ? where.path("children") : List.of(where)) {
      List<JsonNode> references =
          condition.findParents("column_names").stream()
              .filter(
                  reference ->
                      !reference
                          .at("/column_names/0")
                          .asText()
                          .matches("(?i)current_(date|timestamp)"))
              .toList();
      if (!references.isEmpty()
          && condition.findValues("subquery").isEmpty()
          && references.stream()
              .allMatch(
                  reference ->
                      reference
                          .path("column_names")
                          .path(reference.path("column_names").size() - 1)
                          .asText()
                          .equalsIgnoreCase(name))) {
        references.forEach(
            reference -> ((ObjectNode) reference).putArray("column_names").add(name));
        found.add(condition);
      }
    }
    return found;
  }

  /** Times in one table mostly go together, so a condition on any of them may rule a window out. */
  private List<String> unprunedConditionsOnTimes() {
    List<String> times =
        source.names(
            source.schema().columns().stream()
                .filter(each -> Values.isTemporal(each.type()))
                .toList());
    return ScanReport.filters(read.scan(), false).stream()
        .filter(text -> times.stream().anyMatch(time -> mentions(text, time)))
        .toList();
  }

  /** A filtered calendar table admits days that cannot be known before it is read. */
  private boolean isJoinedByTime() {
    return plan.joinKeys().stream()
        .anyMatch(
            key ->
                key.pruned().standIn().equals(source.standIn())
                    && Values.isTemporal(key.pruned().field().type())
                    && !plan.scan(key.by().standIn()).filter().conjuncts().isEmpty());
  }

  /**
   * The query with the condition on each reference to the table. {@code %s} stands for the column.
   */
  private String filtered(String condition, int references) {
    String sql = plan.spec().sql();
    for (int i = 0; i < references; i++) {
      ObjectNode query = parser.check(sql);
      ObjectNode table =
          TableReferences.in(query).stream()
              .filter(
                  reference ->
                      reference
                          .path("table_name")
                          .asText()
                          .equalsIgnoreCase(source.table().name().name()))
              .toList()
              .get(i);
      JsonNode select = selectOf(table, query);
      String alias =
          Sql.name(
              table.path(table.path("alias").asText().isEmpty() ? "table_name" : "alias").asText());
      boolean alone = select.path("from_table").equals(table);
      // In the WHERE, a condition would also drop the rows that an outer join keeps.
      sql =
          alone
                  || (select.isObject()
                      && select.path("from_table").findValuesAsText("join_type").stream()
                          .allMatch("INNER"::equals))
              ? new QueryText(sql)
                  .filtered(
                      select,
                      table,
                      condition.replace("%s", (alone ? "" : alias + ".") + Sql.name(name)))
              : new QueryText(sql).narrowed(table, alias, condition.replace("%s", Sql.name(name)));
    }
    return sql;
  }

  /** The SELECT that has the table in its own FROM; missing if a PIVOT lies between. */
  private static JsonNode selectOf(JsonNode table, JsonNode query) {
    return Syntax.objects(query).stream()
        .<JsonNode>map(node -> node)
        .filter(node -> joins(node.path("from_table"), table))
        .findFirst()
        .orElse(MissingNode.getInstance());
  }

  private static boolean joins(JsonNode from, JsonNode table) {
    return from.equals(table)
        || (Syntax.type(from).equals("JOIN")
            && (joins(from.path("left"), table) || joins(from.path("right"), table)));
  }

  private static boolean mentions(String condition, String column) {
    return Pattern.compile("(?<!\\w)" + Pattern.quote(column) + "(?!\\w)")
        .matcher(condition)
        .find();
  }
}
