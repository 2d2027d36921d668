package io.icebergexplorer.e2e.estimates;

import io.icebergexplorer.testkit.lake.Tpch;
import java.util.List;

/**
 * A query of the coverage benchmark. The columns that get no interval tell its rows apart.
 *
 * @param percent its max_bytes, as a share of the exact answer's
 */
record CoverageQuery(String name, int percent, String sql) {
  private static final String REVENUE = "l_extendedprice * (1 - l_discount)";

  static final List<CoverageQuery> ALL =
      List.of(
          new CoverageQuery("flights: mean delay", 10, "SELECT avg(delay) FROM t.by_month"),
          new CoverageQuery(
              "daily files: mean delay from seven", 5, "SELECT avg(delay) FROM t.by_day"),
          new CoverageQuery(
              "flights: squared delay", 10, "SELECT sum(delay * delay) FROM t.by_month"),
          new CoverageQuery(
              "flights: over two hours late",
              10,
              "SELECT count(*) FROM t.by_month WHERE delay > 120"),
          new CoverageQuery(
              "flights: share on time",
              10,
              "SELECT round(100.0 * count_if(delay <= 15) / count(*), 2) FROM t.by_month"),
          new CoverageQuery(
              "flights: delay per mile", 10, "SELECT sum(delay) / sum(distance) FROM t.by_month"),
          new CoverageQuery(
              "flights: by origin",
              10,
              "SELECT origin, count(*), avg(delay) FROM t.by_month GROUP BY 1"),
          new CoverageQuery(
              "flights: ten worst origins",
              10,
              "SELECT origin, avg(delay) FROM t.by_month GROUP BY 1 HAVING count(*) > 5000 ORDER BY 2 DESC LIMIT 10"),
          new CoverageQuery(
              "flights: by month",
              20,
              "SELECT month(ts), avg(delay), sum(distance) FROM t.by_month WHERE ts < '2001-07-01' GROUP BY 1"),
          new CoverageQuery(
              "flights: change from month to month",
              10,
              "WITH monthly AS (SELECT month(ts) AS m, sum(distance) AS miles FROM t.by_month WHERE ts < '2001-07-01' GROUP BY m) SELECT m, miles - lag(miles) OVER (ORDER BY m) FROM monthly QUALIFY lag(m) OVER (ORDER BY m) > 0"),
          new CoverageQuery(
              "flights: by hour",
              20,
              "SELECT hour(ts), count(*), avg(delay) FROM t.by_month WHERE hour(ts) >= 6 GROUP BY 1"),
          new CoverageQuery(
              "flights: six weeks",
              25,
              "SELECT count(*), sum(delay) FROM t.by_month WHERE ts >= '2001-02-10 12:00' AND ts < '2001-03-24 09:00'"),
          new CoverageQuery(
              "flights: a month that cannot prune",
              20,
              "SELECT count(*), avg(delay) FROM t.by_month WHERE strftime(ts, '%m') = '03'"),
          new CoverageQuery(
              "flights: quantiles",
              10,
              "SELECT median(distance), quantile_cont(delay, 0.9), quantile_cont(delay, 0.99) FROM t.by_month"),
          new CoverageQuery(
              "flights: a rare case",
              15,
              "SELECT count(*) FROM t.by_month WHERE origin = 'BTV' AND delay > 60"),
          new CoverageQuery(
              "daily files: by weekday",
              25,
              "SELECT dayname(ts), avg(delay), sum(distance) FROM t.by_day WHERE ts < '2001-07-01' GROUP BY 1"),
          new CoverageQuery(
              "daily files: one airport",
              15,
              "SELECT sum(delay), count(*) FROM t.by_day WHERE origin = 'ORD'"),
          new CoverageQuery(
              "daily files: shares of distance",
              10,
              "SELECT distance // 1000, count(*) / sum(count(*)) OVER () FROM t.by_day WHERE distance < 3000 GROUP BY 1"),
          new CoverageQuery(
              "daily files: joined to a quarter",
              25,
              "SELECT count(*) FILTER (delay > 15), avg(delay) FROM t.by_day JOIN t.calendar ON ts::DATE = day WHERE quarter = 2"),
          new CoverageQuery(
              "large row groups: totals", 30, "SELECT sum(distance), avg(delay) FROM t.in_pages"),
          new CoverageQuery(
              "large row groups: by origin",
              30,
              "SELECT origin, count(*), avg(delay) FROM t.in_pages WHERE origin IN ('ORD', 'ATL', 'DFW', 'LAX', 'BOS', 'SEA') GROUP BY 1"),
          new CoverageQuery(
              "large row groups: quantiles",
              40,
              "SELECT quantile_cont(delay, 0.9), quantile_cont(delay, 0.99) FROM t.in_pages"),
          new CoverageQuery(
              "files by airport: totals", 10, "SELECT sum(distance), avg(delay) FROM t.by_origin"),
          new CoverageQuery(
              "files by airport: to the hubs",
              15,
              "SELECT destination, count(*) FROM t.by_origin WHERE destination IN ('ORD', 'ATL', 'DFW', 'LAX') GROUP BY 1"),
          new CoverageQuery("deletes: live rows", 30, "SELECT count(*) FROM t.with_deletes"),
          new CoverageQuery(
              "deletes: totals",
              15,
              "SELECT count(*), sum(distance), avg(delay) FROM t.with_deletes"),
          new CoverageQuery("bird strikes: cost", 25, "SELECT sum(cost) FROM t.strikes"),
          new CoverageQuery(
              "bird strikes: cost by daylight",
              30,
              "SELECT daylight, avg(cost) FROM t.strikes WHERE daylight IN ('Day', 'Night') GROUP BY 1"),
          new CoverageQuery(
              "bird strikes: speed", 15, "SELECT avg(knots), count_if(cost > 0) FROM t.strikes"),
          new CoverageQuery("TPC-H 1", 25, Tpch.query(1, "tpch")),
          new CoverageQuery(
              "TPC-H 6, all years",
              15,
              "SELECT sum(l_extendedprice * l_discount) FROM tpch.lineitem WHERE l_discount BETWEEN 0.05 AND 0.07 AND l_quantity < 24"),
          new CoverageQuery(
              "TPC-H 14, all years",
              20,
              "SELECT 100 * sum(CASE WHEN p_type LIKE 'PROMO%' THEN "
                  + REVENUE
                  + " ELSE 0 END) / sum("
                  + REVENUE
                  + ") FROM tpch.lineitem, tpch.part WHERE l_partkey = p_partkey"),
          new CoverageQuery(
              "TPC-H: revenue by nation",
              20,
              "SELECT n_name, sum("
                  + REVENUE
                  + ") FROM tpch.lineitem JOIN tpch.supplier ON l_suppkey = s_suppkey JOIN tpch.nation ON s_nationkey = n_nationkey GROUP BY 1"),
          new CoverageQuery(
              "TPC-H: revenue by year",
              40,
              "SELECT year(l_shipdate), sum(" + REVENUE + ") FROM tpch.lineitem GROUP BY 1"),
          new CoverageQuery(
              "TPC-H: ten best suppliers",
              20,
              "SELECT l_suppkey, sum("
                  + REVENUE
                  + ") AS revenue FROM tpch.lineitem GROUP BY 1 ORDER BY revenue DESC LIMIT 10"),
          new CoverageQuery(
              "TPC-H: order quantiles",
              15,
              "SELECT o_orderpriority, median(o_totalprice), quantile_cont(o_totalprice, 0.95) FROM tpch.orders GROUP BY 1"));

  /** Has every group that a draw may choose. */
  String sqlOfTruth() {
    return sql.replaceFirst(" (HAVING .*|ORDER BY .* LIMIT .*)", "");
  }
}
