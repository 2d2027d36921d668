package io.icebergexplorer.e2e.bench;

import io.icebergexplorer.text.ByteSizes;
import java.util.Map;
import org.apache.iceberg.catalog.TableIdentifier;

/** How much some queries fetch from a cold cache, footers and page indexes included. */
record ByteMeasures(Site site, Results results) {
  private static final Map<String, Object> DEFAULT_ASK_LIMITS =
      Map.of("ask_above_bytes", "32MiB", "ask_above_requests", 500);

  void take(Events events, SparkEvents bySpark) {
    events.write(true);
    bySpark.write();
    String oneGroup = events.oneRowGroup();
    // Its client approves nothing, so a query that needed a question would fail.
    try (Explorer explorer = new Explorer(site, DEFAULT_ASK_LIMITS, "")) {
      for (Workload.Query query : bySpark.pointQueries()) {
        results.figure(
            "MiB on Spark's sizes, unasked: " + query.name(),
            (double) bytes(explorer, query.sql()) / ByteSizes.MIB);
      }
      share(explorer, "Peek without indexes, over its row group", oneGroup, "LIMIT 3");
    }
    try (Explorer explorer = new Explorer(site)) {
      String table = events.namespace() + ".events";
      share(
          explorer,
          "SELECT * of rare rows, over the table",
          table,
          "WHERE user_id = 424242 AND store_id < 100");
      share(
          explorer,
          "SELECT * of a top 3, over the table",
          table,
          "ORDER BY cents DESC, user_id DESC LIMIT 3");
    }
  }

  private void share(Explorer explorer, String name, String table, String clause) {
    String size =
        site.catalog
            .loadTable(TableIdentifier.parse(table))
            .currentSnapshot()
            .summary()
            .get("total-files-size");
    results.figure(
        name, bytes(explorer, "SELECT * FROM " + table + " " + clause) / Double.parseDouble(size));
  }

  /** The first run leaves the manifests cached. */
  private long bytes(Explorer explorer, String sql) {
    Workload.Query query = Workload.Query.of(sql, sql);
    explorer.answer(query);
    explorer.forgetData();
    site.link.take();
    explorer.answer(query);
    return site.link.take().bytes();
  }
}
