package io.icebergexplorer.e2e.bench;

import io.icebergexplorer.e2e.Servers;
import io.icebergexplorer.e2e.SqlSession;
import io.icebergexplorer.text.Json;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The other engines, set up for a slow link on few cores. */
final class Peers {
  static final String PYICEBERG = "pyiceberg";
  static final String CLICKHOUSE = "clickhouse";
  static final String TRINO = "trino";
  static final String SPARK = "spark";

  private Peers() {}

  static Contender start(String name, Site site) {
    Map<String, String> slow = Map.of("S3_PORT", String.valueOf(site.link.port()));
    return switch (name) {
      case PYICEBERG ->
          over(
              pyIceberg(site),
              query ->
                  Json.write(Map.of("sql", query.sql().replace("{c}", ""), "scans", query.scans())),
              () -> {});
      case CLICKHOUSE ->
          over(
              Servers.session(
                  "clickhouse.sh",
                  Map.of(),
                  Path.of("bench_clickhouse.cjs").toAbsolutePath().toString(),
                  site.catalogUri.toString(),
                  Json.write(site.storage()),
                  System.getProperty("clickhouse.settings", "")),
              Workload.Query::sql,
              () -> {});
      case TRINO -> {
        // Splits wait for storage most of the time, so it gets more of them than it has cores.
        Servers.run(
            "trino.sh",
            with(
                slow,
                "TRINO_HEAP",
                "6g",
                "TRINO_CONFIG_EXTRA",
                "task.max-worker-threads=16\ntask.min-drivers=32\nquery.max-memory-per-node=4GB"));
        yield over(
            Servers.session("trino-sql.sh", Map.of()),
            query -> query.sql().replace("{c}", "iceberg."),
            () -> Servers.run("stop.sh", Map.of(), "trino"));
      }
      case SPARK ->
          over(
              Servers.session(
                  "spark.sh",
                  with(
                      slow,
                      "SPARK_OPTIONS",
                      String.join(
                          " ",
                          "-Xmx6g",
                          "-XX:TieredStopAtLevel=4",
                          "-XX:-UseSerialGC",
                          "-XX:+UseParallelGC",
                          "-Dspark.master=local[8]",
                          "-Dspark.sql.shuffle.partitions=4",
                          "-Dspark.sql.autoBroadcastJoinThreshold=64m",
                          "-Diceberg.worker.num-threads=32",
                          "-Dspark.sql.catalog.ice.cache-enabled=true",
                          "-Dspark.sql.catalog.ice.io.manifest.cache-enabled=true",
                          "-Dspark.sql.catalog.ice.io.manifest.cache.expiration-interval-ms=3600000"))),
              query -> query.sql().replace("{c}", "ice."),
              () -> {});
      default -> throw new IllegalArgumentException("There is no peer " + name);
    };
  }

  static SqlSession pyIceberg(Site site) {
    return Servers.session(
        "pyiceberg.sh",
        Map.of("PYICEBERG_MAX_WORKERS", "32"),
        Path.of("bench_peer.py").toAbsolutePath().toString(),
        site.catalogUri.toString(),
        Json.write(site.storage()));
  }

  private static Contender over(
      SqlSession session, Function<Workload.Query, String> statement, Runnable stop) {
    return new Contender() {
      @Override
      public List<List<String>> answer(Workload.Query query) {
        return session.run(statement.apply(query));
      }

      @Override
      public void close() {
        session.close();
        stop.run();
      }
    };
  }

  private static Map<String, String> with(Map<String, String> base, String... more) {
    Map<String, String> all = new HashMap<>(base);
    IntStream.range(0, more.length / 2).forEach(i -> all.put(more[2 * i], more[2 * i + 1]));
    return all;
  }
}
