package io.icebergexplorer.tools.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.History;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.LoadedView;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.NamespaceTree;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiFunction;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;

final class ListTables implements Tool<ListTables.Input, ListTables.Output> {
  private static final int MOST_LISTED = 100;
  private static final int MOST_HITS = 10;

  private static final int MOST_COLUMNS = 10;
  private static final int BRIEF_COMMENT = 120;

  record Input(
      @Description(
              "Words to find in names, comments, columns, synonyms and metrics. The best tables come first.")
          Optional<String> search,
      @Description("Look in this namespace and those below it. Default: everywhere.")
          Optional<String> namespace,
      @Description("Part of the table's name; * is a wildcard.") Optional<String> name,
      @Description("Part of a column's name; * is a wildcard.") Optional<String> column,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Entry(
      String name,
      Optional<Kind> kind,
      Optional<String> comment,
      Optional<Long> rows,
      @Description("False if rows still counts deleted rows.") Optional<Boolean> rowsExact,
      Optional<Long> bytes,
      @Description("Compactions do not count.") Optional<Instant> lastDataChange,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> matchingColumns,
      @Description("Why the table could not be loaded.") Optional<String> error,
      @JsonUnwrapped Optional<SearchResults.Details> found) {
    Entry with(List<String> columns, SearchResults.Details details, boolean brief) {
      return new Entry(
          name,
          kind,
          brief ? comment.map(text -> Words.shorten(text, BRIEF_COMMENT)) : comment,
          rows,
          rowsExact,
          bytes,
          lastDataChange,
          columns,
          error,
          Optional.of(details));
    }

    static Entry bare(
        TableName name,
        Optional<Kind> kind,
        Optional<String> comment,
        List<String> columns,
        Optional<String> error) {
      return new Entry(
          name.toString(),
          kind,
          comment,
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          columns,
          error,
          Optional.empty());
    }
  }

  record Output(String summary, List<Entry> tables, Optional<String> nextCursor)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "list_tables",
        "Lists tables and views with their rows, size and last change, or finds them by search, table name or column name. Start here. Reads no data.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Lakehouse lakehouse = visit.lakehouse();
    List<NamespaceName> tops =
        input
            .namespace()
            .map(name -> List.of(lakehouse.namespace(Lakehouse.parse(name))))
            .orElseGet(lakehouse::roots);
    NamespaceTree tree = NamespaceTree.below(tops, lakehouse);
    List<TableName> all = tree.tables(lakehouse);
    List<TableName> named =
        input
            .name()
            .map(NamePattern::new)
            .map(pattern -> all.stream().filter(pattern::matches).toList())
            .orElse(all);
    Optional<NamePattern> column = input.column().map(NamePattern::new);
    Optional<String> search = input.search().filter(words -> !words.isBlank());
    if (search.isPresent()) {
      SearchResults results =
          SearchResults.of(
              search.get(),
              named,
              schema -> column.isEmpty() || !matching(schema, column).isEmpty(),
              visit);
      Page<Entry> hits =
          Page.describing(
              results.hits(),
              input.cursor(),
              MOST_HITS,
              batch ->
                  Parallel.map(
                      visit.call().cancellation(), batch, hit -> describe(hit, results, visit)));
      return new Output(
          summary(search.get(), named.size(), results) + hits.note() + tree.note("namespace"),
          hits.items(),
          hits.nextCursor());
    }
    Page<Entry> page =
        Page.describing(
            named,
            input.cursor(),
            column.isPresent() ? TableOutline.MOST_PER_CALL : MOST_LISTED,
            batch ->
                Parallel.map(
                    visit.call().cancellation(),
                    batch,
                    name -> describe(name, column, visit, (entry, schema) -> entry)));
    return new Output(
        summary(input, tops, all, page) + page.note() + tree.note("namespace"),
        page.items(),
        page.nextCursor());
  }

  private static String summary(
      Input input, List<NamespaceName> tops, List<TableName> all, Page<Entry> page) {
    long failed = page.items().stream().filter(entry -> entry.error().isPresent()).count();
    return Words.count(page.total(), "table")
        + input.name().map(name -> " named like '" + Shown.text(name) + "'").orElse("")
        + " in "
        + Words.list(tops.stream().map(NamespaceName::toString).toList(), 10)
        + input
            .column()
            .map(
                column ->
                    ", "
                        + Words.number(page.items().size() - failed)
                        + (page.note().isEmpty() ? "" : " on this page")
                        + " with a column like '"
                        + Shown.text(column)
                        + "'")
            .orElse("")
        + "."
        + (failed == 0 ? "" : " " + Words.number(failed) + " could not be loaded.")
        + input
            .name()
            .filter(name -> page.total() == 0)
            .flatMap(name -> Nearest.to(name, all, TableName::name))
            .map(near -> " Did you mean " + near + "?")
            .orElse("");
  }

  private static String summary(String words, int searched, SearchResults results) {
    List<TableSearch.Hit> hits = results.hits();
    return "Of "
        + Words.count(searched, "table")
        + ", "
        + (hits.isEmpty() ? "none" : Words.number(hits.size()))
        + (hits.size() > 1 ? " match '" : " matches '")
        + Shown.text(words)
        + "'"
        + (hits.isEmpty()
            ? ". Try other words for it, or leave search out to list them. Values in rows are not searched."
            : (hits.size() == 1 ? ": " : ", best ")
                + hits.get(0).name()
                + "."
                + (results.meanings().containsKey(hits.get(0).name())
                    ? " load_table gives its business definitions."
                    : ""))
        + results.note();
  }

  private static Optional<Entry> describe(TableSearch.Hit hit, SearchResults results, Visit visit) {

    return describe(
        hit.name(),
        Optional.empty(),
        visit,
        (entry, schema) ->
            entry.with(
                SearchResults.matchingColumns(hit),
                results.details(hit, schema.filter(any -> results.isContender(hit))),
                !results.isContender(hit)));
  }

  /** {@code finish} also gets the schema, if the table could be loaded. */
  private static Optional<Entry> describe(
      TableName name,
      Optional<NamePattern> column,
      Visit visit,
      BiFunction<Entry, Optional<Schema>, Entry> finish) {
    try {
      Relation relation = visit.lakehouse().glance(name, History.CURRENT);
      if (column.isPresent() && entry(relation, column).matchingColumns().isEmpty()) {
        return Optional.empty();
      }
      for (History more : List.of(History.RECENT, History.WHOLE)) {
        if (relation instanceof LoadedTable table && mayHaveEarlierChange(table)) {
          relation = visit.lakehouse().glance(name, more);
        }
      }
      return Optional.of(
          finish.apply(entry(relation, column), Optional.of(TableOutline.of(relation).schema())));
    } catch (ExplorerException e) {
      visit.call().cancellation().check();
      return Optional.of(
          finish.apply(
              Entry.bare(
                  name,
                  Optional.empty(),
                  Optional.empty(),
                  List.of(),
                  Optional.of(Shown.text(e.text()))),
              Optional.empty()));
    }
  }

  /** Whether the last change of data may be in a snapshot that was not loaded. */
  private static boolean mayHaveEarlierChange(LoadedTable table) {
    Snapshot current = table.metadata().currentSnapshot();
    return current != null
        && current.parentId() != null
        && Freshness.of(TableVersion.of(table, At.CURRENT)).lastDataChange().isEmpty();
  }

  private static Entry entry(Relation relation, Optional<NamePattern> column) {
    if (relation instanceof LoadedView view) {
      return Entry.bare(
          view.name(),
          Optional.of(Kind.VIEW),
          Shown.comment(view.metadata().properties()),
          matching(view.metadata().schema(), column),
          Optional.empty());
    }
    TableVersion version = TableVersion.of((LoadedTable) relation, At.CURRENT);
    Totals totals = Totals.fromSummary(version);
    return new Entry(
        relation.name().toString(),
        Optional.of(Kind.TABLE),
        Shown.comment(version.table().metadata().properties()),
        totals.rows(),
        totals.rows().map(rows -> totals.rowsExact()),
        totals.bytes(),
        Freshness.of(version).lastDataChange(),
        matching(version.schema(), column),
        Optional.empty(),
        Optional.empty());
  }

  private static List<String> matching(Schema schema, Optional<NamePattern> column) {
    return column.stream()
        .flatMap(
            pattern ->
                new TreeMap<>(schema.idToName())
                    .entrySet().stream()
                        .filter(
                            field ->
                                pattern.matches(schema.findField(field.getKey()).name())
                                    || (pattern.text().contains(".")
                                        && pattern.matches(field.getValue()))))
        .map(Map.Entry::getValue)
        .limit(MOST_COLUMNS)
        .toList();
  }
}
