package io.icebergexplorer.query.report;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.Pruning;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.FilterText;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one table reference reads, at most.
 *
 * @param rows those in the files or row groups that are read, before filters and deletes
 */
public record ScanReport(
    String table,
    Optional<String> snapshotId,
    FileCounts files,
    RowGroups rowGroups,
    long rows,
    List<String> columns,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Masking(Masking.Level.OWN_SECRETS)
        List<String> filtersPushed,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) @Masking(Masking.Level.OWN_SECRETS)
        List<String> filtersNotPushed) {
  private static final int MOST_COLUMNS = 30;
  private static final int MOST_FILTERS = 8;

  /**
   * The snapshot's data files, by what became of them, and the delete files that apply to those
   * read.
   */
  public record FileCounts(
      long read,
      long total,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long prunedByPartition,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long prunedByBounds,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long skippedByLimit,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long skippedBySample,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long answeredFromMetadata,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long deleteFiles) {}

  /** The total is that of the files which manifests could not rule out. */
  public record RowGroups(long read, long total) {}

  public static ScanReport of(ScanRead read) {
    Scan scan = read.scan();
    Source source = scan.source();
    Pruning pruning = scan.pruning();
    long files = read.files().size();
    long byFooters = scan.files().size() - files;
    boolean limited = scan.limit().isPresent();

    List<String> columns = files == 0 ? List.of() : source.names(scan.columns());
    return new ScanReport(
        source.name(),
        source.version().snapshot().map(snapshot -> String.valueOf(snapshot.snapshotId())),
        new FileCounts(
            files,
            pruning.total(),
            pruning.byPartition(),
            pruning.byBounds() + (limited ? 0 : byFooters),
            pruning.byLimit() + (limited ? byFooters : 0),
            pruning.bySample(),
            pruning.fromMetadata(),
            read.deletes().size()),
        new RowGroups(read.rowGroups(), read.rowGroupsTotal()),
        read.rows(),
        capped(columns, MOST_COLUMNS),
        filters(scan, true),
        filters(scan, false));
  }

  String inWords() {
    return table
        + ": "
        + Words.number(files.read())
        + " of "
        + Words.count(files.total(), "file")
        + ", "
        + Words.count(rows, "row")
        + (columns.isEmpty() ? "" : ", columns " + Words.list(columns, 8))
        + (filtersPushed.isEmpty() ? "" : ", where " + String.join(" AND ", filtersPushed));
  }

  static List<String> filters(Scan scan, boolean pushed) {
    return capped(
        scan.filter().conjuncts().stream()
            // What DuckDB derived from another condition is worth showing only where it prunes.
            .filter(
                filter ->
                    filter.canPrune() == pushed && (pushed || !(filter instanceof Filter.Implied)))
            .map(filter -> FilterText.of(filter, scan.source().schema()))
            .distinct()
            .toList(),
        MOST_FILTERS);
  }

  private static List<String> capped(List<String> items, int most) {
    Stream<String> shown = items.stream().limit(most).map(item -> Words.shorten(item, 160));
    return (items.size() <= most
            ? shown
            : Stream.concat(shown, Stream.of("and " + Words.number(items.size() - most) + " more")))
        .toList();
  }
}
