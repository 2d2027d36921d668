package io.icebergexplorer.tools.catalog;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.LoadedView;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.semantic.Meaning;
import io.icebergexplorer.tools.semantic.SemanticModels;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

final class LoadTable implements Tool<LoadTable.Input, LoadTable.Output> {
  private static final int ROOM_FOR_COLUMNS = 13_000;
  private static final int ROOM_FOR_DEFINITIONS = 6000;
  private static final Map<String, String> ROW_MARKERS =
      Map.of(
          "_fivetran_deleted",
              " Rows with _fivetran_deleted are deleted at the source: filter them out.",
          "_fivetran_active",
              " Rows without _fivetran_active are history: filter them out for the current state.");

  record Input(
      @Description("namespace.table, or a view.") String table,
      @Description("A snapshot id, branch, tag or ISO time. Default: now.") Optional<String> at,
      @Description("Only these columns: names, or parts of names with * as a wildcard.")
          Optional<List<String>> columns,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Definition(String dialect, String sql) {}

  record Output(
      String summary,
      String name,
      Kind kind,
      List<ColumnDescription> columns,
      @Description("From the semantic model.") Optional<ShownMeaning> meaning,
      @JsonUnwrapped Optional<TableFacts> facts,
      @Description("A view's SQL.") Optional<List<Definition>> definitions,
      String location,
      Map<String, String> properties,
      Optional<String> nextCursor)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "load_table",
        "Describes a table or view: columns with types and comments, partitioning, sort order, row count, size, freshness, branches and tags with their retention, properties, and any business meaning: keys, joins and metrics. Call it before writing SQL. Reads no data.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Relation relation = visit.lakehouse().load(Lakehouse.parse(input.table()));
    SemanticModels models = new SemanticModels(visit);
    if (relation instanceof LoadedView view) {
      return view(view, input, models);
    }
    LoadedTable table = (LoadedTable) relation;
    return table(
        TableVersion.of(
            table,
            input
                .at()
                .map(at -> At.parse(at, table, visit.config().timeZone()))
                .orElse(At.CURRENT)),
        input,
        models,
        visit);
  }

  private static Output table(
      TableVersion version, Input input, SemanticModels models, Visit visit) {
    Totals totals;
    String caveat = "";
    try {
      version.table().checkUnrestricted();
      totals = Totals.fromManifestList(version, visit.call().cancellation());
    } catch (ExplorerException e) {
      // The schema is worth having even when storage is out of reach.
      visit.call().cancellation().check();
      totals = Totals.fromSummary(version);
      caveat =
          (version.table().isRestricted()
                  ? " Queries will fail: "
                  : " The totals are the writer's own, and queries will fail: ")
              + e.text();
    }
    TableMetadata metadata = version.table().metadata();
    TableFacts facts = TableFacts.of(version, totals);
    Described described = Described.of(version.table().name(), version.schema(), input, models);
    String summary =
        version.table().name()
            + input.at().map(at -> " at " + at).orElse("")
            + " has "
            + Words.count(version.schema().columns().size(), "column")
            + " and "
            + totals.inWords()
            + "."
            + (facts.partitioning().isEmpty()
                ? " It is not partitioned."
                : " It is partitioned by " + String.join(", ", facts.partitioning()) + ".")
            + facts.freshness().inWords()
            + version.schema().columns().stream()
                .map(column -> ROW_MARKERS.getOrDefault(column.name().toLowerCase(Locale.ROOT), ""))
                .collect(joining())
            + (metadata.refs().size() > TableFacts.MOST_REFS
                ? " refs holds the newest %s of %s; query the table's $refs for all."
                    .formatted(TableFacts.MOST_REFS, metadata.refs().size())
                : "")
            + described.note()
            + caveat;
    return new Output(
        summary,
        version.table().name().toString(),
        Kind.TABLE,
        described.columns().items(),
        described.meaning(),
        Optional.of(facts),
        Optional.empty(),
        metadata.location(),
        Shown.properties(metadata.properties()),
        described.columns().nextCursor());
  }

  private static Output view(LoadedView view, Input input, SemanticModels models) {
    if (input.at().isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          view.name() + " is a view, which has no snapshots. Leave out at.");
    }
    int room = ROOM_FOR_DEFINITIONS / Math.max(1, view.definitions().size());
    List<Definition> definitions =
        view.definitions().stream()
            .map(each -> new Definition(each.dialect(), Words.shorten(each.sql(), room)))
            .toList();
    Described described = Described.of(view.name(), view.metadata().schema(), input, models);
    String summary =
        view.name()
            + " is a view with "
            + Words.count(view.metadata().schema().columns().size(), "column")
            + ", defined in SQL for "
            + definitions.stream().map(Definition::dialect).collect(joining(" and "))
            + "."
            + (view.definitions().stream().anyMatch(each -> each.sql().length() > room)
                ? " Its SQL is cut short here."
                : "")
            + described.note();
    return new Output(
        summary,
        view.name().toString(),
        Kind.VIEW,
        described.columns().items(),
        described.meaning(),
        Optional.empty(),
        Optional.of(definitions),
        view.metadata().location(),
        Shown.properties(view.metadata().properties()),
        described.columns().nextCursor());
  }

  /** A page of columns and the table's meaning, which share their room, and what to say of them. */
  private record Described(
      Page<ColumnDescription> columns, Optional<ShownMeaning> meaning, String note) {
    static Described of(TableName name, Schema schema, Input input, SemanticModels models) {
      Meaning meaning = models.meaning(name);
      Optional<ShownMeaning> shown =
          ShownMeaning.of(meaning).filter(any -> input.cursor().isEmpty());
      List<String> wanted = input.columns().orElse(List.of());
      Page<ColumnDescription> columns =
          Page.of(
              ColumnDescription.of(schema, wanted, meaning),
              input.cursor(),
              ROOM_FOR_COLUMNS - shown.map(some -> Json.write(some).length() / 2).orElse(0));
      return new Described(
          columns,
          shown,
          (wanted.isEmpty()
                  ? ""
                  : " Only the "
                      + Words.count(columns.total(), "column")
                      + " asked for "
                      + (columns.total() == 1 ? "is" : "are")
                      + " listed.")
              + (columns.note().isEmpty()
                  ? ""
                  : " Its columns and fields come in pages; columns picks some by name."
                      + columns.note())
              + shown.map(some -> some.note(meaning)).orElse("")
              + models.note());
    }
  }
}
