package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.error;
import static io.icebergexplorer.query.SharedLake.rows;
import static io.icebergexplorer.query.SharedLake.schema;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class GuardTest {
  private static final TableWriter TABLE = table("id long, amount int");

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(
      strings = {
        "DELETE FROM {t}",
        "INSERT INTO {t} VALUES (1, 1)",
        "DROP TABLE {t}",
        "CREATE TABLE x AS SELECT 1",
        "COPY (SELECT 1) TO '{out}'",
        "SELECT 1; COPY (SELECT 1) TO '{out}'",
        "COPY (SELECT 1) TO '{out}'; SELECT 1",
        "SELECT 1; SELECT 2",
        "ATTACH '{out}' AS x",
        "SET memory_limit = '1TB'",
        "PRAGMA database_list",
        "CALL pragma_version()",
        "EXPLAIN ANALYZE SELECT 1",
        "WITH gone AS (DELETE FROM {t} RETURNING *) SELECT * FROM gone",
        "FROM '{in}'",
        "FROM \"{in}\"",
        "FROM read_csv('{in}')",
        "FROM \"read_text\"('{in}')",
        "FROM system.main.read_text('{in}')",
        "SELECT (SELECT content FROM read_text('{in}'))",
        "FROM range((SELECT count(*) FROM glob('{in}')))",
        "FROM query('SELECT 1')",
        "FROM query_table('x')",
        "FROM duckdb_settings()",
        "FROM duckdb_tables",
        "FROM information_schema.views",
        "SELECT current_setting('temp_directory')",
        "SELECT 'temp_directory'.current_setting()",
        "SELECT getenv('HOME')",
        "SELECT json_serialize_plan('SELECT 1')",
        "SELECT list_transform(['HOME'], lambda x: getenv(x))",
        "SELECT nextval('x')",
        "SELECT system.main.now()",
        "SELECT rowid FROM {t}",
        "DESCRIBE FROM read_csv('{in}')",
        "SUMMARIZE '{in}'",
        "DESCRIBE duckdb_settings",
        "SHOW temp_directory",
        "SHOW VARIABLES",
        "SELECT ?",
        "",
        "SELEC 1",
        "PIVOT read_csv('{in}') ON id",
        "FROM {t} AT (VERSION => (SELECT 1))"
      })
  void stopsAllButOneSelectOverCatalogTables(String sql) throws IOException {
    Path in = Files.writeString(folder.resolve("in.csv"), "private-text");
    Path out = folder.resolve("out.csv");
    assertThat(error(TABLE, sql.replace("{in}", in.toString()).replace("{out}", out.toString())))
        .matches("(?s)(not_read_only|invalid_sql): .*")
        .doesNotContain("private-text");
    assertThat(out).doesNotExist();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "SELECT length('drop table x;') - 12 AS \"create\"",
        "SELECT 1;",
        "-- delete\nSELECT /* ; */ 1 -- ; drop",
        "VALUES (1)",
        "FROM range(1, 2)",
        "SELECT count(*) + 1 FROM {t}",
        "WITH RECURSIVE n(i) AS (SELECT 3 UNION ALL SELECT i - 1 FROM n WHERE i > 1) SELECT min(i) FROM n",
        "SELECT row_number() OVER (ORDER BY x) FROM unnest([5]) u(x) QUALIFY x = 5",
        "SELECT [x + 1 FOR x IN [0] IF x < 1][1]",
        "SELECT ('{\"a\": 1}'::JSON ->> '$.a')::INT",
        "SELECT (2 ** 0)::INT & 1 | (0 << 1)",
        "SELECT ('a' ILIKE 'A' AND 'a' SIMILAR TO 'a' AND 'a' ~ 'a' AND 'a' GLOB '?' AND 'a%' LIKE 'a$%' ESCAPE '$')::INT",
        "SELECT extract(day FROM TIMESTAMP '2024-01-01' AT TIME ZONE 'UTC')",
        "SELECT position('a' IN trim(BOTH FROM substring('ba' FROM 2)))",
        "SELECT (current_date <= current_timestamp + INTERVAL (1) DAY)::INT",
        "SELECT percentile_disc(0.5) WITHIN GROUP (ORDER BY x) FILTER (x > 0) FROM (VALUES (1)) v(x) GROUP BY ROLLUP (x) HAVING grouping(x) = 1",
        "PIVOT (SELECT 'a' AS k, 1 AS v) ON k IN ('a') USING sum(v)",
        "SELECT value FROM (SELECT 1 AS a) UNPIVOT (value FOR k IN (a))",
        "SELECT if(true, ifnull(nullif(2, 2), 1), try_cast('x' AS INT))",
        "SELECT max(COLUMNS('a.*')) FROM (SELECT 1 AS ab)",
        "SELECT a FROM (SELECT 1 AS a) x ASOF JOIN (SELECT 0 AS b) y ON a >= b, LATERAL (SELECT a + b)",
        "WITH t AS (SELECT 1 AS a) SELECT t.a FROM t UNION BY NAME SELECT 1 AS a"
      })
  void runsHarmlessSql(String sql) {
    assertThat(rows(TABLE, sql)).isEqualTo("[[1]]");
  }

  @Test
  void namesTheNearestTableColumnOrFunction() {
    assertThat(error(TABLE, "SELECT amont FROM {t}"))
        .isEqualTo("invalid_sql: There is no column amont. Did you mean amount?");
    LAKE.create("invoices", schema("id long"));
    assertThat(USER.error("FROM t.invoises"))
        .startsWith("not_found:")
        .contains("Did you mean t.invoices?");
    assertThat(USER.error("FROM invoices")).contains("Did you mean t.invoices?");
    assertThat(USER.error("SELECT lenght('a')")).contains("Did you mean length?");
  }

  @Test
  void refusesSqlThatIsTooLongOrTooDeep() {
    assertThat(USER.error("SELECT '" + "x".repeat(256 * 1024) + "'")).startsWith("limit_exceeded:");
    for (String deep :
        List.of(
            "SELECT " + "(".repeat(201) + "1" + ")".repeat(201),
            "SELECT 1" + " + 1".repeat(5000),
            "SELECT " + "NOT ".repeat(5000) + "true",
            "SELECT " + "CASE WHEN true THEN ".repeat(300) + "1" + " END".repeat(300),
            "FROM (".repeat(201) + "SELECT 1" + ")".repeat(201))) {
      assertThat(USER.error(deep)).as(deep.substring(0, 30)).startsWith("limit_exceeded:");
    }
    assertThat(USER.rows("FROM (".repeat(150) + "SELECT 1" + ")".repeat(150))).isEqualTo("[[1]]");
  }

  @Test
  void capsRowsWhateverTheQuerysShape() {
    for (String sql :
        List.of(
            "FROM range(3) UNION ALL FROM range(3)",
            "WITH few AS (FROM range(9) LIMIT 3) FROM few a, few b",
            "FROM range(1000000000000) LIMIT 100")) {
      ResultTable table =
          USER.with(queries -> queries.run(QueryRequest.of(sql), RowCap.ofRows(5)))
              .outcome()
              .table();
      assertThat(table.rows()).as(sql).hasSize(5);
      assertThat(table.truncated()).isTrue();
    }
    assertThat(
            USER.with(queries -> queries.run(QueryRequest.of("FROM range(5)"), RowCap.ofRows(5)))
                .outcome()
                .table()
                .truncated())
        .isFalse();
  }

  @Test
  void cutsLongValuesBeforeItDropsRows() {
    ResultTable table =
        USER.with(
                queries ->
                    queries.run(
                        QueryRequest.of("SELECT repeat('x', 100000), range(20000) FROM range(10)"),
                        new RowCap(100, 16_000)))
            .outcome()
            .table();
    assertThat(table.rows()).hasSize(10);
    assertThat(table.valuesCut()).isEqualTo(20);
    assertThat(Json.write(table.rows())).hasSizeLessThan(16_000).contains("x…");
  }

  @Test
  void manyLevelsOfDoublingArePlannedInLittleRoom() {
    TableWriter t = SharedLake.table("n double");
    t.append(t.row(1.0));
    String doubled = "SELECT n + n AS n FROM (".repeat(40) + "FROM {t}" + ")".repeat(40);
    assertThat(SharedLake.rows(t, doubled + " ORDER BY n LIMIT 1"))
        .isEqualTo("[[1.099511627776E12]]");
  }

  @Test
  void oneQueryAfterAnotherCanSpill() {
    String sql = "SELECT count(DISTINCT md5(range::VARCHAR)) FROM range(1500000)";
    try (TestUser none =
            new TestUser(LAKE.config("\"limits\": {\"memory\": \"64MiB\", \"spill_bytes\": 0}"));
        TestUser user = new TestUser(LAKE.config("\"limits\": {\"memory\": \"64MiB\"}"))) {
      assertThat(none.error(sql)).startsWith("limit_exceeded:");
      assertThat(List.of(user.rows(sql), user.rows(sql))).containsOnly("[[1500000]]");
    }
  }

  @Tag("slow")
  @Test
  void aFailedQueryLeavesTheNextOneWorking() {
    try (TestUser user =
        new TestUser(
            LAKE.config("\"limits\": {\"memory\": \"32MiB\", \"spill_bytes\": \"1MiB\"}"))) {
      assertThat(user.error("SELECT count(DISTINCT md5(range::VARCHAR)) FROM range(100000000)"))
          .startsWith("limit_exceeded:")
          .contains("limits.memory");
      assertThat(user.error("SELECT (repeat('[', 500000) || repeat(']', 500000))::JSON::VARIANT"))
          .startsWith("unavailable: The SQL engine crashed");
      assertThat(user.error("SELECT len(range(1000000000))")).startsWith("limit_exceeded:");
      assertThat(user.error("SELECT 'x'::INT")).startsWith("invalid_sql:");
      assertThat(user.rows("SELECT 1")).isEqualTo("[[1]]");
    }
  }

  @Tag("slow")
  @Test
  void soDoesOneThatTimedOut() {
    try (TestUser user = new TestUser(LAKE.config("\"limits\": {\"timeout_seconds\": 6}"))) {
      assertThat(user.error("SELECT max(range) FROM range(1000000000000)")).startsWith("timeout:");
      assertThat(user.rows("SELECT 1")).isEqualTo("[[1]]");
    }
  }
}
