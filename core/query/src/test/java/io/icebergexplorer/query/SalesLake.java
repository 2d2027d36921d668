package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.LAKE;

import com.google.common.collect.Streams;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.report.ScanReport;
import io.icebergexplorer.testkit.lake.TableWriter;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.PartitionSpec;

/** Tables of many blocks, for the tests of samples and estimates. */
final class SalesLake {
  static final int DAYS = 120;
  static final int ROWS_PER_DAY = 500;
  static final LocalDate FIRST_DAY = LocalDate.of(2025, 1, 1);

  /** A file for each of four months, with a row group for each day. */
  static final TableWriter SALES = sales();

  /** The same files, with every tenth row of February deleted. */
  static final TableWriter WITH_DELETES = withDeletes();

  static final TableWriter STORES = stores();

  /** A row for each day of the sales. */
  static final TableWriter CALENDAR = calendar();

  private SalesLake() {}

  /**
   * With {@code {t}}, {@code {deletes}}, {@code {stores}} and {@code {calendar}} for the tables.
   */
  static String sql(String template) {
    return template
        .replace("{t}", SharedLake.name(SALES))
        .replace("{deletes}", SharedLake.name(WITH_DELETES))
        .replace("{stores}", SharedLake.name(STORES))
        .replace("{calendar}", SharedLake.name(CALENDAR));
  }

  static TestUser user(String limits) {
    return new TestUser(LAKE.config("\"limits\": {" + limits + "}"));
  }

  /** About the bytes of the columns that a plan reads of its largest table, without gaps. */
  static long bytes(PlanReport report) {
    ScanReport scan = Collections.max(report.scans(), Comparator.comparingLong(ScanReport::rows));
    long all =
        files().stream()
            .flatMap(
                file ->
                    scan.columns().stream()
                        .map(
                            name ->
                                file.columnSizes()
                                    .get(SALES.table().schema().findField(name).fieldId())))
            .mapToLong(Long::longValue)
            .sum();
    return all * scan.rows() / (DAYS * ROWS_PER_DAY);
  }

  private static List<DataFile> files() {
    return Streams.stream(SALES.table().newScan().includeColumnStats().planFiles())
        .map(task -> task.file().copy())
        .toList();
  }

  private static TableWriter create() {
    return SharedLake.table(
        PartitionSpec.builderFor(
                SharedLake.schema(
                    "id long, ts timestamp, store int, kind string, amount double, price decimal(9,2)"))
            .month("ts")
            .build(),
        "write.parquet.row-group-size-bytes",
        "1",
        "write.parquet.row-group-check-min-record-count",
        String.valueOf(ROWS_PER_DAY),
        "write.parquet.row-group-check-max-record-count",
        String.valueOf(ROWS_PER_DAY));
  }

  private static TableWriter sales() {
    TableWriter t = create();
    Random random = new Random(1);
    t.append(
        LongStream.range(0, (long) DAYS * ROWS_PER_DAY)
            .mapToObj(
                id -> {
                  long day = id / ROWS_PER_DAY;
                  String kind =
                      day == 50 && id % 2 == 0
                          ? "rare"
                          : random.nextInt(4) == 0 ? "refund" : "sale";
                  // One amount is as large as all the others together.
                  double amount = id == 40_000 ? 6e6 : 40 + day + 10 * random.nextGaussian();
                  return t.row(
                      id,
                      FIRST_DAY.plusDays(day).atStartOfDay().plusMinutes(id % ROWS_PER_DAY),
                      random.nextInt(200),
                      kind,
                      amount,
                      BigDecimal.valueOf(random.nextInt(10_000), 2));
                })
            .toList());
    return t;
  }

  private static TableWriter withDeletes() {
    TableWriter t = create();
    List<DataFile> files = files();
    t.commit(files, List.of());
    DataFile february =
        files.stream()
            .filter(file -> file.recordCount() == 28L * ROWS_PER_DAY)
            .findFirst()
            .orElseThrow();
    t.delete(
        t.positionDeletes(
            Map.of(
                february,
                LongStream.range(0, february.recordCount() / 10)
                    .map(row -> row * 10)
                    .boxed()
                    .toList())));
    return t;
  }

  private static TableWriter stores() {
    TableWriter t = SharedLake.table("store int, region string");
    t.append(
        IntStream.range(0, 200).mapToObj(store -> t.row(store, "region " + store % 3)).toList());
    return t;
  }

  private static TableWriter calendar() {
    TableWriter t = SharedLake.table("day date, season string");
    t.append(
        IntStream.range(0, DAYS)
            .mapToObj(
                day ->
                    t.row(
                        FIRST_DAY.plusDays(day),
                        day < 3 ? "holiday" : day < 60 ? "winter" : "spring"))
            .toList());
    return t;
  }
}
