package io.icebergexplorer.query.stage;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.RowList;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.types.Types.NestedField;
import software.amazon.awssdk.services.s3.model.Progress;

/**
 * Reads only the columns that filter and sort a scan, to learn where its rows lie. The other
 * columns are then read only there.
 */
record MatchStage(QueryPlan whole, Scan scan, RowCondition condition, RowList list)
    implements Stage {
  /** Rows are found in buckets of this many, so that many neighbours make a short answer. */
  private static final int BUCKET = 16;

  private static final int MOST_BUCKETS = 20_000;

  /** A column that takes this much has so many values that one of them is rare. */
  private static final int BYTES_OF_A_KEY = 2;

  private static final int SAMPLED_FILES = 20;

  static Optional<Stage> first(Quote quote) {
    return quote.scans().stream()
        .filter(
            read ->
                read.scan().scope() instanceof ReadScope.All
                    && (read.rowGroups() > 1 || read.hasPageIndexes()))
        .sorted(Comparator.comparingLong(ScanRead::rows).reversed())
        .flatMap(read -> of(quote.plan(), read.scan()).stream())
        .findFirst();
  }

  private static Optional<Stage> of(QueryPlan plan, Scan scan) {
    RowCondition condition = RowCondition.of(scan);
    // A limit can be applied only to the very rows that the query would apply it to.
    Optional<RowList> limited =
        scan.list().filter(list -> list.limit().isPresent() && condition.isExact());
    boolean filters = !condition.columns().isEmpty() && rowsInDoubt(scan) * 2 > scan.rows();
    boolean findsFew =
        limited.filter(list -> !list.order().isEmpty()).isPresent()
            || (filters && (scan.list().isPresent() || looksUpKeys(scan)));
    return findsFew
        ? Optional.of(new MatchStage(plan, scan, condition, limited.orElse(RowList.ALL)))
        : Optional.empty();
  }

  @Override
  public QueryPlan plan() {
    return whole.withScans(List.of(scan.positions(columns())));
  }

  @Override
  public Progress probe(Quote fetched, Session session) {
    String origin = Sql.identifier(ReadScope.Sample.ORIGIN);
    String rows =
        "SELECT "
            + origin
            + " AS origin FROM "
            + condition.passingRows(columns(), origin)
            + (list.order().isEmpty()
                ? ""
                : list.order().stream()
                    .map(RowList.SortKey::sql)
                    .collect(joining(", ", " ORDER BY ", "")))
            + (list.limit().isPresent() ? " LIMIT " + list.limit().getAsLong() : "");
    Scan narrowed =
        StatementFailure.unlessFailed(
                () ->
                    session.texts(
                        "SELECT concat(min(origin), ' ', max(origin)) FROM ("
                            + rows
                            + ") GROUP BY origin // "
                            + BUCKET
                            + " LIMIT "
                            + (MOST_BUCKETS + 1)))
            .filter(buckets -> buckets.size() <= MOST_BUCKETS)
            .map(buckets -> scan.narrowed(positions(buckets)))
            .orElseGet(() -> scan.only(scan.files(), new ReadScope.Matched()));
    return new Narrowed(whole.withoutPassingRows().with(narrowed));
  }

  @Override
  public boolean searches() {
    return true;
  }

  /**
   * It adds a round trip, decodes its columns twice, and still needs a page of each of the others.
   */
  @Override
  public int leastSaving() {
    return 64;
  }

  @Override
  public String inWords() {
    return "It reads %s of %s first, and the other columns only where it finds rows."
        .formatted(
            Words.list(
                columns().stream()
                    .map(column -> scan.source().schema().findColumnName(column.fieldId()))
                    .toList(),
                5),
            scan.source().name());
  }

  private Set<NestedField> columns() {
    Set<NestedField> columns = new LinkedHashSet<>(condition.columns());
    list.order().forEach(key -> columns.addAll(key.value().columns()));
    return columns;
  }

  private ReadScope.Rows positions(List<String> buckets) {
    Map<String, RangeSet<Long>> byLocation = new HashMap<>();
    for (String bucket : buckets) {
      List<Long> ends = Splitter.on(' ').splitToStream(bucket).map(Long::valueOf).toList();
      long origin = ends.get(0);
      int file = (int) (origin >> ReadScope.Sample.POSITION_BITS);
      long first = origin - ReadScope.Sample.origin(file, 0);
      byLocation
          .computeIfAbsent(
              scan.files().get(file).file().location(), location -> TreeRangeSet.create())
          .add(Range.closedOpen(first, first + ends.get(1) - origin + 1));
    }
    return new ReadScope.Rows(byLocation);
  }

  private static long rowsInDoubt(Scan scan) {
    return scan.files().stream()
        .filter(file -> !file.matchesWhole())
        .mapToLong(file -> file.file().recordCount())
        .sum();
  }

  private static boolean looksUpKeys(Scan scan) {
    return scan.filter().conjuncts().stream()
        .anyMatch(
            filter ->
                filter instanceof Filter.In in
                    && !in.passing().hasNull()
                    && in.passing().points().isPresent()
                    && hasManyValues(scan, in.column()));
  }

  private static boolean hasManyValues(Scan scan, NestedField column) {
    return scan.files().stream()
        .limit(SAMPLED_FILES)
        .map(PlannedFile::file)
        .allMatch(
            file ->
                file.columnSizes() != null
                    && file.columnSizes().getOrDefault(column.fieldId(), 0L)
                        >= BYTES_OF_A_KEY * file.recordCount());
  }
}
