package io.icebergexplorer.health.collect;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Maps;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.config.HealthConfig;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.Finding;
import io.icebergexplorer.health.model.LiveFile;
import io.icebergexplorer.health.model.ManifestInfo;
import io.icebergexplorer.health.model.Measures;
import io.icebergexplorer.health.model.Orphans;
import io.icebergexplorer.health.model.SnapshotInfo;
import io.icebergexplorer.health.model.Spread;
import io.icebergexplorer.health.model.TableInfo;
import io.icebergexplorer.health.rules.Evidence;
import io.icebergexplorer.health.rules.Rules;
import io.icebergexplorer.health.survey.PartitionKeys;
import io.icebergexplorer.scan.ManifestWalk;
import io.icebergexplorer.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.apache.iceberg.ManifestFile;
import org.apache.iceberg.PartitionSpecParser;
import org.apache.iceberg.SchemaParser;
import org.apache.iceberg.SortOrderParser;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.util.JsonUtil;

/** Makes a table's artifact from its metadata. It opens no data or delete file. */
public final class Collector {
  private static final List<String> FROM_MANIFESTS =
      List.of(
          "totals",
          "files",
          "partitions",
          "deletes",
          "amplification",
          "manifests",
          "late_data",
          "clustering",
          "storage");

  private final LoadedTable table;
  private final CollectOptions options;
  private final HealthConfig thresholds;
  private final Call call;
  private final TableInfo info;
  private final List<SnapshotInfo> snapshots;
  private final List<SnapshotInfo> lineage;
  private final MissingFiles missing = new MissingFiles();
  private final ManifestStore store;

  private Collector(LoadedTable table, CollectOptions options, HealthConfig thresholds, Call call) {
    this.table = table;
    this.options = options;
    this.thresholds = thresholds;
    this.call = call;
    this.info = TableInfo.of(table);
    this.snapshots =
        table.metadata().snapshots().stream()
            .map(SnapshotInfo::of)
            .sorted(
                Comparator.comparingLong(SnapshotInfo::sequenceNumber)
                    .thenComparing(SnapshotInfo::committedAt))
            .toList();
    this.lineage = SnapshotInfo.lineage(snapshots, info.currentSnapshotId());
    this.store = new ManifestStore(table, missing);
  }

  public static Artifact collect(
      LoadedTable table, CollectOptions options, HealthConfig thresholds, Call call) {
    table.hidden().checkLayout();
    return new Collector(table, options, thresholds, call).collect();
  }

  private Artifact collect() {
    TableMetadata metadata = table.metadata();
    Optional<ManifestStore.Listing> listing =
        Optional.ofNullable(metadata.currentSnapshot()).flatMap(store::read);
    listing.ifPresent(store::add);
    boolean listed = listing.isPresent() || lineage.isEmpty();
    List<ManifestFile> currentManifests =
        listing.map(ManifestStore.Listing::manifests).orElse(List.of());
    ManifestWalk walk = new ManifestWalk(table, currentManifests, call.cancellation());
    PartitionKeys keys = new PartitionKeys(table);
    Optional<CurrentFiles> current =
        options.manifests() && listed
            ? Optional.of(
                new CurrentFiles.Reader(table, options, store, keys)
                    .read(
                        currentManifests,
                        walk,
                        new LateFiles(
                            table, lineage, Duration.ofHours(thresholds.lateAfterHours())),
                        call.heap()))
            : Optional.empty();
    OldSnapshots old = new OldSnapshots(table, store, call);
    boolean complete = listed && current.map(CurrentFiles::complete).orElse(true);
    List<String> duplicates = current.map(CurrentFiles::duplicates).orElse(List.of());
    old.read(options, !complete || !duplicates.isEmpty(), walk, keys);

    Map<String, ManifestInfo> manifests = store.manifests();
    Optional<FileMeasures> files =
        current.map(read -> new FileMeasures(table, info, read, thresholds));
    MetadataMeasures.Held held =
        current
            .filter(read -> read.complete() && old.sawAllHeldFiles())
            .map(read -> MetadataMeasures.held(manifests.values(), read.files().keySet()))
            .orElseGet(() -> MetadataMeasures.heldBySummaries(snapshots, lineage));
    Measures measures = measure(currentManifests, manifests, current, files, held, complete);

    List<String> warnings = missing.warnings();
    if (!complete) {
      warnings.add(
          "Files of the current snapshot are missing, so the measures listed as partial are incomplete.");
    }
    if (old.leftOut() > 0) {
      warnings.add(
          "The history is too long to read whole: the manifests of "
              + Words.count(old.leftOut(), "older snapshot")
              + " were left out.");
    }
    // As fine as commit times, so that no commit seems to lie in the future.
    Instant now = Instant.now().truncatedTo(ChronoUnit.MILLIS);
    List<Finding> findings =
        Rules.findings(
            new Evidence(
                info,
                lineage,
                measures,
                thresholds,
                FileMeasures.smallBelow(info, thresholds),
                DamageSurvey.of(
                    lineage,
                    store.lists().values(),
                    manifests,
                    missing,
                    complete,
                    duplicates,
                    options.fileCheck())));
    boolean damaged =
        !complete || findings.stream().anyMatch(finding -> finding.cause() == Finding.Cause.DAMAGE);
    Optional<Orphans> orphans =
        options
            .locationCheck()
            .flatMap(
                location ->
                    new OrphanSurvey(metadata, manifests, warnings)
                        .find(location, damaged, old.leftOut() == 0, now, call.cancellation()));
    return new Artifact(
        Artifact.FORMAT_VERSION,
        now,
        info,
        withAmplification(old, manifests, measures),
        json(metadata.schemas(), SchemaParser::toJson),
        json(metadata.specs(), PartitionSpecParser::toJson),
        json(metadata.sortOrders(), SortOrderParser::toJson),
        store.lists(),
        manifests,
        current.map(CurrentFiles::files),
        files.map(FileMeasures::partitionTotals).orElse(List.of()),
        findings,
        measures,
        warnings,
        PuffinStatistics.distinctValues(metadata, lineage),
        orphans);
  }

  private Measures measure(
      List<ManifestFile> listed,
      Map<String, ManifestInfo> manifests,
      Optional<CurrentFiles> current,
      Optional<FileMeasures> files,
      MetadataMeasures.Held held,
      boolean complete) {
    Collection<LiveFile> live = current.map(read -> read.files().values()).orElse(List.of());
    Tally tally =
        current.isPresent() || lineage.isEmpty()
            ? Tally.of(live)
            : Tally.of(lineage, listed, info.formatVersion());
    Measures.Totals totals = tally.totals(complete && current.isPresent());
    CommitMeasures history = new CommitMeasures(lineage);
    Measures.Commits commits = history.commits(live);
    return new Measures(
        totals,
        files.map(FileMeasures::sizes),
        files.map(FileMeasures::partitions),
        tally.deletes(history.deleteFilesPerDay()),
        files.map(FileMeasures::amplification),
        MetadataMeasures.manifests(
            listed.stream()
                .map(manifest -> requireNonNull(manifests.get(manifest.path())))
                .toList()),
        history.history(snapshots),
        commits,
        Writers.of(lineage, commits),
        current.flatMap(CurrentFiles::lateData),
        current.map(CurrentFiles::clustering).orElse(List.of()),
        MetadataMeasures.storage(
            table.metadata(), totals, held, current.flatMap(CurrentFiles::droppedColumns)),
        !complete
            ? FROM_MANIFESTS
            : current.isEmpty() && totals.deleteFiles() > 0 ? List.of("deletes") : List.of());
  }

  private List<SnapshotInfo> withAmplification(
      OldSnapshots old, Map<String, ManifestInfo> manifests, Measures measures) {
    Map<String, Spread> spreads = new HashMap<>();
    if (options.manifests() && options.history() == CollectOptions.History.WHOLE) {
      spreads.putAll(
          AmplificationHistory.of(
              table,
              old.listings(),
              Maps.filterValues(manifests, manifest -> manifest.entries().isPresent()).keySet(),
              call.cancellation()));
    }
    info.currentSnapshotId()
        .ifPresent(
            id ->
                measures
                    .amplification()
                    .ifPresent(
                        now -> spreads.put(id, new Spread(now.p50(), now.p95(), now.max()))));
    return snapshots.stream()
        .map(
            snapshot ->
                snapshot.withAmplification(Optional.ofNullable(spreads.get(snapshot.snapshotId()))))
        .toList();
  }

  private static <T> List<JsonNode> json(List<T> items, Function<T, String> parser) {
    return items.stream().map(item -> JsonUtil.parse(parser.apply(item), node -> node)).toList();
  }
}
