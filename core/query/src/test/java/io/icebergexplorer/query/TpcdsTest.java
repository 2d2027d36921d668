package io.icebergexplorer.query;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.compute.PlainResults;
import io.icebergexplorer.testkit.lake.TestLake;
import io.trino.tpcds.Table;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.duckdb.DuckDBConnection;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The TPC-DS queries, as Spark's tests spell them, against DuckDB over the generator's own rows.
 */
@Tag("slow")
class TpcdsTest {
  private static final double SCALE = 0.1;
  private static final Path TEXTS = Path.of("target/tpcds");
  private static final Pattern LAST_LIMIT =
      Pattern.compile("(?is)(ORDER BY(?:(?!SELECT).)*?)\\s*(LIMIT \\d+)?\\s*$");
  private static final AtomicInteger WITH_ROWS = new AtomicInteger();

  static TestLake lake;
  static TestUser user;
  static DuckDBConnection plain;

  @BeforeAll
  static void load(@TempDir Path folder) throws SQLException {
    lake = new TestLake(folder);
    plain = (DuckDBConnection) DriverManager.getConnection("jdbc:duckdb:");
    try (Statement statement = plain.createStatement()) {
      statement.execute("SET memory_limit = '1GB'; SET temp_directory = ''; CREATE SCHEMA t");
    }
    Tpcds.tables().parallelStream()
        .forEach(
            table ->
                assertThatCode(() -> Tpcds.write(table, SCALE, lake, plain))
                    .doesNotThrowAnyException());
    // With so many requests allowed, each is worth few bytes, and these small files are read by
    // pages.
    user = new TestUser(lake.config("\"limits\": {\"ask_above_requests\": 100000}"));
  }

  @AfterAll
  static void stop() throws SQLException {
    user.close();
    plain.close();
    lake.close();
    System.out.println(WITH_ROWS + " TPC-DS queries gave rows");
  }

  static List<String> queries() throws IOException {
    assertThat(TEXTS).as("Maven unpacks the texts where SLOW_TESTS is set").isDirectory();
    try (Stream<Path> files = Files.list(TEXTS)) {
      return files.map(file -> file.getFileName().toString()).sorted().toList();
    }
  }

  @ParameterizedTest
  @MethodSource("queries")
  void givesTheSameRowsWithinItsPrice(String name) throws IOException, SQLException {
    String sql = settled(inDuckDbsDialect(Files.readString(TEXTS.resolve(name))));
    List<List<JsonNode>> expected = PlainResults.of(plain, sql).rows();
    user.emptyCache();
    Explanation plan = user.explain(sql);
    Answer answer = user.runPlan(plan);
    assertThat(answer.read().within(plan.worstCase().orElse(plan.price().cost()))).isTrue();
    List<List<JsonNode>> rows = answer.outcome().table().rows();
    assertThat(rows).hasSameSizeAs(expected);
    for (int row = 0; row < rows.size(); row++) {
      assertThat(rows.get(row))
          .as("row %s", row)
          .usingElementComparator(TpcdsTest::compare)
          .isEqualTo(expected.get(row));
    }
    WITH_ROWS.addAndGet(rows.isEmpty() ? 0 : 1);
  }

  /** Sums of doubles depend on the order in which they are added. */
  private static int compare(JsonNode left, JsonNode right) {
    boolean close =
        left.isDouble()
            && right.isDouble()
            && Math.abs(left.asDouble() - right.asDouble()) <= 1e-9 * Math.abs(left.asDouble());
    return close || left.equals(right) ? 0 : 1;
  }

  /** Names the tables in full, and changes the spellings that only Spark knows. */
  private static String inDuckDbsDialect(String text) {
    String tables = Tpcds.tables().stream().map(Table::getName).collect(joining("|"));
    return text.replaceAll("--.*", "")
        .replace('`', '"')
        .strip()
        .replaceAll("(?i)\\b(returns|at)\\b(?!\")", "\"$1\"")
        .replace("c_last_review_date", "c_last_review_date_sk")
        // In query 51, two columns have the names of tables.
        .replaceAll(
            "(?<!FROM )\\b(web|store)_sales\\b", text.contains("cume_sales") ? "$1_total" : "$0")
        .replaceAll("(?i)((?:FROM|JOIN|,)\\s+|,)(" + tables + ")\\b(?![.])", "$1t.$2");
  }

  /** Breaks ties by every column, so that there is one right answer. */
  private static String settled(String sql) throws SQLException {
    try (PreparedStatement statement = plain.prepareStatement(sql)) {
      String all =
          IntStream.rangeClosed(1, statement.getMetaData().getColumnCount())
              .mapToObj(String::valueOf)
              .collect(joining(", "));
      Matcher end = LAST_LIMIT.matcher(sql);
      return end.find()
          ? sql.substring(0, end.end(1)) + ", " + all + " " + Objects.toString(end.group(2), "")
          : "FROM (" + sql + ") ORDER BY " + all;
    }
  }
}
