package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.scan.filter.RowExpression;
import java.time.ZoneId;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types.NestedField;

/** Traces the equalities of a plan's joins down to the columns of its scans. */
final class JoinKeys {
  /** A value that comes from the rows of one scan. */
  private record Origin(String standIn, Term term) {}

  private final Map<String, Source> sources;
  private final ZoneId zone;
  private final Set<JoinKey> found = new LinkedHashSet<>();

  private JoinKeys(Map<String, Source> sources, ZoneId zone) {
    this.zone = zone;
    this.sources = sources;
  }

  static List<JoinKey> of(LogicalPlan plan, List<Source> sources, ZoneId zone) {
    // Pruning a reference that became several scans would take rows from the others too.
    JoinKeys keys =
        new JoinKeys(
            sources.stream()
                .filter(source -> source.metadataTable().isEmpty() && plan.gets(source).size() == 1)
                .collect(toMap(Source::standIn, source -> source)),
            zone);
    keys.outputs(plan.root());
    return List.copyOf(keys.found);
  }

  /**
   * The origin of each column that an operator gives. Empty for an operator that is not known to
   * treat each row by itself, so that nothing is traced through a limit or an aggregate.
   */
  private Optional<List<Optional<Origin>>> outputs(JsonNode node) {
    List<Optional<List<Optional<Origin>>>> inputs =
        Syntax.list(node.path("children")).stream().map(this::outputs).toList();
    return switch (Syntax.type(node)) {
      case "LOGICAL_GET" ->
          pick(
              Optional.ofNullable(sources.get(node.path("function_data").path("table").asText()))
                  .map(source -> scanned(node, source)),
              node.path("projection_ids"));
      case "LOGICAL_FILTER" -> pick(inputs.get(0), node.path("projection_map"));
      case "LOGICAL_PROJECTION" ->
          Optional.of(
              Syntax.list(node.path("expressions")).stream()
                  .map(expression -> origin(expression, inputs.get(0)))
                  .toList());
      case "LOGICAL_COMPARISON_JOIN" -> join(node, inputs.get(0), inputs.get(1));
      default -> Optional.empty();
    };
  }

  private Optional<List<Optional<Origin>>> join(
      JsonNode node,
      Optional<List<Optional<Origin>>> left,
      Optional<List<Optional<Origin>>> right) {
    String type = node.path("join_type").asText();
    for (JsonNode condition : node.path("conditions")) {
      Optional<Origin> first = origin(condition.path("left"), left);
      Optional<Origin> second = origin(condition.path("right"), right);
      if (condition.path("comparison").asText().equals("COMPARE_EQUAL")
          && first.isPresent()
          && second.isPresent()) {
        if (type.matches("INNER|SEMI|RIGHT_SEMI|RIGHT")) {
          add(first.get(), second.get(), condition);
        }
        if (type.matches("INNER|SEMI|RIGHT_SEMI|LEFT")) {
          add(second.get(), first.get(), condition);
        }
      }
    }
    Optional<List<Optional<Origin>>> fromLeft = pick(left, node.path("left_projection_map"));
    Optional<List<Optional<Origin>>> fromRight = pick(right, node.path("right_projection_map"));
    return switch (type) {
      case "SEMI", "ANTI" -> fromLeft;
      case "RIGHT_SEMI", "RIGHT_ANTI" -> fromRight;
      case "INNER" ->
          fromLeft.flatMap(
              start -> fromRight.map(end -> Stream.concat(start.stream(), end.stream()).toList()));
      case "LEFT" ->
          fromLeft.flatMap(
              start ->
                  fromRight.map(
                      end ->
                          Stream.concat(
                                  start.stream(),
                                  end.stream().map(column -> Optional.<Origin>empty()))
                              .toList()));
      default -> Optional.empty();
    };
  }

  private void add(Origin pruned, Origin by, JsonNode condition) {
    Optional<NestedField> column = pruned.term().column();
    Optional<RowExpression> key = by.term().expression();
    // A collation, which changes what is equal, has no such type.
    Optional<Type> type =
        PlanConstants.icebergType(PlanConstants.returnType(condition.path("left")));
    if (column.isPresent() && key.isPresent() && type.isPresent()) {
      found.add(
          new JoinKey(
              new JoinKey.Pruned(pruned.standIn(), column.get(), pruned.term()::in),
              new JoinKey.By(by.standIn(), key.get(), type.get())));
    }
  }

  private List<Optional<Origin>> scanned(JsonNode get, Source source) {
    return ScanNeed.scanned(get, source, zone).stream()
        .map(term -> Optional.of(new Origin(source.standIn(), term)))
        .toList();
  }

  /** Empty unless all of the expression's inputs come from one scan. */
  private Optional<Origin> origin(JsonNode expression, Optional<List<Optional<Origin>>> input) {
    List<Optional<Origin>> columns = input.orElse(List.of());
    List<Optional<String>> standIns =
        Syntax.objects(expression).stream()
            .filter(node -> Syntax.type(node).equals("BOUND_REF"))
            .map(reference -> reference.path("index").asInt())
            .map(
                index ->
                    index < columns.size()
                        ? columns.get(index).map(Origin::standIn)
                        : Optional.<String>empty())
            .distinct()
            .toList();
    if (standIns.size() != 1) {
      return Optional.empty();
    }
    List<Term> terms =
        Lists.transform(
            columns, column -> column.map(Origin::term).orElseGet(() -> Term.unknown("column")));
    return standIns
        .get(0)
        .map(standIn -> new Origin(standIn, new FilterReader(terms, zone).term(expression)));
  }

  private static Optional<List<Optional<Origin>>> pick(
      Optional<List<Optional<Origin>>> input, JsonNode positions) {
    return positions.isEmpty()
        ? input
        : Optional.of(
            Syntax.list(positions).stream()
                .map(
                    position ->
                        input
                            .filter(columns -> position.asInt() < columns.size())
                            .flatMap(columns -> columns.get(position.asInt())))
                .toList());
  }
}
