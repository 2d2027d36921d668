package io.icebergexplorer.tools.health;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Lists;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.health.model.SnapshotInfo;
import io.icebergexplorer.text.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The history of one branch or tag. */
final class Timeline {
  private final LoadedTable table;
  private final ZoneId zone;
  private final List<SnapshotInfo> snapshots;
  private final TableVersion main;
  private final TableVersion head;

  Timeline(LoadedTable table, Optional<String> ref, ZoneId zone) {
    this.table = table;
    this.zone = zone;
    this.snapshots = table.metadata().snapshots().stream().map(SnapshotInfo::of).toList();
    this.main = TableVersion.of(table, At.CURRENT);
    this.head = ref.map(name -> TableVersion.of(table, new At.Version(name.strip()))).orElse(main);
  }

  TableVersion head() {
    return head;
  }

  /** A time before the first commit stands for the empty table, unless history has expired. */
  TableVersion start(String text) {
    if (At.parse(text, table, zone) instanceof At.Time time && asOf(time.instant()).isEmpty()) {
      Optional<SnapshotInfo> oldest = lineage(head).stream().findFirst();
      if (oldest.flatMap(SnapshotInfo::parentSnapshotId).isEmpty()) {
        return new TableVersion(
            table, Optional.empty(), oldest.map(this::version).orElse(head).schema());
      }
    }
    return end(text);
  }

  /** The snapshot log that resolves a time covers only main. */
  TableVersion end(String text) {
    At at = At.parse(text, table, zone);
    return at instanceof At.Time time && !head.snapshot().equals(main.snapshot())
        ? asOf(time.instant()).map(this::version).orElseGet(() -> TableVersion.of(table, at))
        : TableVersion.of(table, at);
  }

  /** The commits that lead to {@code to} and not to {@code from}, newest first. */
  List<SnapshotInfo> after(Optional<TableVersion> from, TableVersion to) {
    Set<String> known =
        from.stream()
            .flatMap(start -> lineage(start).stream())
            .map(SnapshotInfo::snapshotId)
            .collect(toSet());
    return Lists.reverse(lineage(to)).stream()
        .filter(snapshot -> !known.contains(snapshot.snapshotId()))
        .toList();
  }

  /** Refuses a range that runs backwards. Two versions on different branches are in no order. */
  void checkOrder(TableVersion from, TableVersion to) {
    if (after(Optional.of(from), to).isEmpty() && !after(Optional.of(to), from).isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error("from is later than to. Swap them.");
    }
  }

  /** The table before the last commit up to {@code to} that changed rows. */
  TableVersion beforeLastChange(TableVersion to) {
    Optional<SnapshotInfo> last =
        after(Optional.empty(), to).stream().filter(SnapshotInfo::changesData).findFirst();
    Optional<String> parent =
        last.or(() -> lineage(to).stream().findFirst()).flatMap(SnapshotInfo::parentSnapshotId);
    if (parent.isEmpty()) {
      return new TableVersion(table, Optional.empty(), to.schema());
    }
    return snapshots.stream()
        .filter(snapshot -> snapshot.snapshotId().equals(parent.get()))
        .findFirst()
        .map(this::version)
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "The snapshot of "
                        + table.name()
                        + " before its last change of rows has expired. Give from; table_history lists what remains."));
  }

  /** Sentences, each starting with a space, on what the lineage of {@code to} leaves out. */
  String note(TableVersion to) {
    List<SnapshotInfo> lineage = lineage(to);
    int ownCommits = after(Optional.of(main), to).size();
    int elsewhere = snapshots.size() - lineage(main).size();
    return (ownCommits > 0
            ? " Commits that are not on main: the newest " + Words.number(ownCommits) + "."
            : "")
        + (ownCommits == 0 && elsewhere > 0
            ? " The table also keeps "
                + Words.count(elsewhere, "snapshot")
                + " outside main: on other refs, staged, or rolled back."
            : "")
        + (lineage.stream().findFirst().flatMap(SnapshotInfo::parentSnapshotId).isPresent()
            ? " Earlier commits have expired."
            : "");
  }

  private Optional<SnapshotInfo> asOf(Instant time) {
    return Lists.reverse(lineage(head)).stream()
        .filter(snapshot -> !snapshot.committedAt().isAfter(time))
        .findFirst();
  }

  private TableVersion version(SnapshotInfo snapshot) {
    return TableVersion.of(table, new At.Version(snapshot.snapshotId()));
  }

  private List<SnapshotInfo> lineage(TableVersion version) {
    return SnapshotInfo.lineage(
        snapshots, version.snapshot().map(snapshot -> String.valueOf(snapshot.snapshotId())));
  }
}
