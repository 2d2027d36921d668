package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;
import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.explain;
import static io.icebergexplorer.query.SharedLake.filesFor;
import static io.icebergexplorer.query.SharedLake.name;
import static io.icebergexplorer.query.SharedLake.noise;
import static io.icebergexplorer.query.SharedLake.padded;
import static io.icebergexplorer.query.SharedLake.rows;
import static io.icebergexplorer.query.SharedLake.run;
import static io.icebergexplorer.query.SharedLake.schema;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDateTime;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DataFiles;
import org.apache.iceberg.Metrics;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * How little everyday queries read, at the default limits. {@link RandomPagesTest} checks their
 * rows.
 */
class ShortcutsTest {
  /** A file for each day from 2001-01-20 to 2001-04-09. */
  private static final TableWriter DAILY = daily();

  /** One row group of 7 MiB, in pages of 1,000 rows. */
  private static final TableWriter INDEXED = indexed();

  private static TableWriter daily() {
    TableWriter t =
        table(
            PartitionSpec.builderFor(schema("id long, ts timestamp, note string"))
                .day("ts")
                .build());
    t.append(
        LongStream.range(0, 160)
            .mapToObj(
                id ->
                    t.row(id, LocalDateTime.of(2001, 1, 20, 3, 0).plusHours(12 * id), "note " + id))
            .toList());
    return t;
  }

  private static TableWriter indexed() {
    TableWriter t = table("id long, k long, pad string", "write.parquet.page-row-limit", "1000");
    t.append(
        LongStream.range(0, 50_000)
            .mapToObj(id -> t.row(id, id * 7919 % 50_000, noise(id)))
            .toList());
    return t;
  }

  @BeforeEach
  void startCold() {
    USER.emptyCache();
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "LIMIT 1 | 0",
        "ORDER BY id DESC LIMIT 1 | 49999",
        "WHERE id = 31234 | 31234",
        "WHERE k = 7919 | 1",
        "ORDER BY k DESC LIMIT 1 | 32321"
      })
  void anIndexedRowGroupIsReadByPages(String clause, long id) {
    Answer answer = run(INDEXED, "SELECT * FROM {t} " + clause);
    assertThat(answer.outcome().table().rows())
        .singleElement()
        .satisfies(
            row -> {
              assertThat(row.get(0).asLong()).isEqualTo(id);
              assertThat(row.get(2).asText()).isEqualTo(noise(id));
            });
    assertThat(answer.read().bytes()).isLessThan(bytes(INDEXED) / 10);
  }

  @Test
  void pagesArePaidForOnce() {
    String all = "SELECT max(pad), max(id), max(k + 1) FROM {t}";
    long pages = run(INDEXED, "SELECT * FROM {t} WHERE id = 31234").read().bytes();
    long rest = run(INDEXED, all).read().bytes();
    assertThat(explain(INDEXED, "SELECT * FROM {t} WHERE id = 7").judgement().verdict())
        .isEqualTo(Verdict.FREE);
    USER.emptyCache();
    // For the same tail as before, which takes in a few bytes of the last chunk.
    explain(INDEXED, "SELECT * FROM {t} WHERE id = 31234");
    assertThat(pages + rest).isEqualTo(run(INDEXED, all).read().bytes());
  }

  @Test
  void aDamagedPageIsRefusedAndNotKept() {
    TableWriter t = table("id long, pad string", "write.parquet.page-row-limit", "500");
    String location = t.append(padded(t, 0, 8000)).get(0).location();
    byte[] sound = SharedLake.bytes(t, location);
    byte[] damaged = sound.clone();
    IntStream.range(0, 100).forEach(i -> damaged[sound.length * (45 + i / 10) / 100 + i] ^= 1);
    LAKE.s3().put(SharedLake.key(location), damaged);
    String sql = "SELECT length(pad) FROM {t} WHERE id = 4100";
    assertThat(SharedLake.error(t, sql)).startsWith("unavailable:").contains("has a damaged file");
    LAKE.s3().put(SharedLake.key(location), sound);
    assertThat(rows(t, sql)).isEqualTo("[[200]]");
  }

  @ParameterizedTest
  @ValueSource(strings = {"zstd", "snappy", "gzip", "lz4_raw"})
  void aPeekReadsTheStartOfChunksThatAreOnePage(String codec, @TempDir Path folder)
      throws SQLException, IOException {
    Path file = folder.resolve("one.parquet");
    try (Connection duckDb = DriverManager.getConnection("jdbc:duckdb:");
        Statement sql = duckDb.createStatement()) {
      sql.execute(
          "COPY (SELECT i AS id, md5(i::VARCHAR) AS text, 'k' || i * i %% 7 AS kind FROM range(120000) t(i)) TO %s (COMPRESSION %s)"
              .formatted(Sql.string(file.toString()), codec));
    }
    TableWriter t = table("id long, text string, kind string");
    new Miswriting(LAKE, t.table()).importFile("one.parquet", Files.readAllBytes(file), 120_000);
    Answer answer = run(t, "SELECT * FROM {t} LIMIT 1 OFFSET 2");
    assertThat(Json.write(answer.outcome().table().rows()))
        .isEqualTo("[[2,\"c81e728d9d4c2f636f067f89cc14862c\",\"k4\"]]");
    assertThat(answer.read().bytes()).isLessThan(bytes(t) / 5);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "year(ts) = 2001 AND month(ts) = 3 | 31",
        "extract(day FROM ts) IN (1, 31) | 5",
        "dayofweek(ts) = 0 | 12",
        "strftime(ts, '%Y-%m') = '2001-02' | 28",
        "date_diff('day', ts, DATE '2001-04-09') < 3 | 3",
        "NOT (quarter(ts) = 1) | 9",
        "ts >= (SELECT max(ts) FROM {t}) - INTERVAL 7 DAY | 8",
        "CAST(ts + INTERVAL 10 HOUR AS DATE) = '2001-02-03' | 2",
        "ts - INTERVAL 1 MONTH < '2001-01-01' | 12",
        "CAST(ts AS DATE) + 1 = '2001-02-03' | 1",
        "CAST(ts AT TIME ZONE 'UTC' AT TIME ZONE 'America/Denver' AS DATE) = '2001-02-03' | 2",
        "time_bucket(INTERVAL 7 DAY, ts) = '2001-03-05' | 7",
        "minute(ts) = 0 | 80"
      })
  void calendarsAndSubqueriesPruneFiles(String condition, long files) {
    assertThat(filesFor(DAILY, condition)).isEqualTo(files);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "year(ts + INTERVAL 543 YEAR) = 2544 | true",
        "ts - INTERVAL 1000 YEAR > '1500-01-01' | false",
        "CAST(ts AS DATE) + 1000000 > '3000-01-01' | true",
        "time_bucket(INTERVAL 1000 YEAR, ts) = '2000-01-01' | true",
        "ts - INTERVAL 1 DAY < 'infinity' | true",
        "ts + INTERVAL 1 MONTH > '-infinity' | true",
        "CAST(ts AS DATE) - 1 >= 'infinity' | false",
        "ts AT TIME ZONE 'Asia/Tokyo' < 'infinity' | true",
        "time_bucket(INTERVAL 1 DAY, ts) < '294000-01-01' | true",
        "ts + CAST(NULL AS INTERVAL) > '2001-01-01' | false"
      })
  void aTimeMayBeMovedAnyDistanceAndComparedWithAny(String condition, boolean holds) {
    assertThat(rows(DAILY, "SELECT count(*) FROM {t} WHERE " + condition))
        .isEqualTo(holds ? "[[160]]" : "[[0]]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "WITH m AS (SELECT max(ts) AS latest FROM {t}) SELECT min(note), count(*) FROM {t}, m WHERE ts > latest - INTERVAL 2 DAY",
        "WITH m(ts) AS (SELECT max(ts) FROM {t}) SELECT min(note), count(M.ts) FROM {t} e JOIN m ON e.ts > M.ts - INTERVAL 2 DAY",
        "WITH m AS (SELECT max(ts) AS ts FROM {t}) SELECT min(note), count(*) FROM {t} WHERE ts > (SELECT ts FROM m) - INTERVAL 2 DAY",
        "SELECT min(note), count(*) FROM {t} CROSS JOIN (SELECT max(ts) - INTERVAL 2 DAY FROM {t}) m(since) LEFT JOIN range(1) ON true WHERE ts > since"
      })
  void aTableOfOneAggregatePrunesAsASubqueryDoes(String sql) {
    Answer answer = run(DAILY, sql);
    assertThat(Json.write(answer.outcome().table().rows())).isEqualTo("[[\"note 156\",4]]");
    assertThat(answer.read().requests()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{t} LEFT JOIN (SELECT max(id) AS top FROM {t}) m ON id < 10 WHERE id < top | 10",
        "(SELECT max(id) AS top FROM {t}) m RIGHT JOIN {t} ON id < 10 WHERE id < top | 10",
        "(SELECT max(id) AS top FROM {t}) m POSITIONAL JOIN {t} WHERE id <= top | 1",
        "{t}, (SELECT max(id) AS top FROM {t} HAVING top < 0) m WHERE id < top OR id < 5 | 0",
        "{t}, (SELECT unnest(list(id) FILTER (id < 0)) AS top FROM {t}) m WHERE id < top OR id < 5 | 0",
        "{t}, (SELECT max(id) AS top FROM {t}) m WHERE id < list_transform([3], lambda top: top)[1] | 3",
        "{t} JOIN range(3) r(top) ON id = top, (SELECT max(id) AS top FROM {t}) m | 3",
        "{t}, (SELECT max(id) AS top FROM {t}) m WHERE id < (SELECT top FROM (SELECT 7 AS top)) | 7"
      })
  void butNotWhereItsNameMeansSomethingElse(String from, int rows) {
    assertThat(rows(DAILY, "SELECT count(*) FROM " + from)).isEqualTo("[[" + rows + "]]");
  }

  @Test
  void aTopOfScatteredValuesReadsTheFilesWithTheBestBounds() {
    TableWriter t = table("amount long, note string");
    t.appendFiles(
        40,
        file ->
            LongStream.range(0, 20)
                .mapToObj(row -> t.row(row == 0 ? 100L + file * 7 % 40 : row, "note"))
                .toList());
    Answer answer = run(t, "SELECT * FROM {t} ORDER BY amount DESC LIMIT 3");
    assertThat(answer.outcome().table().rows())
        .extracting(row -> row.get(0).asLong())
        .containsExactly(139L, 138L, 137L);
    assertThat(answer.read().requests()).isEqualTo(3);
  }

  @Test
  void aCountOverWholeMonthsIsFreeAndNamesItsFilter() {
    Explanation plan = explain(DAILY, "SELECT count(*) FROM {t} WHERE month(ts) = 3");
    assertThat(plan.judgement().verdict()).isEqualTo(Verdict.FREE);
    assertThat(plan.report().scans().get(0).filtersPushed()).containsExactly("month(ts) = 3");
    assertThat(rows(DAILY, "SELECT count(*) FROM {t} WHERE month(ts) = 3")).isEqualTo("[[62]]");
  }

  @ParameterizedTest
  @CsvSource({
    "a.place.zip <> 2, 2",
    "a.place.zip > 2, 1",
    "a.place IS NOT NULL, 3",
    "a.place.city = 'Oslo' AND a.floor = 1, 1"
  })
  void aStructInAStructCanBeFilteredOn(String condition, int count) {
    StructType place =
        StructType.of(
            NestedField.optional(4, "city", Types.StringType.get()),
            NestedField.optional(5, "zip", Types.IntegerType.get()));
    StructType address =
        StructType.of(
            NestedField.optional(2, "place", place),
            NestedField.optional(3, "floor", Types.IntegerType.get()));
    TableWriter t =
        table(PartitionSpec.builderFor(new Schema(NestedField.optional(1, "a", address))).build());
    t.append(
        IntStream.range(0, 4)
            .mapToObj(
                i ->
                    t.row(
                        TableWriter.record(
                            address, i == 0 ? null : TableWriter.record(place, "Oslo", i), i)))
            .toList());
    assertThat(rows(t, "SELECT count(*) FROM {t} WHERE " + condition))
        .isEqualTo("[[" + count + "]]");
  }

  @Test
  void aFilterColumnIsNotFetchedWhereEveryRowPasses() {
    Answer filtered =
        USER.runPlan(explain(INDEXED, "SELECT sum(k) FROM {t} WHERE pad >= '+' AND id < 60000"));
    USER.emptyCache();
    Answer plain = USER.runPlan(explain(INDEXED, "SELECT sum(k) FROM {t}"));
    assertThat(filtered.outcome().table().rows()).isEqualTo(plain.outcome().table().rows());
    assertThat(filtered.read()).isEqualTo(plain.read());
  }

  @Test
  void aTinyTableGoesFirstAsASubqueryOrThroughAnExpression() {
    TableWriter small = table("id int");
    small.append(small.row(3), small.row(40), small.row(120));
    Answer joined =
        run(
            DAILY,
            "SELECT note FROM {t} b JOIN " + name(small) + " s ON b.id = s.id + 1 ORDER BY b.id");
    assertThat(Json.write(joined.outcome().table().rows()))
        .isEqualTo("[[\"note 4\"],[\"note 41\"],[\"note 121\"]]");
    assertThat(joined.read().requests()).isEqualTo(4);
    USER.emptyCache();
    Answer compared =
        run(
            DAILY,
            "SELECT note FROM {t} WHERE id = (SELECT sum(id) - 10 FROM " + name(small) + ")");
    assertThat(Json.write(compared.outcome().table().rows())).isEqualTo("[[\"note 153\"]]");
    assertThat(compared.read().requests()).isEqualTo(2);
  }

  @ParameterizedTest
  @CsvSource({
    "ask_above_requests, 12",
    "ask_above_requests, 20",
    "refuse_above_requests, 12",
    "'ask_above_bytes\": 0, \"refuse_above_requests', 16"
  })
  void noQueryFaresWorseThanOneThatReadsMore(String limit, int requests) {
    try (TestUser user =
        new TestUser(LAKE.config("\"limits\": {\"" + limit + "\": " + requests + "}"))) {
      Map<Set<String>, Verdict> verdicts = new HashMap<>();
      for (String columns : List.of("a c e", "a e", "a b e", "a c d e", "a b c d e")) {
        verdicts.put(
            Set.of(columns.split(" ")),
            user.explain("SELECT " + columns.replace(" ", ", ") + " FROM " + name(Wide.TABLE))
                .judgement()
                .verdict());
      }
      verdicts.forEach(
          (fewer, verdict) ->
              verdicts.forEach(
                  (more, other) -> {
                    if (more.containsAll(fewer)) {
                      assertThat(verdict)
                          .as("%s beside %s", fewer, more)
                          .isLessThanOrEqualTo(other);
                    }
                  }));
      assertThat(verdicts.get(Set.of("a", "c", "e"))).isNotEqualTo(Verdict.REFUSED);
      LAKE.s3().clearRequests();
      Answer answer = user.run("SELECT count(a || c || e) FROM " + name(Wide.TABLE));
      assertThat(answer.read().requests()).isLessThanOrEqualTo(requests);
    }
  }

  @Test
  void chunksComeWithTheirFooterOnceATableHasShownWhereTheyLie() {
    TableWriter t = table("id long, a string, b string");
    List<DataFile> files =
        LongStream.range(0, 4)
            .mapToObj(
                file ->
                    t.dataFile(
                        LongStream.range(0, 1000)
                            .mapToObj(id -> t.row(file, noise(id), noise(id).substring(50)))
                            .toList()))
            .toList();
    // The third entry has the sizes of a and b the wrong way round.
    Map<Integer, Long> sizes = files.get(2).columnSizes();
    DataFile misleading =
        DataFiles.builder(t.table().spec())
            .copy(files.get(2))
            .withSplitOffsets(files.get(2).splitOffsets())
            .withMetrics(
                new Metrics(
                    1000L,
                    Map.of(1, sizes.get(1), 2, sizes.get(3), 3, sizes.get(2)),
                    files.get(2).valueCounts(),
                    files.get(2).nullValueCounts(),
                    null,
                    files.get(2).lowerBounds(),
                    files.get(2).upperBounds()))
            .build();
    t.commit(List.of(files.get(0), files.get(1), misleading, files.get(3)), List.of());
    List<Answer> answers =
        IntStream.range(0, 4)
            .mapToObj(file -> run(t, "SELECT sum(length(a)) FROM {t} WHERE id = " + file))
            .toList();
    assertThat(answers)
        .allSatisfy(
            answer -> {
              assertThat(answer.outcome().table().rows().get(0).get(0).asLong()).isEqualTo(200_000);
              assertThat(answer.read()).isEqualTo(answer.price().cost());
            });
    // A footer that pricing has read is no part of the run. The miss needs a third request.
    assertThat(answers)
        .extracting(answer -> answer.read().requests())
        .containsExactly(1L, 2L, 3L, 1L);
  }

  /** Eight files whose five columns are each too long to fetch only to save a request. */
  private static final class Wide {
    static final TableWriter TABLE = table("a string, b string, c string, d string, e string");

    static {
      TABLE.appendFiles(
          8,
          file ->
              LongStream.range(0, 500)
                  .mapToObj(
                      id ->
                          TABLE.row(
                              LongStream.range(0, 5)
                                  .mapToObj(column -> noise(id * 5 + column))
                                  .toArray()))
                  .toList());
    }
  }

  private static long bytes(TableWriter t) {
    return Long.parseLong(t.table().currentSnapshot().summary().get("total-files-size"));
  }
}
