package io.icebergexplorer.query.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.google.common.primitives.Doubles;
import com.google.common.primitives.ImmutableDoubleArray;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes an estimate's rows and intervals, in a session that has the views of its sample. */
final class Estimator {
  private static final int MOST_RIVALS = 5000;

  private final EstimableQuery query;
  private final Weights weights;
  private final Groups groups;
  private final boolean countsAreKnown;
  private final Session session;
  private final List<Dependence> columns;
  private final List<Optional<NumberType>> types;

  Estimator(
      EstimableQuery query,
      GroupKeys keys,
      Weights weights,
      boolean countsAreKnown,
      Session session) {
    this.query = query;
    this.weights = weights;
    this.groups = new Groups(query, keys, weights, session);
    this.countsAreKnown = countsAreKnown;
    this.session = session;
    this.columns = query.columns();
    this.types =
        query.plan().columns().stream().map(column -> NumberType.of(column.type())).toList();
  }

  /** Reads the sample, and gives the SQL of the estimated rows. */
  String answerSql() {
    groups.estimate();
    for (int i = 0; i < query.layers().size(); i++) {
      session.execute(
          "CREATE TEMP TABLE "
              + Sql.identifier(HiddenNames.answer(i + 1))
              + " AS "
              + query.layers().get(i).answerSql());
    }
    return "SELECT * EXCLUDE ("
        + Groups.ID
        + ") FROM "
        + Sql.identifier(HiddenNames.answer(query.layers().size()));
  }

  /** For the first rows of {@link #answerSql}. */
  List<List<JsonNode>> intervals(List<List<JsonNode>> rows) {
    int layers = query.layers().size();
    session.execute(
        "CREATE TEMP TABLE %s AS SELECT %s FROM %s LIMIT %s"
            .formatted(
                Groups.SHOWN, Groups.ID, Sql.identifier(HiddenNames.answer(layers)), rows.size()));
    Map<Long, Groups.Evidence> evidence = groups.replicate();
    for (int i = 0; i < layers; i++) {
      session.execute(
          "CREATE TEMP VIEW "
              + Sql.identifier(HiddenNames.replicates(i + 1))
              + " AS "
              + query.layers().get(i).replicatesSql());
    }
    String replicates =
        "%s AS result(%s)"
            .formatted(Sql.identifier(HiddenNames.replicates(layers)), eachColumn(i -> "c" + i));
    List<Rivals> rivals = rivals(replicates, rows);

    Map<Long, Integer> positions = new HashMap<>();
    session
        .texts("FROM " + Groups.SHOWN)
        .forEach(group -> positions.put(Long.parseLong(group), positions.size()));
    Map<Integer, List<JsonNode>> intervals = new TreeMap<>();
    session.query(
        "SELECT %1$s, %2$s FROM %3$s WHERE %1$s IN (FROM %4$s) GROUP BY %1$s"
            .formatted(
                Groups.ID,
                eachColumn(
                    i ->
                        hasInterval(i)
                            ? "string_agg(coalesce(CAST(c%s AS DOUBLE), 'nan'), ',' ORDER BY %s)"
                                .formatted(i, Sql.identifier(HiddenNames.REPLICATE))
                            : "NULL"),
                replicates,
                Groups.SHOWN),
        row -> {
          int position = requireNonNull(positions.get(Groups.id(row)));
          Groups.Evidence seen = requireNonNull(evidence.get(Groups.id(row)));
          intervals.put(
              position,
              IntStream.range(0, columns.size())
                  .mapToObj(
                      i ->
                          interval(
                              i, rows.get(position).get(i), seen, row.get(i + 1), rivals.get(i)))
                  .toList());
          return true;
        });
    return IntStream.range(0, rows.size())
        .mapToObj(position -> requireNonNull(intervals.get(position)))
        .toList();
  }

  private JsonNode interval(
      int index,
      JsonNode cell,
      Groups.Evidence evidence,
      @Nullable String replicates,
      Rivals rivals) {
    Dependence column = columns.get(index);
    if (!column.isEstimated()) {
      return NullNode.getInstance();
    }
    if (replicates == null) {
      return Syntax.JSON.createArrayNode().addNull().addNull();
    }
    CellInterval.Ends ends =
        new CellInterval(
                query,
                weights,
                countsAreKnown,
                column,
                evidence,
                ImmutableDoubleArray.copyOf(
                    Stream.of(replicates.split(",")).mapToDouble(Groups::number)),
                rivals)
            .ends();
    // Rounding inside the expression can move the figure that is shown out of its interval.
    double shown = value(cell);
    return types
        .get(index)
        .orElseThrow()
        .interval(
            shown < ends.low() ? shown : ends.low(),
            shown > ends.high() ? shown : ends.high(),
            column.digits());
  }

  /** For each column. */
  private List<Rivals> rivals(String replicates, List<List<JsonNode>> rows) {
    List<double[]> leftOut = new ArrayList<>();
    if (query.choosesByEstimate()) {
      session.query(
          "SELECT %2$s, count(*) OVER () FROM %3$s WHERE %4$s = 0 AND %1$s NOT IN (FROM %5$s) ORDER BY hash(%1$s) LIMIT %6$s"
              .formatted(
                  Groups.ID,
                  eachColumn(i -> hasInterval(i) ? "CAST(c" + i + " AS DOUBLE)" : "NULL"),
                  replicates,
                  Sql.identifier(HiddenNames.REPLICATE),
                  Groups.SHOWN,
                  MOST_RIVALS),
          row -> leftOut.add(row.stream().mapToDouble(Groups::number).toArray()));
    }
    double scale = leftOut.isEmpty() ? 1 : leftOut.get(0)[columns.size()] / leftOut.size();
    return IntStream.range(0, columns.size())
        .mapToObj(
            i ->
                new Rivals(
                    ImmutableDoubleArray.copyOf(
                        rows.stream().limit(MOST_RIVALS).mapToDouble(row -> value(row.get(i)))),
                    ImmutableDoubleArray.copyOf(
                        leftOut.stream().mapToDouble(row -> row[i]).filter(Double::isFinite)),
                    scale))
        .toList();
  }

  private boolean hasInterval(int column) {
    return columns.get(column).isEstimated()
        && columns.get(column).smooth()
        && types.get(column).isPresent();
  }

  private String eachColumn(IntFunction<String> sql) {
    return IntStream.range(0, columns.size()).mapToObj(sql).collect(joining(", "));
  }

  private static double value(JsonNode cell) {
    return Objects.requireNonNullElse(Doubles.tryParse(cell.asText()), Double.NaN);
  }
}
