package io.icebergexplorer.query.report;

import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.FilterText;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Finds what is worth saying about a plan. The SQL itself is never changed. */
final class Warnings {
  private static final int MOST = 10;
  private static final int ROWS_PER_SMALL_FILE = 100;
  private static final int MANY_REQUESTS = 50;
  private static final long FEW_BYTES_PER_REQUEST = 16 * ByteSizes.KIB;

  private final Quote quote;
  private final Set<Warning> found = new LinkedHashSet<>();

  private Warnings(Quote quote) {
    this.quote = quote;
  }

  static List<Warning> of(Quote quote, boolean staged) {
    Warnings warnings = new Warnings(quote);
    // Those about the meaning of the answer come first, so that they are never the ones left out.
    for (ScanRead read : quote.scans()) {
      warnings.auditColumn(
          read.scan(),
          "_fivetran_deleted",
          Warning.Code.SOFT_DELETES,
          "keeps rows that were deleted at the source",
          "NOT _fivetran_deleted");
      warnings.auditColumn(
          read.scan(),
          "_fivetran_active",
          Warning.Code.HISTORY_ROWS,
          "keeps every past version of a row",
          "_fivetran_active");
    }
    for (ScanRead read : quote.scans()) {
      if (!read.parts().isEmpty()) {
        warnings.breadth(read, staged);
        warnings.smallFiles(read);
      }
    }
    warnings.joins();
    return warnings.found.stream().limit(MOST).toList();
  }

  private void auditColumn(
      Scan scan, String name, Warning.Code code, String fact, String condition) {
    scan.source()
        .column(name)
        .ifPresent(
            column -> {
              boolean filtered =
                  scan.filter().conjuncts().stream()
                          .anyMatch(
                              filter ->
                                  FilterText.of(filter, scan.source().schema())
                                      .contains(column.name()))
                      // The condition may lie above an outer join or a shared CTE, where the scan
                      // does not see it.
                      || (scan.columns().contains(column)
                          && Pattern.compile("(?is)\\b(where|on|when)\\b.*" + name)
                              .matcher(quote.plan().spec().sql())
                              .find());
              if (!filtered) {
                add(
                    code,
                    "%s %s, and this query includes them. For current rows add WHERE %s."
                        .formatted(scan.source().name(), fact, condition));
              }
            });
  }

  private void breadth(ScanRead read, boolean staged) {
    Scan scan = read.scan();
    Source source = scan.source();
    if (!staged && isFull(read) && read.files().size() > 1) {
      List<String> keys = partitionColumns(source);
      add(
          Warning.Code.FULL_SCAN,
          "All "
              + Words.count(read.files().size(), "file")
              + " of "
              + source.name()
              + " are read."
              + (keys.isEmpty()
                  ? ""
                  : " A filter on " + String.join(" or ", keys) + " would skip partitions."));
    }
    if (quote.plan().selectsStar()
        && scan.columns().size() == source.schema().columns().size()
        && scan.columns().size() > 1) {
      add(
          Warning.Code.SELECT_STAR,
          "SELECT * reads all %s columns of %s. Name those that you need."
              .formatted(scan.columns().size(), source.name()));
    }
    List<String> unpushed = ScanReport.filters(scan, false);
    if (!unpushed.isEmpty() && read.rowGroupsTotal() > 1) {
      add(
          Warning.Code.FILTER_CANNOT_PRUNE,
          unpushed.get(0)
              + " cannot skip any file of "
              + source.name()
              + ". Compare a bare column with constants where you can.");
    }
  }

  private void smallFiles(ScanRead read) {
    List<PlannedFile> files = read.files();
    long rows = files.stream().mapToLong(file -> file.file().recordCount()).sum();
    long bytes = files.stream().mapToLong(file -> file.file().fileSizeInBytes()).sum();
    boolean fewRows = files.size() > 1 && (long) files.size() * ROWS_PER_SMALL_FILE > rows;
    if (fewRows || (files.size() > MANY_REQUESTS && bytes < files.size() * FEW_BYTES_PER_REQUEST)) {
      add(
          Warning.Code.SMALL_FILES,
          "%s needs %s for %s in %s, each a request. optimize_plan shows its owner how to compact it."
              .formatted(
                  read.scan().source().name(),
                  Words.count(files.size(), "file"),
                  Words.count(rows, "row"),
                  ByteSizes.format(bytes)));
    }
  }

  private void joins() {
    for (Set<String> join : quote.plan().joins()) {
      List<ScanRead> sides =
          quote.scans().stream()
              .filter(read -> join.contains(read.scan().source().standIn()))
              .toList();
      if (sides.stream()
          .allMatch(read -> isFull(read) && read.scan().filter().conjuncts().isEmpty())) {
        add(
            Warning.Code.UNSELECTIVE_JOIN,
            "No side of the join of "
                + Words.list(
                    sides.stream().map(read -> read.scan().source().name()).distinct().toList(), 5)
                + " is filtered, so all are read whole.");
      }
    }
  }

  private static boolean isFull(ScanRead read) {
    return read.files().size() == read.scan().pruning().total()
        && read.rowGroups() == read.rowGroupsTotal()
        && !read.skipsPages();
  }

  private static List<String> partitionColumns(Source source) {
    return source.table().metadata().spec().fields().stream()
        .filter(field -> !field.transform().isVoid())
        .flatMap(field -> Stream.ofNullable(source.schema().findColumnName(field.sourceId())))
        .distinct()
        .toList();
  }

  private void add(Warning.Code code, String message) {
    found.add(new Warning(code, message));
  }
}
