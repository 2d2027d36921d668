package io.icebergexplorer.e2e.bench;

import io.icebergexplorer.testkit.lake.Tpch;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/** The 22 TPC-H queries, on tables whose two largest are partitioned by month. */
final class TpchSet {
  static final String NAME = "TPC-H";

  /** What can be pushed into PyIceberg's scans of the two large tables, by query. */
  private static final Map<String, String> FILTERS =
      Map.ofEntries(
          Map.entry("1 lineitem", "l_shipdate <= '1998-09-02'"),
          Map.entry("3 lineitem", "l_shipdate > '1995-03-15'"),
          Map.entry("3 orders", "o_orderdate < '1995-03-15'"),
          Map.entry("4 orders", between("o_orderdate", "1993-07-01", "1993-10-01")),
          Map.entry("5 orders", between("o_orderdate", "1994-01-01", "1995-01-01")),
          Map.entry("6 lineitem", between("l_shipdate", "1994-01-01", "1995-01-01")),
          Map.entry("7 lineitem", between("l_shipdate", "1995-01-01", "1997-01-01")),
          Map.entry("8 orders", between("o_orderdate", "1995-01-01", "1997-01-01")),
          Map.entry("10 orders", between("o_orderdate", "1993-10-01", "1994-01-01")),
          Map.entry("10 lineitem", "l_returnflag = 'R'"),
          Map.entry("12 lineitem", between("l_receiptdate", "1994-01-01", "1995-01-01")),
          Map.entry("14 lineitem", between("l_shipdate", "1995-09-01", "1995-10-01")),
          Map.entry("15 lineitem", between("l_shipdate", "1996-01-01", "1996-04-01")),
          Map.entry("20 lineitem", between("l_shipdate", "1994-01-01", "1995-01-01")),
          Map.entry("21 orders", "o_orderstatus = 'F'"));

  private TpchSet() {}

  static Workload of(Site site, double scale) {
    String namespace = "tpch_" + Math.round(scale * 100);
    site.once(namespace, () -> Tpch.write(site.catalog, namespace, scale, true));
    return new Workload(
        NAME,
        IntStream.rangeClosed(1, Tpch.QUERIES)
            .mapToObj(number -> query(number, namespace))
            .toList(),
        Set.of(Peers.CLICKHOUSE));
  }

  private static Workload.Query query(int number, String namespace) {
    // Engines round the mean of decimals differently, and Spark has no typed decimal literal.
    String sql =
        Tpch.query(number, "{c}" + namespace)
            .replaceAll("avg\\((\\w+)\\)", "avg(CAST($1 AS DOUBLE))")
            .replaceAll("decimal '([\\d.]+)'", "$1");
    // A result is cut to what a model should read, which 100 wide rows are over.
    String capped =
        sql.contains("LIMIT") ? sql.replace("LIMIT 100", "LIMIT 50") : sql + " LIMIT 50";
    return Workload.Query.of(
        "Q" + number,
        capped,
        Tpch.tables().stream()
            .filter(table -> Pattern.compile(namespace + "\\." + table + "\\b").matcher(sql).find())
            .map(
                table ->
                    new Workload.Scan(
                        namespace + "." + table,
                        Tpch.schema(table).columns().stream()
                            .map(NestedField::name)
                            .filter(sql::contains)
                            .toList(),
                        FILTERS.getOrDefault(number + " " + table, "true"),
                        Optional.empty()))
            .toArray(Workload.Scan[]::new));
  }

  private static String between(String column, String from, String until) {
    return column + " >= '" + from + "' and " + column + " < '" + until + "'";
  }
}
