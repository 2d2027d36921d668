package io.icebergexplorer.tools.stats;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.WaysForward;
import io.icebergexplorer.query.dialect.DialectHints;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Spelling;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.health.RowFilters;
import io.icebergexplorer.tools.query.QueryResult;
import io.icebergexplorer.tools.query.QueryTools;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** The tool {@code column_stats}. */
public final class ColumnStats implements Tool<ColumnStats.Input, ColumnStats.Output> {
  private static final int MOST_COLUMNS = 20;
  private static final int MOST_VALUES = 100;

  record Input(
      @Description("namespace.table, or a view.") String table,
      @Description("Up to 20. Default: the first 20, or with matching the text columns.")
          Optional<List<String>> columns,
      @Description("A SQL condition, as after WHERE.") Optional<String> filter,
      @Description("List the values that hold this text or are spelled like it.")
          Optional<String> matching,
      @Description("A snapshot id, branch, tag or ISO time. Default: now.") Optional<String> at,
      @Description("Estimate from a sample if the exact answer costs too much.")
          Optional<Boolean> approximate,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes) {}

  record Sampled(double confidence, @Description("Of the smallest sample.") double sampledShare) {}

  record Output(
      String summary,
      @Description("Those that pass the filter.") long rows,
      @Masking(Masking.Level.OWN_SECRETS) List<ColumnProfile> columns,
      @Description("Present only if the figures are estimates.") Optional<Sampled> approximate,
      Price price,
      Cost read,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Warning> warnings)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "column_stats",
        "Gives columns' nulls, distinct counts, most frequent values and quantiles. With matching, finds how a value is really spelled. Priced like a query, so name few columns.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Relation relation = visit.lakehouse().load(Lakehouse.parse(input.table()));
    Optional<At> at =
        input
            .at()
            .map(
                text ->
                    At.parse(
                        text, visit.lakehouse().table(input.table()), visit.config().timeZone()));
    Optional<Spelling> matching =
        input.matching().filter(text -> !text.isBlank()).map(Spelling::new);
    List<StatsColumn> all =
        StatsColumn.choose(
            at.map(then -> TableVersion.of((LoadedTable) relation, then).schema())
                .orElseGet(() -> TableOutline.of(relation).schema()),
            input.columns().orElse(List.of()),
            matching.isPresent());
    if (all.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          relation.name()
              + " has no "
              + (matching.isPresent()
                  ? "text column. Name the columns to search."
                  : "column to describe. load_table shows its totals."));
    }
    List<StatsColumn> columns = all.subList(0, Math.min(all.size(), MOST_COLUMNS));
    StatsRequest request =
        new StatsRequest(
            "FROM "
                + relation.name()
                + at.map(ColumnStats::clause).orElse("")
                + input.filter().filter(text -> !text.isBlank()).map(ColumnStats::where).orElse(""),
            matching,
            Math.min(matching.isPresent() ? 15 : 50, MOST_VALUES / columns.size()),
            input.maxBytes());
    Stats stats =
        withWaysForward(() -> gather(columns, request, input.approximate().orElse(false), visit));
    List<ColumnProfile> shown =
        matching
            .map(spelling -> withoutGuesses(stats.columns(), spelling))
            .orElse(stats.columns())
            .stream()
            .sorted(
                Comparator.comparingInt(
                    column ->
                        columns.stream().map(StatsColumn::name).toList().indexOf(column.name())))
            .filter(
                column ->
                    matching.isEmpty() || columns.size() == 1 || !column.topValues().isEmpty())
            .toList();
    Answer answer = stats.answers().get(0);
    String summary =
        Words.count(columns.size(), "column")
            + " of "
            + relation.name()
            + " over "
            + Words.count(stats.rows(), "row")
            + (input.filter().isPresent() ? " that pass the filter" : "")
            + (stats.read().equals(Cost.ZERO)
                ? QueryResult.origin(answer)
                : "; fetched " + stats.read().inWords() + ".")
            + stats
                .sample()
                .map(
                    sample ->
                        " "
                            + sample.inWords()
                            + " A sample tells no distinct count, min or max; column_bounds has the last two.")
                .orElse("")
            + matching.map(spelling -> nearest(spelling, shown)).orElse("")
            + (all.size() == columns.size()
                ? ""
                : " Left out: "
                    + Words.list(
                        all.stream().skip(columns.size()).map(StatsColumn::name).toList(), 10)
                    + "; name them in columns.");
    return new Output(
        summary,
        stats.rows(),
        shown,
        stats.sample().map(sample -> new Sampled(sample.confidence(), sample.sampledShare())),
        stats.price(visit.config().rates()),
        stats.read(),
        QueryResult.of(answer).warnings());
  }

  /**
   * Columns that manifests answer are counted apart, for nothing, after the gate has passed the
   * others.
   */
  private static Stats gather(
      List<StatsColumn> columns, StatsRequest request, boolean approximate, Visit visit) {
    Queries queries = visit.queries();
    List<StatsColumn> paid =
        columns.stream()
            .filter(column -> columns.size() == 1 || !isFree(request.countByValue(column), queries))
            .toList();
    List<Stats> parts = new ArrayList<>();
    if (!paid.isEmpty()) {
      ExactStats exact = new ExactStats(paid, request, queries);
      parts.add(
          approximate && !exact.isAffordable()
              ? new EstimatedStats(request, queries, visit.config().limits()).of(paid)
              : exact.run());
    }
    columns.stream()
        .filter(column -> !paid.contains(column))
        .forEach(column -> parts.add(new ExactStats(List.of(column), request, queries).run()));
    return parts.stream().reduce(Stats::plus).orElseThrow();
  }

  /** A fault in the filter is left for the run to report, which adds hints to it. */
  private static boolean isFree(String sql, Queries queries) {
    try {
      return queries.needsNoData(sql);
    } catch (ExplorerException e) {
      if (e.code() != ErrorCode.INVALID_SQL) {
        throw e;
      }
      return false;
    }
  }

  /** Once a column holds the text, those that only have something like it are noise. */
  private static List<ColumnProfile> withoutGuesses(
      List<ColumnProfile> columns, Spelling spelling) {
    Predicate<String> mayHold = value -> spelling.isIn(value) || value.endsWith("…");
    List<ColumnProfile> holders =
        columns.stream()
            .filter(
                column ->
                    column.topValues().stream().map(top -> top.value().asText()).anyMatch(mayHold))
            .toList();
    return holders.stream()
            .flatMap(column -> column.topValues().stream())
            .anyMatch(top -> spelling.isIn(top.value().asText()))
        ? holders
        : columns;
  }

  private static String nearest(Spelling spelling, List<ColumnProfile> columns) {
    List<String> holders =
        columns.stream()
            .filter(column -> !column.topValues().isEmpty())
            .map(ColumnProfile::name)
            .toList();
    return holders.isEmpty()
        ? " No value is like '"
            + spelling.text()
            + "'. Try a part of it, or leave matching out to see the most frequent values."
        : " Values like '"
            + spelling.text()
            + "' are in "
            + Words.list(holders, 10)
            + ", the nearest first.";
  }

  private static String clause(At at) {
    return at instanceof At.Version version
        ? " AT (VERSION => " + Sql.string(version.name()) + ")"
        : " AT (TIMESTAMP => " + Sql.string(((At.Time) at).instant().toString()) + ")";
  }

  private static String where(String filter) {
    int depth = 0;
    for (SqlToken token : SqlToken.split(filter, SqlToken.Dialect.DUCKDB)) {
      depth += token.depthChange();
      if (depth < 0 || (depth == 0 && token.is("WHERE", "GROUP", "ORDER", "LIMIT", ";"))) {
        throw ErrorCode.INVALID_SQL.error(
            "A filter is one condition on the table's own columns, such as day >= '2025-01-01'. Leave out WHERE and other clauses.");
      }
    }
    // The line break ends any comment.
    return " WHERE (" + RowFilters.asSql(filter) + (filter.contains("--") ? "\n)" : ")");
  }

  /** Cheaper or corrected SQL is of no use to a caller who wrote none. */
  private static Stats withWaysForward(Supplier<Stats> work) {
    try {
      return work.get();
    } catch (ExplorerException e) {
      if (e.getMessage().contains(DialectHints.CORRECTED)) {
        throw e.code()
            .error(
                e.getMessage().substring(0, e.getMessage().indexOf(DialectHints.CORRECTED))
                    + " Correct the filter.",
                e);
      }
      if (!(e.getCause() instanceof WaysForward.Stop stop)) {
        throw e;
      }
      throw e.code()
          .error(
              e.getMessage().replace(stop.cheaper(), "")
                  + " To make it cheaper, name fewer columns, filter on a partition column, or pass approximate.",
              e);
    }
  }
}
