package io.icebergexplorer.tools.health;

import com.google.common.collect.Lists;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.model.SnapshotInfo;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.List;
import java.util.Optional;

final class TableHistory implements Tool<TableHistory.Input, TableHistory.Output> {
  private static final int ROOM_FOR_SNAPSHOTS = 12_000;

  record Input(
      @Description(TableArguments.TABLE) String table,
      @Description("A branch or tag. Default: main.") Optional<String> ref,
      @Description(
              "A snapshot id, branch, tag or ISO time. Lists what came after it, and gives the difference.")
          Optional<String> from,
      @Description("Likewise, the end. Default: the head of ref.") Optional<String> to,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Output(
      String summary,
      @Description("Newest first.") List<Commit> snapshots,
      @Description("Those between from and to, newest first.") List<SchemaVersion> schemaChanges,
      Optional<Difference> difference,
      @Description(
              "For the user to run: goes back to from, or else to before the newest listed commit that changed rows.")
          Optional<Rollback> rollback,
      Optional<String> nextCursor)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "table_history",
        "Lists the commits of a table or branch: when, by what writer, and whether rows changed or files were only compacted. Also its schema changes, and the statement that rolls back a bad commit (choose it with to). With from, says which files changed; table_changes gives the rows. Reads no data.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    LoadedTable table = visit.lakehouse().table(input.table());
    Timeline timeline = new Timeline(table, input.ref(), visit.config().timeZone());
    TableVersion to = input.to().map(timeline::end).orElse(timeline.head());
    Optional<TableVersion> from = input.from().map(timeline::start);
    List<SnapshotInfo> commits = timeline.after(from, to);
    if (input.to().isPresent()) {
      from.ifPresent(start -> timeline.checkOrder(start, to));
    }
    SchemaHistory schemas = SchemaHistory.of(table.metadata(), from, to, input.to().isPresent());
    Page<Commit> page =
        Page.of(
            Lists.transform(commits, Commit.maker(table.metadata())::apply),
            input.cursor(),
            ROOM_FOR_SNAPSHOTS);
    boolean firstPage = page.start() == 0;
    Optional<Difference> difference =
        from.filter(any -> firstPage)
            .map(start -> Difference.between(start, to, visit.call().cancellation()));
    String summary =
        summary(table, input, commits)
            + (from.isEmpty() ? timeline.note(to) : "")
            + difference.map(Difference::inWords).orElse("")
            + (firstPage ? schemas.note() : "")
            + (commits.stream()
                    .anyMatch(commit -> commit.number("total-delete-files").orElse(0L) > 0)
                ? " total_rows still counts the rows that delete files remove; count(*) does not."
                : "")
            + page.note();
    return new Output(
        summary,
        page.items(),
        firstPage ? schemas.versions() : List.of(),
        difference,
        firstToUndo(commits, from.isPresent())
            .filter(any -> firstPage)
            .flatMap(commit -> Rollback.toBefore(commit, table)),
        page.nextCursor());
  }

  private static Optional<SnapshotInfo> firstToUndo(List<SnapshotInfo> newestFirst, boolean all) {
    return all
        ? Lists.reverse(newestFirst).stream().findFirst()
        : newestFirst.stream().filter(SnapshotInfo::changesData).findFirst();
  }

  private static String summary(LoadedTable table, Input input, List<SnapshotInfo> commits) {
    List<SnapshotInfo> changes = commits.stream().filter(SnapshotInfo::changesData).toList();
    return table.name()
        + " (format version "
        + table.metadata().formatVersion()
        + ") has "
        + Words.count(commits.size(), "snapshot")
        + input.ref().map(ref -> " on " + ref).orElse("")
        + input.from().map(from -> " after " + from).orElse("")
        + input.to().map(to -> " up to " + to).orElse("")
        + (commits.isEmpty()
            ? "."
            : changes.isEmpty()
                ? "; none of these commits changed rows."
                : "; %s of these commits changed rows, the last at %s."
                    .formatted(Words.number(changes.size()), changes.get(0).committedAt()));
  }
}
