package io.icebergexplorer.query.estimate;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * Estimates a quantile in each group. Its interval is Woodruff's: the share of rows below the
 * estimate has a margin like any ratio, and the values at the two ends of that margin are the ends.
 */
final class Quantile {
  private static final double ROUNDING_ERROR = 1e-10;

  private final Aggregate aggregate;
  private final Session session;
  private final String values;
  private final String ranks;
  private final String table;
  private int lowReplicate;

  /** {@code ranked} is the number under which {@link #rank} was given the aggregate's values. */
  Quantile(int index, Aggregate aggregate, int ranked, Session session) {
    this.aggregate = aggregate;
    this.session = session;
    this.values = "estimate_values_" + ranked;
    this.ranks = "estimate_ranks_" + ranked;
    this.table = "estimate_quantile_" + index;
  }

  /** Gives each value the estimated share of its group's rows that are at most as large. */
  static void rank(int number, String weightedValues, Session session) {
    session.execute(
        "CREATE TEMP TABLE estimate_values_%1$s AS SELECT %2$s, unit, %3$s AS value, %4$s AS sampled, weight * %4$s AS weight FROM %5$s WHERE %4$s > 0"
            .formatted(
                number,
                Groups.ID,
                Sql.identifier(HiddenNames.VALUE),
                Sql.identifier(HiddenNames.ROWS),
                weightedValues));
    session.execute(
        """
        CREATE TEMP TABLE estimate_ranks_%1$s AS
        SELECT %2$s, value, sum(sum(weight)) OVER (PARTITION BY %2$s ORDER BY value ROWS UNBOUNDED PRECEDING) / any_value(all_rows) AS share
        FROM estimate_values_%1$s JOIN (SELECT %2$s, sum(weight) AS all_rows FROM estimate_values_%1$s GROUP BY ALL) USING (%2$s)
        GROUP BY %2$s, value
        """
            .formatted(number, Groups.ID));
  }

  void estimate() {
    String reaching = firstValueFrom(aggregate.fraction() - ROUNDING_ERROR);
    String estimate =
        aggregate.kind() == Aggregate.Kind.QUANTILE
            ? "(%s + %s) / 2"
                .formatted(reaching, firstValueFrom(aggregate.fraction() + ROUNDING_ERROR))
            : reaching;
    session.execute(
        "CREATE TEMP TABLE %s AS SELECT %s, %s AS estimate, NULL::DOUBLE AS low, NULL::DOUBLE AS high FROM %s GROUP BY ALL"
            .formatted(table, Groups.ID, estimate, ranks));
  }

  /**
   * Works out the ends for the groups that are shown. They become the values of two replicates.
   *
   * @return for each such group that has values, how many units hold some
   */
  Map<Long, Integer> bound(Weights weights, int firstReplicate) {
    this.lowReplicate = firstReplicate;
    Map<Long, Integer> units = new HashMap<>();
    List<String> margins = new ArrayList<>();
    // A value that equals the estimate counts as half below it.
    session.query(
        """
        SELECT %1$s, sum(sampled), string_agg(concat_ws(' ', unit, below, weight), ',')
        FROM (SELECT %1$s, unit, sum(sampled) AS sampled, sum(weight) AS weight, sum(weight * ((value < estimate)::INTEGER + (value <= estimate)::INTEGER) / 2) AS below
          FROM %2$s JOIN %3$s USING (%1$s) WHERE %1$s IN (FROM %4$s) GROUP BY ALL)
        GROUP BY ALL
        """
            .formatted(Groups.ID, values, table, Groups.SHOWN),
        row -> {
          List<double[]> byUnit =
              Stream.of(requireNonNull(row.get(2)).split(","))
                  .map(unit -> Stream.of(unit.split(" ")).mapToDouble(Groups::number).toArray())
                  .toList();
          units.put(Groups.id(row), (int) byUnit.stream().filter(unit -> unit[0] > 0).count());
          Margin margin = marginOfShare(byUnit, weights);
          // An interpolated quantile may lie a row away from the value that has its rank.
          double oneRow = 1 / Groups.number(row.get(1));
          return !margin.isFinite()
              || margins.add(
                  "(%s, %s::DOUBLE, %s::DOUBLE)"
                      .formatted(
                          Groups.id(row),
                          aggregate.fraction() - margin.above(Margin.TAIL) - oneRow,
                          aggregate.fraction() + margin.below(Margin.TAIL) + oneRow));
        });
    if (!margins.isEmpty()) {
      session.execute(
          """
          UPDATE %2$s SET low = ends.low, high = ends.high
          FROM (SELECT %1$s, min(value) FILTER (share >= least_share AND least_share > 0) AS low, min(value) FILTER (share >= most_share) AS high
            FROM %3$s JOIN (VALUES %4$s) AS margins(%1$s, least_share, most_share) USING (%1$s) GROUP BY ALL) AS ends
          WHERE %2$s.%1$s = ends.%1$s
          """
              .formatted(Groups.ID, table, ranks, String.join(", ", margins)));
    }
    return units;
  }

  String joinSql() {
    return " LEFT JOIN " + table + " USING (" + Groups.ID + ")";
  }

  String estimateSql() {
    return table + ".estimate";
  }

  String replicateSql() {
    return "CASE %1$s WHEN %2$s THEN %4$s.low WHEN %3$s THEN %4$s.high ELSE %4$s.estimate END"
        .formatted(Sql.identifier(HiddenNames.REPLICATE), lowReplicate, lowReplicate + 1, table);
  }

  /** Each array holds a unit, its weighted rows below the estimate, and all its weighted rows. */
  private static Margin marginOfShare(List<double[]> byUnit, Weights weights) {
    double rows = byUnit.stream().mapToDouble(unit -> unit[2]).sum();
    double share = byUnit.stream().mapToDouble(unit -> unit[1]).sum() / rows;
    double[] surplus = new double[weights.units() + 1];
    byUnit.forEach(unit -> surplus[(int) unit[0]] = (unit[1] - share * unit[2]) / rows);
    return weights.marginOfSum(surplus);
  }

  private static String firstValueFrom(double share) {
    return "min(value) FILTER (share >= " + share + "::DOUBLE)";
  }
}
