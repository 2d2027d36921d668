package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.scan.filter.Filter;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What the logical plan asks of one table reference.
 *
 * @param columnIds of top-level columns
 * @param fieldIds of those columns, or of the only fields that are taken from them
 * @param filterOnlyIds of the top-level columns that nothing but the filter reads
 * @param feedsAggregate whether the filter is all that stands between the scan and an aggregate
 */
record ScanNeed(
    Set<Integer> columnIds,
    Set<Integer> fieldIds,
    Set<Integer> filterOnlyIds,
    Filter filter,
    Optional<RowLimit> limit,
    Optional<RowList> list,
    boolean feedsAggregate) {

  static ScanNeed of(StandIn source, List<LogicalPlan.Get> gets, ZoneId zone) {
    List<ScanNeed> needs = gets.stream().map(get -> of(source, get, zone)).toList();
    if (needs.size() == 1) {
      return needs.get(0);
    }
    Set<Integer> columns =
        needs.stream().flatMap(need -> need.columnIds().stream()).collect(Collectors.toSet());
    return new ScanNeed(
        columns,
        needs.stream().flatMap(need -> need.fieldIds().stream()).collect(Collectors.toSet()),
        Set.of(),
        Filter.or(needs.stream().map(ScanNeed::filter).toList()),
        Optional.empty(),
        Optional.empty(),
        false);
  }

  private static ScanNeed of(StandIn source, LogicalPlan.Get get, ZoneId zone) {
    Set<Integer> columnIds = new HashSet<>();
    Set<Integer> fieldIds = new HashSet<>();
    for (JsonNode index : get.node().path("column_indexes")) {
      column(index, source)
          .ifPresent(
              column -> {
                columnIds.add(column.fieldId());
                addFields(column, index, fieldIds);
              });
    }
    List<Term> read = scanned(get.node(), source, zone);
    List<Filter> filters = new ArrayList<>();
    boolean byProjection = get.node().path("table_filters_by_projection").asBoolean();
    for (JsonNode entry : get.node().path("table_filters").path("filters")) {
      Term column = byProjection ? read.get(entry.path("key").asInt()) : Term.unknown("column");
      filters.add(new FilterReader(List.of(column), zone).tableFilter(entry.path("value")));
    }
    List<Term> output = pick(read, get.node().path("projection_ids"));
    Iterator<JsonNode> parents = get.parents().iterator();
    JsonNode parent = next(parents);
    for (; Syntax.type(parent).equals("LOGICAL_FILTER"); parent = next(parents)) {
      Syntax.list(parent.path("expressions")).stream()
          .map(new FilterReader(output, zone)::condition)
          .forEach(filters::add);
      output = pick(output, parent.path("projection_map"));
    }
    Set<Integer> filterOnlyIds = new HashSet<>(columnIds);
    output.forEach(
        term -> term.column().ifPresent(column -> filterOnlyIds.remove(column.fieldId())));
    for (; Syntax.type(parent).equals("LOGICAL_PROJECTION"); parent = next(parents)) {
      output =
          Syntax.list(parent.path("expressions")).stream()
              .map(new FilterReader(output, zone)::term)
              .toList();
    }
    boolean feedsAggregate =
        Set.of("LOGICAL_AGGREGATE_AND_GROUP_BY", "LOGICAL_DISTINCT").contains(Syntax.type(parent));
    FilterReader reader = new FilterReader(output, zone);
    Optional<RowLimit> limit = limit(parent, reader);
    return new ScanNeed(
        columnIds,
        fieldIds,
        filterOnlyIds,
        Filter.and(filters),
        limit,
        list(parent, reader, limit),
        feedsAggregate);
  }

  /** What a scan reads, before it leaves out the columns that only its filters need. */
  static List<Term> scanned(JsonNode get, StandIn source, ZoneId zone) {
    return Syntax.list(get.path("column_indexes")).stream()
        .map(
            index ->
                column(index, source)
                    .map(column -> term(column, index, source, zone))
                    .orElse(Term.unknown("row")))
        .toList();
  }

  /** Indexes near 2^64 are virtual columns, which a count(*) asks for. */
  private static Optional<NestedField> column(JsonNode index, StandIn source) {
    List<NestedField> columns = source.schema().columns();
    JsonNode position = index.path("index");
    return position.canConvertToInt() && position.asInt() < columns.size()
        ? Optional.of(columns.get(position.asInt()))
        : Optional.empty();
  }

  private static void addFields(NestedField field, JsonNode index, Set<Integer> ids) {
    List<JsonNode> children = Syntax.list(index.path("child_indexes"));
    if (children.isEmpty()
        || !field.type().isStructType()
        || !children.stream().allMatch(child -> child.path("has_index").asBoolean())) {
      ids.add(field.fieldId());
    } else {
      children.forEach(
          child ->
              addFields(
                  field.type().asStructType().fields().get(child.path("index").asInt()),
                  child,
                  ids));
    }
  }

  private static Optional<RowList> list(
      JsonNode node, FilterReader input, Optional<RowLimit> limit) {
    return switch (Syntax.type(node)) {
      case "", "LOGICAL_ORDER_BY" -> Optional.of(RowList.ALL);
      case "LOGICAL_LIMIT" ->
          limit.map(known -> new RowList(OptionalLong.of(known.rows()), List.of()));
      case "LOGICAL_TOP_N" -> {
        List<RowList.SortKey> keys =
            Syntax.list(node.path("orders")).stream()
                .flatMap(
                    key ->
                        input
                            .term(key.path("expression"))
                            .expression()
                            .map(
                                value ->
                                    new RowList.SortKey(value, descends(key), hasNullsFirst(key)))
                            .stream())
                .toList();
        yield Optional.of(
            rows(node.path("limit"), node.path("offset"))
                .filter(rows -> keys.size() == node.path("orders").size())
                .map(rows -> new RowList(OptionalLong.of(rows), keys))
                .orElse(RowList.ALL));
      }
      default -> Optional.empty();
    };
  }

  private static boolean descends(JsonNode key) {
    return Syntax.type(key).equals("DESCENDING");
  }

  private static boolean hasNullsFirst(JsonNode key) {
    return key.path("null_order").asText().contains("FIRST");
  }

  /**
   * Under PUSHDOWN_EXTRACT the scan gives a field of the column, perhaps cast, and not the column.
   */
  private static Term term(NestedField field, JsonNode index, StandIn source, ZoneId zone) {
    Term term = Term.of(field, source.schema().findColumnName(field.fieldId()));
    if (!index.path("index_type").asText().equals("PUSHDOWN_EXTRACT")) {
      return term;
    }
    JsonNode child = index.path("child_indexes").path(0);
    if (!field.type().isStructType()
        || index.path("child_indexes").size() != 1
        || !child.path("has_index").asBoolean()) {
      return Term.unknown(term.text());
    }
    Term extracted =
        term(
            field.type().asStructType().fields().get(child.path("index").asInt()),
            child,
            source,
            zone);
    return child.path("index_type").asText().equals("PUSHDOWN_EXTRACT")
        ? extracted
        : extracted.castTo(child.path("type"), zone);
  }

  private static Optional<RowLimit> limit(JsonNode node, FilterReader input) {
    if (Syntax.type(node).equals("LOGICAL_LIMIT")) {
      JsonNode limit = node.path("limit_val");
      JsonNode offset = node.path("offset_val");
      boolean constant =
          Syntax.type(limit).equals("CONSTANT_VALUE")
              && Syntax.type(offset).matches("CONSTANT_VALUE|UNSET");
      return constant
          ? rows(limit.path("constant_integer"), offset.path("constant_integer"))
              .map(rows -> new RowLimit(rows, Optional.empty()))
          : Optional.empty();
    }
    if (!Syntax.type(node).equals("LOGICAL_TOP_N")) {
      return Optional.empty();
    }
    JsonNode first = node.path("orders").path(0);
    return input
        .term(first.path("expression"))
        .plainColumn()
        .map(column -> new RowLimit.Order(column, descends(first), hasNullsFirst(first)))
        .flatMap(
            order ->
                rows(node.path("limit"), node.path("offset"))
                    .map(rows -> new RowLimit(rows, Optional.of(order))));
  }

  private static Optional<Long> rows(JsonNode limit, JsonNode offset) {
    return limit.canConvertToInt() && (offset.isMissingNode() || offset.canConvertToInt())
        ? Optional.of(limit.asLong() + offset.asLong())
        : Optional.empty();
  }

  private static List<Term> pick(List<Term> terms, JsonNode positions) {
    return positions.isEmpty()
        ? terms
        : Syntax.list(positions).stream().map(position -> terms.get(position.asInt())).toList();
  }

  private static JsonNode next(Iterator<JsonNode> parents) {
    return parents.hasNext() ? parents.next() : MissingNode.getInstance();
  }
}
