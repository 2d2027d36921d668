package io.icebergexplorer.e2e.bench;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.e2e.Servers;
import io.icebergexplorer.e2e.SqlSession;
import io.icebergexplorer.e2e.bench.Workload.Query;
import io.icebergexplorer.e2e.bench.Workload.Scan;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.LongStream;

/** Events with a nested column, by month, as Spark writes them with its default sizes. */
record SparkEvents(Site site, long rows) {
  private static final String LAST_DAY = "ts >= '2025-04-10T00:00:00+00:00'";

  /** The days on which January, February, March and April start, and the day after the last. */
  private static final List<Integer> MONTHS = List.of(0, 31, 59, 90, Events.DAYS);

  Workload set() {
    write();
    String events = namespace() + ".events";
    String from = " FROM {c}" + events;
    String rare = "user_id = 424242 AND store_id < 100";
    List<Query> queries = new ArrayList<>(pointQueries());
    queries.addAll(
        List.of(
            Query.of("rare rows", "SELECT *" + from + " WHERE " + rare, Scan.of(events, "*", rare)),
            Query.of(
                "top 3",
                "SELECT *" + from + " ORDER BY cents DESC, user_id DESC LIMIT 3",
                Scan.of(events, "*", "true")),
            Query.of(
                "nested field",
                "SELECT device.os, count(*)" + from + " GROUP BY device.os",
                Scan.of(events, "device.os", "true")),
            Query.of(
                "one month",
                "SELECT kind, sum(cents)"
                    + from
                    + " WHERE year(ts) = 2025 AND month(ts) = 3 GROUP BY kind",
                Scan.of(
                    events,
                    "ts, kind, cents",
                    "ts >= '2025-03-01T00:00:00+00:00' and ts < '2025-04-01T00:00:00+00:00'")),
            Query.of(
                "last 7 days",
                "SELECT kind, sum(cents)"
                    + from
                    + " WHERE ts >= (SELECT max(ts)"
                    + from
                    + ") - INTERVAL '7' DAY GROUP BY kind",
                Scan.of(events, "ts, kind, cents", "ts >= '2025-04-03T00:00:00+00:00'")),
            Query.of(
                "three-row join",
                "SELECT e.user_id, e.url"
                    + from
                    + " e JOIN {c}"
                    + namespace()
                    + ".flagged f ON e.event_id = f.id + 1",
                Scan.of(namespace() + ".flagged", "id", "true"),
                Scan.of(
                    events,
                    "event_id, user_id, url",
                    flagged()
                        .map(id -> id + 1)
                        .mapToObj(String::valueOf)
                        .collect(joining(", ", "event_id in (", ")"))))));
    return new Workload("Spark's sizes", queries);
  }

  /** Those that need only a page of each column. */
  List<Query> pointQueries() {
    String events = namespace() + ".events";
    String from = "SELECT * FROM {c}" + events;
    String key = "event_id = " + rows / 5;
    return List.of(
        Query.of(
                "peek",
                from + " LIMIT 10",
                new Scan(events, List.of("*"), LAST_DAY, Optional.of(10)))
            .withAnyRows(),
        Query.of(
            "newest 10 rows", from + " ORDER BY ts DESC LIMIT 10", Scan.of(events, "*", LAST_DAY)),
        Query.of("key lookup", from + " WHERE " + key, Scan.of(events, "*", key)));
  }

  void write() {
    site.once(
        namespace(),
        () -> {
          try (SqlSession spark =
              Servers.session(
                  "spark.sh", Map.of("SPARK_OPTIONS", "-Xmx3g -XX:TieredStopAtLevel=4"))) {
            String table = "ice." + namespace() + ".events";
            // A month's rows come in the order of time, as they would from a stream, and need no
            // shuffle.
            spark.run(
                "CREATE TABLE "
                    + table
                    + " USING iceberg PARTITIONED BY (months(ts)) TBLPROPERTIES ('write.distribution-mode' = 'none') AS "
                    + select(0, 0));
            for (int month = 1; month < MONTHS.size(); month++) {
              spark.run(
                  "INSERT INTO "
                      + table
                      + " "
                      + select(
                          MONTHS.get(month - 1) * rows / Events.DAYS,
                          MONTHS.get(month) * rows / Events.DAYS));
            }
            spark.run(
                "CREATE TABLE ice."
                    + namespace()
                    + ".flagged USING iceberg AS SELECT /*+ COALESCE(1) */ CAST(id AS BIGINT) AS id FROM VALUES "
                    + flagged().mapToObj(id -> "(" + id + ")").collect(joining(", "))
                    + " AS t(id)");
          }
        });
  }

  private String namespace() {
    return "spark_" + rows;
  }

  private LongStream flagged() {
    return LongStream.of(rows / 7, rows / 2, rows - 100);
  }

  private String select(long from, long to) {
    return """
        SELECT id AS event_id, timestamp_micros(%d + id * %d) AS ts,
          CASE WHEN id %% %d = 7 THEN 424242 ELSE pmod(xxhash64(id, 1), 1000000) END AS user_id,
          CAST(CASE WHEN id %% %3$d = 7 THEN 7 ELSE pmod(xxhash64(id, 2), 1000) END AS INT) AS store_id,
          element_at(array('view', 'view', 'view', 'search', 'click', 'cart', 'purchase', 'refund'), CAST(1 + pmod(xxhash64(id, 3), 8) AS INT)) AS kind,
          pmod(xxhash64(id, 4), 10000) AS cents, concat('/p/', hex(pmod(xxhash64(id, 5), 4000000000))) AS url,
          named_struct('os', concat('os ', pmod(xxhash64(id, 6), 5)), 'model', concat('model ', pmod(xxhash64(id, 7), 300)),
            'serial', hex(xxhash64(id, 8))) AS device
        FROM range(%d, %d, 1, 1)
        """
        .formatted(
            Events.FIRST_DAY.toEpochDay() * 86_400_000_000L,
            Events.DAYS * 86_400_000_000L / rows,
            rows / 2,
            from,
            to);
  }
}
