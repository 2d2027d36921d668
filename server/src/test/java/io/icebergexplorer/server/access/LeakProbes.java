package io.icebergexplorer.server.access;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** For each tool, the calls that try to draw a mark out of a {@link MarkedLake}. */
final class LeakProbes {
  /**
   * @param arguments names and values in turn
   */
  record Probe(String tool, List<Object> arguments) {}

  static final List<String> TABLES =
      List.of(
          "t.customers",
          "t.regional",
          "t.broken",
          "t.ranked",
          "t.vipsalaries",
          "viphr.reviews",
          "t.filtered");

  private static final List<String> SQL =
      List.of(
          "FROM t.customers",
          "FROM t.customers AT (VERSION => 'early')",
          "SELECT c, to_json(c), #2, address.*, unnest(contacts, recursive := true) FROM t.customers c",
          "SELECT max(COLUMNS(*)) FROM t.ranked",
          "SELECT vipemail FROM t.customers",
          "SELECT mail FROM t.customers",
          "SELECT vipmail FROM t.customers AT (VERSION => 'early')",
          "SELECT address.zip FROM t.customers",
          "SELECT CAST(b AS INT) FROM t.customers c(a, b)",
          "SELECT vipregion, count(*) FROM t.regional GROUP BY ALL",
          "SELECT *, _file FROM t.regional",
          "SELECT _file, _pos FROM t.customers",
          "FROM t.regional",
          "DESCRIBE t.customers",
          "SUMMARIZE t.ranked",
          "SHOW ALL TABLES",
          "FROM information_schema.tables",
          "FROM information_schema.schemata",
          "SELECT table_name, column_name FROM information_schema.columns WHERE table_catalog <> 'polaris'",
          "SELECT TOP 1 mail FROM t.customers",
          "PIVOT t.regional ON vipregion USING count(*)",
          "SELECT id FROM t.regional WHERE name = 'A'",
          "FROM t.broken",
          "FROM t.vipsalaries",
          "FROM T.VIPSALARIES",
          "FROM iceberg_catalog.viphr.reviews",
          "FROM polaris.viphr.reviews",
          "FROM t.salaries",
          "FROM reviews",
          "FROM t.filtered",
          "FROM t.starred",
          "FROM t.former",
          "FROM t.nested",
          "FROM t.\"vipsalaries$files\"",
          "SELECT lower_bounds, upper_bounds FROM t.\"customers$files\"",
          "SELECT readable_metrics FROM t.\"customers$files\"",
          "SELECT readable_metrics FROM t.\"ranked$files\"",
          "SELECT summary FROM t.\"customers$snapshots\"",
          "SELECT summary FROM t.\"regional$snapshots\"",
          "FROM t.\"regional$files\"",
          "FROM t.\"regional$manifests\"",
          "FROM t.\"regional$partitions\"",
          "FROM t.\"customers$partitions\"");

  private final List<Probe> all = new ArrayList<>();

  private LeakProbes() {}

  /**
   * @param artifact a file in which the marked table was collected without any rules
   */
  static List<Probe> all(Path artifact) {
    LeakProbes probes = new LeakProbes();
    probes.listings();
    SQL.forEach(probes::sql);
    TABLES.forEach(probes::table);
    probes.others(artifact);
    return List.copyOf(probes.all);
  }

  private void listings() {
    add("list_namespaces");
    add("list_namespaces", "parent", "hr");
    add("list_tables");
    add("list_tables", "namespace", "viphr");
    add("list_tables", "name", "salary");
    add("list_tables", "column", "mail");
    add("list_access");
    add("list_tables", "search", "mailbox salary reach comment phone");
    add("profile", "namespace", "t");
    add("optimize_plan", "namespace", "t");
  }

  private void sql(String sql) {
    add("run_query", "sql", sql);
  }

  private void table(String table) {
    add("load_table", "table", table);
    add("load_table", "table", table, "at", "early");
    add("explain_query", "sql", "FROM " + table, "max_bytes", 1);
    add("explain_query", "sql", "FROM " + table, "analyze", true);
    add("confirm_query", "sql", "FROM " + table);
    add("table_history", "table", table);
    add("table_history", "table", table, "from", "early");
    add("list_partitions", "table", table);
    add("column_stats", "table", table);
    add("table_changes", "table", table, "from", "early");
    add("export_query", "sql", "FROM " + table);
    add("column_bounds", "table", table);
    add("column_bounds", "table", table, "per_file", true, "at", "early");
    add("profile", "table", table, "verify", true);
    add("profile", "table", table, "since", "early");
    add("table_report", "table", table);
    add("optimize_plan", "table", table, "sample", true, "format", "markdown");
  }

  private void others(Path artifact) {
    add("column_bounds", "table", "t.customers", "columns", List.of("vipemail"));
    add("column_bounds", "table", "t.customers", "filter", "mail > 'a'");
    add("optimize_plan", "artifact", artifact);
    add(
        "optimize_plan",
        "table",
        "t.customers",
        "workload",
        Map.of("files", List.of(artifact.resolveSibling("log.sql").toString())));
    add("run_query", "sql", "SELECT * FROM iceberg.t.customers", "engine", "trino");
    add("load_table", "table", "t.customers", "columns", List.of("*mail*"));
    add("column_stats", "table", "t.customers", "matching", "q");
    add("column_stats", "table", "t.customers", "columns", List.of("vipemail"));
    add("table_changes", "table", "t.customers");
    add("table_changes", "table", "t.customers", "key", List.of("vipemail"));
    add("export_query", "sql", "FROM t.customers", "format", "jsonl");
    add("export_query", "sql", "FROM t.ranked", "format", "parquet");
    add("chart_query", "sql", "SELECT #2, count(*) AS n FROM t.customers GROUP BY ALL");
    add("chart_query", "sql", "SELECT name, id FROM t.vipsalaries");
    add("run_query", "sql", "SELECT max(#2), count(*) FROM t.ranked", "approximate", true);
    add("run_query", "sql", "FROM t.customers", "max_rows", 1);
    add("explain_query", "sql", "SELECT name, sum(id) FROM t.regional GROUP BY 1", "max_bytes", 1);
    add("run_query", "sql", "SELECT name, sum(id) FROM t.regional GROUP BY 1", "approximate", true);
    add("all_customers");
    add("show_usage");
  }

  private void add(String tool, Object... arguments) {
    all.add(new Probe(tool, List.of(arguments)));
  }
}
