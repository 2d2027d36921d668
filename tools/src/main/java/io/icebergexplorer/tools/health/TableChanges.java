package io.icebergexplorer.tools.health;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Multiset;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.explore.SchemaChanges;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.WaysForward;
import io.icebergexplorer.query.changes.RowChanges;
import io.icebergexplorer.query.changes.RowComparison;
import io.icebergexplorer.query.changes.RowKey;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.query.Pager;
import io.icebergexplorer.tools.query.QueryResult;
import io.icebergexplorer.tools.query.QueryTools;
import io.icebergexplorer.tools.query.ResultPage;
import io.icebergexplorer.tools.semantic.SemanticModels;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;

final class TableChanges implements Tool<TableChanges.Input, TableChanges.Output> {
  private static final int MOST_NAMED_COLUMNS = 10;

  /** With more columns than this, a result may have to leave the last ones out. */
  private static final int WIDE = 50;

  record Input(
      @Description(TableArguments.TABLE) String table,
      @Description(
              "A snapshot id, branch, tag or ISO time. Default: just before the last commit that changed rows.")
          Optional<String> from,
      @Description("Likewise. Default: now.") Optional<String> to,
      @Description(
              "The columns that identify a row, to pair updates. Default: the table's identifier fields, row lineage, or the semantic model's primary key.")
          Optional<List<String>> key,
      @Description("Compare only these and the key, which is cheaper.")
          Optional<List<String>> columns,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Output(
      String summary,
      long inserted,
      long deleted,
      long updated,
      @Masking(Masking.Level.OWN_SECRETS) List<ResultTable.Column> columns,
      @Description("Each starts with insert, delete, update_before or update_after.")
          @Masking(Masking.Level.NOTHING)
          List<List<JsonNode>> rows,
      @Description("True if more rows changed than these.") boolean truncated,
      Optional<String> nextCursor,
      Price price,
      Cost read)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "table_changes",
        "Counts and lists the rows inserted, deleted and updated between two versions of a table. A compaction is no change. Reads only the files that differ, priced and gated as run_query is.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Pager pager = new Pager(visit, Optional.empty(), result -> shown(RowChanges.of(result)));
    String request =
        Json.write(List.of(input.table(), input.from(), input.to(), input.key(), input.columns()));
    if (input.cursor().isPresent()) {
      Pager.Paged later = pager.next(input.cursor().get(), Optional.of(request));
      return output(later.page().extent() + " of the changes, kept from the comparison.", later);
    }
    RowComparison comparison = comparison(input, visit);
    Answer answer = run(comparison.spec(), input.maxBytes(), visit);
    Pager.Paged first = pager.first(answer, request);
    RowChanges changes = RowChanges.of(answer.outcome().table());
    return output(
        counts(comparison, changes)
            + QueryResult.origin(answer)
            + pairing(comparison, changes)
            + changedColumns(changes)
            + scope(comparison)
            + (first.page().table().truncated() ? " " + first.page().extent() + " are shown." : ""),
        first);
  }

  private static RowComparison comparison(Input input, Visit visit) {
    Timeline timeline =
        new Timeline(
            visit.lakehouse().table(input.table()), Optional.empty(), visit.config().timeZone());
    TableVersion to = input.to().map(timeline::end).orElse(timeline.head());
    TableVersion from =
        input.from().map(timeline::start).orElseGet(() -> timeline.beforeLastChange(to));
    if (input.to().isPresent()) {
      timeline.checkOrder(from, to);
    }
    List<String> columns = input.columns().orElse(List.of());
    RowComparison comparison = RowComparison.of(from, to, input.key().orElse(List.of()), columns);
    return comparison.key().kind() == RowKey.Kind.NONE
        ? RowComparison.of(from, to, modelKey(comparison, visit), columns)
        : comparison;
  }

  /**
   * The semantic model's primary key, unless a part of it is computed or is newer than these
   * versions.
   */
  private static List<String> modelKey(RowComparison comparison, Visit visit) {
    List<String> key =
        new SemanticModels(visit).meaning(comparison.to().table().name()).primaryKey();
    return key.stream()
            .allMatch(
                part ->
                    Sql.parsePath(part)
                        .flatMap(path -> SchemaColumn.find(comparison.schema(), path))
                        .isPresent())
        ? key
        : List.of();
  }

  /** The gate's advice is for a caller who wrote the SQL, and is put in this tool's terms. */
  private static Answer run(QuerySpec spec, Optional<Long> maxBytes, Visit visit) {
    try {
      return visit
          .queries()
          .runInto(spec, maxBytes, ResultSink.under(RowCap.forPages(RowCap.KEPT_ROWS)));
    } catch (ExplorerException e) {
      if (!(e.getCause() instanceof WaysForward.Stop stop)) {
        throw e;
      }
      String cheaper =
          " To make it cheaper, name fewer columns, or two versions that are closer together.";
      if (e.code() != ErrorCode.CONFIRMATION_UNAVAILABLE) {
        throw e.code().error(stop.reason() + cheaper);
      }
      String ways =
          String.valueOf(e.getMessage())
              .replace(stop.cheaper(), "")
              .replace("`iceberg-explorer query`", "`iceberg-explorer call table_changes`");
      throw e.code()
          .error(
              ways
                  + cheaper
                  + (visit.config().confirmation() == Config.Confirmation.CLIENT_PROMPT
                      ? " After confirm_query, call table_changes again: its data is then cached. The sql:\n"
                          + spec.sql()
                      : ""));
    }
  }

  /** In a wide table, the columns that were updated go before most of the others. */
  private static ResultTable shown(RowChanges changes) {
    int width = changes.rows().columns().size();
    return width <= WIDE
        ? changes.rows()
        : changes
            .rows()
            .select(
                Stream.of(
                        List.of(0, 1),
                        changes.changedColumns().elementSet(),
                        IntStream.range(0, width).boxed().toList())
                    .<Integer>flatMap(Collection::stream)
                    .distinct()
                    .toList());
  }

  private static Output output(String summary, Pager.Paged paged) {
    ResultPage page = paged.page();
    ResultTable table = page.table();
    RowChanges changes = RowChanges.of(paged.answer().outcome().table());
    String more =
        page.nextCursor().isPresent()
            ? " For more, pass next_cursor as cursor, which is free."
            : table.truncated()
                ? " No more were kept; compare two versions that are closer together."
                : "";
    return new Output(
        summary + more + page.omissions(),
        changes.inserted(),
        changes.deleted(),
        changes.updated(),
        table.columns(),
        table.rows(),
        table.truncated(),
        page.nextCursor(),
        paged.answer().price(),
        paged.answer().read());
  }

  private static String counts(RowComparison comparison, RowChanges changes) {
    return "From %s to %s of %s: %s inserted, %s deleted and %s updated"
        .formatted(
            name(comparison.from()),
            name(comparison.to()),
            comparison.to().table().name(),
            Words.count(changes.inserted(), "row"),
            Words.number(changes.deleted()),
            Words.number(changes.updated()));
  }

  private static String name(TableVersion version) {
    return version
        .snapshot()
        .map(
            snapshot ->
                "snapshot "
                    + snapshot.snapshotId()
                    + " ("
                    + Instant.ofEpochMilli(snapshot.timestampMillis())
                        .truncatedTo(ChronoUnit.SECONDS)
                    + ")")
        .orElse("the empty table");
  }

  private static String pairing(RowComparison comparison, RowChanges changes) {
    if (changes.updated() == 0 && (changes.inserted() == 0 || changes.deleted() == 0)) {
      return "";
    }
    return switch (comparison.key().kind()) {
      case NONE ->
          " The table has no key, so an update counts as a delete and an insert; pass key to pair them.";
      case ROW_LINEAGE ->
          " Updates are paired by row lineage."
              + (changes.inserted() > 0 && changes.deleted() > 0
                  ? " If the writer does not keep it, pass key."
                  : "");
      case KEY, IDENTIFIER_FIELDS ->
          " Updates are paired by "
              + Words.list(
                  comparison.key().fields().stream()
                      .map(field -> comparison.schema().findColumnName(field.fieldId()))
                      .toList(),
                  MOST_NAMED_COLUMNS)
              + (changes.unpaired() == 0
                  ? "."
                  : ", which is not unique: %s of the deleted and inserted rows share a key and could not be paired."
                      .formatted(Words.number(changes.unpaired())));
    };
  }

  private static String changedColumns(RowChanges changes) {
    Multiset<Integer> changed = changes.changedColumns();
    return changed.isEmpty()
        ? ""
        : (changes.updatesInRows() == changes.updated()
                ? " They changed "
                : " The first " + Words.number(changes.updatesInRows()) + " changed ")
            + Words.list(
                changed.elementSet().stream()
                    .sorted(Comparator.comparingInt(column -> -changed.count(column)))
                    .map(
                        column ->
                            Words.shorten(changes.rows().columns().get(column).name(), 60)
                                + " ("
                                + Words.count(changed.count(column), "row")
                                + ")")
                    .toList(),
                MOST_NAMED_COLUMNS)
            + ".";
  }

  private static String scope(RowComparison comparison) {
    List<String> schemaChanges =
        SchemaChanges.between(comparison.from().schema(), comparison.to().schema());
    int all = comparison.schema().columns().size();
    return (comparison.columns().size() == all
            ? ""
            : " Only %s of %s columns were compared.".formatted(comparison.columns().size(), all))
        + (schemaChanges.isEmpty()
            ? ""
            : " Changes of the schema do not count as changes of rows: "
                + Words.shorten(Words.list(schemaChanges, 5), 400)
                + ".");
  }
}
