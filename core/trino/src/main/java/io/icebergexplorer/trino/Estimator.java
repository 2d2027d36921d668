package io.icebergexplorer.trino;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ImmutableList;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.config.TrinoConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.engine.QueryContext;
import io.icebergexplorer.query.fetch.Fetcher;
import io.icebergexplorer.query.gate.Permit;
import io.icebergexplorer.query.plan.FieldChoice;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.plan.SettledColumns;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Pricer;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.scan.FileSelection;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.Pruning;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/** Prices the scans of Trino's plan from the tables' own metadata. */
record Estimator(
    TrinoConfig trino, Limits local, DiskCache cache, FileEnds ends, QueryContext context) {
  /** The worth of a request at which no pages are skipped, since the model counts row groups. */
  private static final long WHOLE_CHUNKS = ByteSizes.GIB;

  /** The bytes that Trino is likely to read, and where. */
  record Estimate(long bytes, PlanReport report) {}

  Estimate of(QuerySpec spec, TrinoPlan plan) {
    Cancellation cancellation = context.call().cancellation();
    List<Scan> scans = Parallel.map(cancellation, plan.scans(), this::scan);
    QueryPlan ours =
        new QueryPlan(
            spec,
            spec.sql(),
            List.of(),
            scans,
            List.of(),
            List.of(),
            false,
            Optional.empty(),
            List.of());
    Quote quote = Pricer.quote(ours, cache, ends, WHOLE_CHUNKS, cancellation);
    if (readFooters(quote)) {
      quote = Pricer.quote(ours, cache, ends, WHOLE_CHUNKS, cancellation);
    }
    long bytes = 0;
    for (int i = 0; i < scans.size(); i++) {
      bytes +=
          new ReadModel(scans.get(i).source(), plan.scans().get(i).fieldIds())
              .bytes(quote.scans().get(i));
    }
    return new Estimate(bytes, PlanReport.of(quote, Optional.empty()));
  }

  private Scan scan(TableScan theirs) {
    TableVersion version = version(theirs);
    Schema schema = version.schema();
    Filter filter = PushedRanges.filter(theirs, schema);
    FileSelection selection = FileSelection.of(version, filter, context.call().cancellation());
    List<PlannedFile> files =
        theirs.limit().isPresent()
            ? enough(selection.files(), theirs.limit().getAsLong())
            : selection.files();
    Pruning pruning = selection.pruning();
    List<NestedField> columns =
        schema.columns().stream()
            .filter(
                column ->
                    !Collections.disjoint(
                        TypeUtil.indexById(StructType.of(column)).keySet(), theirs.fieldIds()))
            .toList();
    return new Scan(
        new Source(theirs.table().toString(), version, Optional.empty(), schema),
        columns,
        FieldChoice.whole(columns),
        SettledColumns.NONE,
        filter,
        Optional.empty(),
        Optional.empty(),
        files,
        new Pruning(
            pruning.total(),
            pruning.byPartition(),
            pruning.byBounds(),
            selection.files().size() - files.size(),
            0),
        Optional.empty(),
        ReadScope.ALL);
  }

  /**
   * Trino stops listing files once those without deletes hold enough rows. It may meet the largest
   * first.
   */
  private static List<PlannedFile> enough(List<PlannedFile> files, long rows) {
    List<PlannedFile> worstFirst =
        files.stream()
            .sorted(
                Comparator.<PlannedFile, Boolean>comparing(file -> file.deletes().isEmpty())
                    .thenComparingLong(file -> -file.file().fileSizeInBytes()))
            .toList();
    List<PlannedFile> kept = new ArrayList<>();
    for (long found = 0; found < rows && kept.size() < worstFirst.size(); ) {
      PlannedFile file = worstFirst.get(kept.size());
      kept.add(file);
      found += file.deletes().isEmpty() ? file.rows().orElse(0) : 0;
    }
    return kept;
  }

  private TableVersion version(TableScan scan) {
    TableScan.Name name = scan.table();
    String alias = trino.catalogs().get(name.catalog());
    if (alias == null) {
      throw unpriced(
          name,
          "engines.trino.catalogs does not say which of our catalogs %s is. Use tables of %s, or have the catalog added"
              .formatted(
                  Words.shorten(name.catalog(), 100), Words.list(trino.catalogs().keySet(), 10)));
    }
    // Trino joins the levels of a nested namespace with dots.
    Optional<Relation> found =
        Stream.of(List.of(name.schema().split("\\.")), List.of(name.schema()))
            .distinct()
            .map(
                levels ->
                    context
                        .lakehouse()
                        .find(
                            ImmutableList.<String>builder()
                                .add(alias)
                                .addAll(levels)
                                .add(name.table())
                                .build()))
            .filter(Optional::isPresent)
            .findFirst()
            .orElse(Optional.empty());
    if (!(found.orElse(null) instanceof LoadedTable table)) {
      throw unpriced(
          name,
          "catalog "
              + alias
              + " shows this server no such table. Check engines.trino.catalogs, and this server's access to the table");
    }
    table.checkUnrestricted();
    // A snapshot's id is random, so finding it shows that both sides mean the same table.
    if (scan.snapshotId()
        .filter(id -> table.metadata().snapshot(Long.parseLong(id)) == null)
        .isPresent()) {
      throw unpriced(
          name,
          "Trino would read snapshot %s, which %s in catalog %s does not list. Try again, then check engines.trino.catalogs"
              .formatted(scan.snapshotId().orElseThrow(), table.name(), alias));
    }
    return TableVersion.of(table, scan.snapshotId().<At>map(At.Version::new).orElse(At.CURRENT));
  }

  /** Footers come to this machine, so its own ask limits bound them too. */
  private boolean readFooters(Quote quote) {
    Set<String> useful =
        quote.plan().scans().stream()
            .filter(scan -> !scan.filter().conjuncts().isEmpty())
            .flatMap(scan -> scan.files().stream())
            .map(PlannedFile::file)
            .filter(ReadModel::readsByRowGroup)
            .map(DataFile::location)
            .collect(toSet());
    List<FileRead.Unopened> footers =
        quote.footers().stream().filter(read -> useful.contains(read.file().location())).toList();
    Cost cost =
        new Cost(footers.stream().mapToLong(read -> read.end().length()).sum(), footers.size());
    Optional<Permit> permit =
        footers.isEmpty() || !cost.within(new Cost(local.askAboveBytes(), local.askAboveRequests()))
            ? Optional.empty()
            : context.account().permitFooters(cost);
    permit.ifPresent(
        granted -> new Fetcher(cache, ends, context.call()).open(footers, granted, bytes -> {}));
    return permit.isPresent();
  }

  private static ExplorerException unpriced(TableScan.Name table, String why) {
    return ErrorCode.REFUSED.error(
        "Table " + table + " cannot be priced, so the query is not run: " + why + ".");
  }
}
