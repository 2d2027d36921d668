package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import java.util.EnumSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The result of every tool that returns a query's rows. */
public record QueryResult(
    String summary,
    @Masking(Masking.Level.OWN_SECRETS) List<ResultTable.Column> columns,
    @Description("Decimals, and integers beyond 2^53, are strings. Blobs are hex.")
        @Masking(Masking.Level.NOTHING)
        List<List<JsonNode>> rows,
    @Description("True if the query has more rows than these.") boolean truncated,
    @Description("The rows of all pages, where that is known.") Optional<Integer> totalRows,
    Optional<String> nextCursor,
    @Description("Present only if the rows are an estimate.") Optional<Approximate> approximate,
    Outcome.Tier tier,
    @Description("Set for a remote engine, whose price is an estimate.") Optional<String> engine,
    Price price,
    Cost read,
    @Description("Manifests and footers read for pricing.") Cost spent,
    @Description("Failed attempts, outside the price.") Optional<Cost> retried,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Warning> warnings)
    implements Result {

  // Once a query has run, its cost is in the result; only what may mislead is still worth the
  // tokens.
  private static final Set<Warning.Code> ABOUT_MEANING =
      EnumSet.of(Warning.Code.SOFT_DELETES, Warning.Code.HISTORY_ROWS, Warning.Code.NO_TEXT_MATCH);

  /** An exact result without further pages, as plugins make one. */
  public QueryResult(
      String summary,
      List<ResultTable.Column> columns,
      List<List<JsonNode>> rows,
      boolean truncated,
      Outcome.Tier tier,
      Optional<String> engine,
      Price price,
      Cost read,
      Cost spent,
      Optional<Cost> retried,
      List<Warning> warnings) {
    this(
        summary,
        columns,
        rows,
        truncated,
        Optional.empty(),
        Optional.empty(),
        Optional.empty(),
        tier,
        engine,
        price,
        read,
        spent,
        retried,
        warnings);
  }

  public static QueryResult of(Answer answer) {
    return of(new Pager.Paged(answer, ResultPage.unpaged(answer)));
  }

  static QueryResult of(Pager.Paged paged) {
    Answer answer = paged.answer();
    ResultPage page = paged.page();
    ResultTable table = page.table();
    return new QueryResult(
        summary(answer, page),
        table.columns(),
        table.rows(),
        table.truncated(),
        page.totalRows(),
        page.nextCursor(),
        page.approximation().map(Approximate::of),
        answer.outcome().tier(),
        answer.remoteEngine(),
        answer.price(),
        answer.read(),
        answer.spent(),
        Optional.of(answer.retried()).filter(cost -> cost.requests() > 0),
        Stream.concat(masking(table), warningsOnMeaning(answer).stream()).toList());
  }

  /** Those of an answer's warnings that say how its rows may mislead. */
  public static List<Warning> warningsOnMeaning(Answer answer) {
    return answer.warnings().stream()
        .filter(warning -> ABOUT_MEANING.contains(warning.code()))
        .toList();
  }

  /** The end of a sentence that starts with the count of rows. */
  public static String origin(Answer answer) {
    String where = answer.remoteEngine().map(engine -> " on " + engine).orElse("");
    if (answer.outcome().tier() == Outcome.Tier.METADATA) {
      return where + ", from metadata alone.";
    }
    if (answer.read().equals(Cost.ZERO)) {
      return ", from the cache.";
    }
    return where
        + "; fetched "
        + answer.read().inWords()
        + (answer.read().within(answer.price().cost())
            ? "."
            : ", more than its estimated price of " + answer.price().cost().inWords() + ".");
  }

  private static Stream<Warning> masking(ResultTable table) {
    return table.valuesMasked() == 0
        ? Stream.empty()
        : Stream.of(
            new Warning(
                Warning.Code.SECRET_MASKED,
                "One of this server's own secrets is masked as %s in %s. The data is unchanged, and SQL sees it as it is."
                    .formatted(Secrets.MASK, Words.count(table.valuesMasked(), "value"))));
  }

  private static String summary(Answer answer, ResultPage page) {
    return page.extent()
        + (page.start() == 0 ? origin(answer) : ", kept from the query's run.")
        + page.approximation().map(estimate -> " " + estimate.inWords()).orElse("")
        + (page.table().columns().stream()
                .map(ResultTable.Column::name)
                .toList()
                .containsAll(List.of("approx_unique", "q50"))
            ? " SUMMARIZE only approximates approx_unique and the quartiles; column_stats gives exact ones."
            : "")
        + wayToMore(answer, page)
        + page.omissions();
  }

  private static String wayToMore(Answer answer, ResultPage page) {
    if (!page.table().truncated()) {
      return "";
    } else if (page.nextCursor().isPresent()) {
      return " For more, pass next_cursor to run_query as cursor, which is free"
          + (page.totalRows().isPresent()
              ? "."
              : "; for all of them, aggregate or use export_query.");
    }
    return " There are more: aggregate, filter, or "
        + (answer.remoteEngine().isPresent() ? "raise max_rows." : "use export_query.");
  }
}
