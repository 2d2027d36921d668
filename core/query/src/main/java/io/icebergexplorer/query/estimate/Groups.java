package io.icebergexplorer.query.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icebergexplorer.query.duckdb.DuckText;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The temporary tables in which DuckDB scales a sample's totals up, group by group, and varies them
 * by leaving out one unit at a time.
 */
final class Groups {
  static final String ID = Sql.identifier(HiddenNames.GROUP);

  /** The groups that the result shows. */
  static final String SHOWN = "estimate_shown";

  /**
   * What the sample holds of a group.
   *
   * @param units for each aggregate, how many units add something to it
   * @param totals for each aggregate, its total in the sample before scaling
   */
  record Evidence(String label, List<Integer> units, List<Double> totals) {}

  private final EstimableQuery query;
  private final String labelSql;
  private final Weights weights;
  private final Session session;
  private final List<String> keys;
  private final List<String> totals = new ArrayList<>();
  private final Map<Integer, Quantile> quantiles = new TreeMap<>();

  Groups(EstimableQuery query, GroupKeys groupKeys, Weights weights, Session session) {
    this.query = query;
    this.labelSql = groupKeys.labelOfGroup();
    this.weights = weights;
    this.session = session;
    this.keys =
        IntStream.range(0, query.keys())
            .mapToObj(key -> Sql.identifier(HiddenNames.key(key)))
            .toList();
    for (int i = 0; i < query.aggregates().size(); i++) {
      if (!query.aggregates().get(i).isQuantile()) {
        totals.add(Sql.identifier(HiddenNames.total(i)));
      }
      if (query.aggregates().get(i).kind() == Aggregate.Kind.AVERAGE) {
        totals.add(Sql.identifier(HiddenNames.count(i)));
      }
    }
  }

  /** Reads the sample, and makes the first {@link HiddenNames#answer}. */
  void estimate() {
    String block = Sql.identifier(HiddenNames.BLOCK);
    create(
        "estimate_totals",
        "SELECT "
            + block
            + each(keys, "%s")
            + each(totals, "CAST(%1$s AS DOUBLE) AS %1$s")
            + " FROM ("
            + query.totalsSql()
            + ")");
    if (keys.isEmpty()) {
      // Without GROUP BY there is a result even if no row passes.
      session.execute("INSERT INTO estimate_totals (" + block + ") VALUES (-1)");
    }
    create(
        "estimate_blocks",
        "SELECT %1$s, unit, stratum, weight FROM (SELECT DISTINCT %1$s FROM estimate_totals) JOIN %2$s ON %1$s BETWEEN first_row AND last_row"
            .formatted(block, weights.blocksSql()));
    create(
        "estimate_groups",
        "SELECT row_number() OVER () AS %s, * EXCLUDE (blocks) FROM (SELECT count(*) AS blocks%s%s FROM estimate_totals JOIN estimate_blocks USING (%s) GROUP BY ALL)"
            .formatted(ID, each(keys, "%s"), each(totals, "sum(weight * %1$s) AS %1$s"), block));

    List<String> values = query.valuesSql().values().stream().distinct().toList();
    IntStream.range(0, values.size())
        .forEach(i -> Quantile.rank(i, withGroups("(" + values.get(i) + ")"), session));
    query
        .valuesSql()
        .forEach(
            (index, sql) ->
                quantiles.put(
                    index,
                    new Quantile(
                        index, query.aggregates().get(index), values.indexOf(sql), session)));
    quantiles.values().forEach(Quantile::estimate);

    create(
        Sql.identifier(HiddenNames.answer(0)),
        "SELECT %s%s%s FROM estimate_groups%s"
            .formatted(
                ID,
                each(keys, "%s"),
                aggregates(
                    i ->
                        "CAST("
                            + value(i, Quantile::estimateSql)
                            + " AS "
                            + query.types().get(i)
                            + ")"),
                quantileJoins()));
  }

  /**
   * Makes the first {@link HiddenNames#replicates}, for the groups in {@link #SHOWN}, and tells
   * what the sample holds of those.
   */
  Map<Long, Evidence> replicate() {
    boolean acrossGroups =
        query.columns().stream().anyMatch(column -> column.acrossGroups() && column.smooth());
    String needed = acrossGroups ? "true" : ID + " IN (FROM " + SHOWN + ")";
    create(
        "estimate_units",
        "SELECT %s, unit, stratum%s%s FROM %s WHERE %s GROUP BY ALL"
            .formatted(
                ID,
                each(totals, "sum(weight * part.%1$s) AS %1$s"),
                aggregates(
                    i ->
                        quantiles.containsKey(i)
                            ? "0"
                            : "sum(part." + Sql.identifier(HiddenNames.total(i)) + ")"),
                withGroups("estimate_totals"),
                needed));
    Map<Long, Evidence> evidence = evidence();
    int replicate = weights.units() + 1;
    for (Map.Entry<Integer, Quantile> quantile : quantiles.entrySet()) {
      quantile
          .getValue()
          .bound(weights, replicate)
          .forEach(
              (group, units) ->
                  requireNonNull(evidence.get(group)).units().set(quantile.getKey(), units));
      replicate += 2;
    }
    // Without a unit, the others of its stratum are scaled up to stand for its rows too.
    String varied =
        """
        SELECT %1$s, units.unit AS %2$s%3$s%4$s
        FROM (FROM estimate_groups WHERE %5$s) AS estimate CROSS JOIN %6$s AS units
        LEFT JOIN (FROM estimate_units WHERE unit > 0) AS own USING (%1$s, unit, stratum)
        LEFT JOIN (SELECT %1$s, stratum%7$s FROM estimate_units GROUP BY ALL) AS peers USING (%1$s, stratum)
        UNION ALL SELECT %1$s, 0%3$s%8$s FROM estimate_groups WHERE NOT (%5$s)
        """
            .formatted(
                ID,
                Sql.identifier(HiddenNames.REPLICATE),
                each(keys, "%s"),
                each(
                    totals,
                    "estimate.%1$s - (coalesce(own.%1$s, 0) - share * coalesce(peers.%1$s, 0)) / (1 - share) AS %1$s"),
                needed,
                weights.unitsSql(2 * quantiles.size()),
                each(totals, "sum(%1$s) AS %1$s"),
                each(totals, "%s"));
    session.execute(
        "CREATE TEMP TABLE %s AS SELECT %s, %s%s%s FROM (%s)%s"
            .formatted(
                Sql.identifier(HiddenNames.replicates(0)),
                ID,
                Sql.identifier(HiddenNames.REPLICATE),
                each(keys, "%s"),
                aggregates(i -> value(i, Quantile::replicateSql)),
                varied,
                quantileJoins()));
    return evidence;
  }

  private Map<Long, Evidence> evidence() {
    int count = query.aggregates().size();
    String columns =
        IntStream.range(0, count)
            .mapToObj(
                i ->
                    ", count(*) FILTER (unit > 0 AND %s <> 0), coalesce(sum(%s), 0)"
                        .formatted(
                            quantiles.containsKey(i) ? "0" : Sql.identifier(HiddenNames.total(i)),
                            Sql.identifier(HiddenNames.aggregate(i))))
            .collect(joining());
    Map<Long, Evidence> evidence = new HashMap<>();
    session.query(
        "SELECT %1$s, label%2$s FROM estimate_units JOIN (SELECT %1$s, %3$s AS label FROM estimate_groups) USING (%1$s) WHERE %1$s IN (FROM %4$s) GROUP BY ALL"
            .formatted(ID, columns, labelSql, SHOWN),
        row -> {
          evidence.put(
              id(row),
              new Evidence(
                  requireNonNull(row.get(1)),
                  IntStream.range(0, count)
                      .mapToObj(i -> (int) number(row.get(2 + 2 * i)))
                      .collect(Collectors.toCollection(ArrayList::new)),
                  IntStream.range(0, count).mapToObj(i -> number(row.get(3 + 2 * i))).toList()));
          return true;
        });
    return evidence;
  }

  /** The group of a row that starts with it. */
  static long id(List<@Nullable String> row) {
    return Long.parseLong(requireNonNull(row.get(0)));
  }

  /** NaN for null. */
  static double number(@Nullable String text) {
    return text == null ? Double.NaN : DuckText.real(text);
  }

  private String value(int aggregate, Function<Quantile, String> ofQuantile) {
    String total = Sql.identifier(HiddenNames.total(aggregate));
    return switch (query.aggregates().get(aggregate).kind()) {
      case ROW_COUNT, COUNT -> "coalesce(" + total + ", 0)";
      case SUM -> total;
      case AVERAGE -> total + " / nullif(" + Sql.identifier(HiddenNames.count(aggregate)) + ", 0)";
      case QUANTILE, DISCRETE_QUANTILE ->
          ofQuantile.apply(requireNonNull(quantiles.get(aggregate)));
    };
  }

  /** A table of rows by keys and block, as {@code part}, with each row's group, unit and weight. */
  private String withGroups(String table) {
    return "%s AS part JOIN estimate_blocks USING (%s) JOIN (SELECT %s%s FROM estimate_groups) AS estimate ON true%s"
        .formatted(
            table,
            Sql.identifier(HiddenNames.BLOCK),
            ID,
            each(keys, "%s"),
            keys.stream()
                .map(" AND part.%1$s IS NOT DISTINCT FROM estimate.%1$s"::formatted)
                .collect(joining()));
  }

  private String quantileJoins() {
    return quantiles.values().stream().map(Quantile::joinSql).collect(joining());
  }

  private String aggregates(IntFunction<String> value) {
    return IntStream.range(0, query.aggregates().size())
        .mapToObj(i -> ", " + value.apply(i) + " AS " + Sql.identifier(HiddenNames.aggregate(i)))
        .collect(joining());
  }

  /** Further items of a select list. */
  private static String each(List<String> columns, String format) {
    return columns.stream().map(column -> ", " + format.formatted(column)).collect(joining());
  }

  private void create(String table, String select) {
    session.execute("CREATE TEMP TABLE " + table + " AS " + select);
  }
}
