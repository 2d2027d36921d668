package io.icebergexplorer.e2e.bench;

import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Queries over tables that exist.
 *
 * @param notFor the engines that would need the queries rewritten
 */
record Workload(String name, List<Query> queries, Set<String> notFor) {
  Workload(String name, List<Query> queries) {
    this(name, queries, Set.of());
  }

  private static final int WARM_UP_RUNS = 1;

  /**
   * One query, with {@code {c}} before each table in place of the engine's catalog.
   *
   * @param scans what an expert would have PyIceberg read for it
   * @param followsUp whether it runs straight after the one before, with whatever that left cached
   * @param anyRows whether only the number of its rows is settled
   */
  record Query(String name, String sql, List<Scan> scans, boolean followsUp, boolean anyRows) {
    static Query of(String name, String sql, Scan... scans) {
      return new Query(name, sql, List.of(scans), false, false);
    }

    Query asFollowUp() {
      return new Query(name, sql, scans, true, anyRows);
    }

    Query withAnyRows() {
      return new Query(name, sql, scans, followsUp, true);
    }
  }

  /** The arguments of a PyIceberg scan. */
  record Scan(String table, List<String> columns, String filter, Optional<Integer> limit) {
    static Scan of(String table, String columns, String filter) {
      return new Scan(table, List.of(columns.split(", ")), filter, Optional.empty());
    }
  }

  void run(String engine, Contender contender, Site site, Results results) {
    for (int run = -WARM_UP_RUNS; run < site.runs && !notFor.contains(engine); run++) {
      System.err.println(engine + ", " + name + (run < 0 ? ", warming up" : ", run " + (run + 1)));
      for (Query query : queries) {
        if (!query.followsUp()) {
          contender.forgetData();
        }
        site.link.take();
        long start = System.nanoTime();
        List<List<String>> rows = contender.answer(query);
        double seconds = (System.nanoTime() - start) / 1e9;
        results.check(name, query, engine, rows);
        if (run >= 0) {
          results.add(name, query.name(), engine, seconds, site.link.take());
        }
      }
    }
  }
}
