package io.icebergexplorer.tools.query;

import com.google.common.base.Suppliers;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.KeptResults;
import io.icebergexplorer.query.Queries;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Words;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Cuts results into pages, and keeps those that have more than one. */
public final class Pager {
  /** A result of up to so many rows comes whole if it fits, even if nobody asked for that many. */
  private static final int WHOLE_ROWS = 500;

  /** The kept result, the first row of the page, and the rows of a page. */
  private static final Pattern CURSOR =
      Pattern.compile("([0-9a-f]{16})-(\\d{1,9})-([1-9]\\d{0,8})");

  /** A page, and its answer. That of a later page cost nothing. */
  public record Paged(Answer answer, ResultPage page) {}

  private final Queries queries;
  private final Limits limits;
  private final Optional<Integer> wanted;
  private final UnaryOperator<ResultTable> shown;

  /**
   * Creates the pager of one call.
   *
   * @param maxRows the rows of a page, if the caller named a number
   * @param shown what the caller is to see of a result
   */
  public Pager(Visit visit, Optional<Integer> maxRows, UnaryOperator<ResultTable> shown) {
    if (maxRows.filter(rows -> rows < 1).isPresent()) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give max_rows 1 or more, or leave it out.");
    }
    this.queries = visit.queries();
    this.limits = visit.config().limits();
    this.wanted = maxRows.map(rows -> Math.min(rows, limits.mostRows()));
    this.shown = shown;
  }

  /** What to run a query with. A remote engine is asked for one page, since more can cost more. */
  public RowCap cap(String engine) {
    return RowCap.forPages(
        engine.strip().equalsIgnoreCase(EmbeddedEngine.NAME)
            ? RowCap.KEPT_ROWS
            : wanted.orElse(limits.maxRows()));
  }

  /** The first page: the whole result if that is small, or else a first look at it. */
  public Paged first(Answer answer, String request) {
    Supplier<String> id = Suppliers.memoize(() -> queries.keep(answer, request));
    int rows = wanted.orElse(Math.max(limits.maxRows(), Math.min(WHOLE_ROWS, limits.mostRows())));
    ResultPage page = page(answer, 0, rows, id, rows);
    boolean firstLook =
        wanted.isEmpty()
            && page.table().truncated()
            && page.table().rows().size() > limits.maxRows();
    return new Paged(answer, firstLook ? page(answer, 0, limits.maxRows(), id, rows) : page);
  }

  /** A later page. {@code request} is checked if the caller gave it again. */
  public Paged next(String cursor, Optional<String> request) {
    Matcher parts = CURSOR.matcher(cursor.strip());
    if (!parts.matches()) {
      throw notOfThisResult(cursor);
    }
    KeptResults.Kept kept = queries.kept(parts.group(1));
    Answer answer = kept.answer();
    int start = Integer.parseInt(parts.group(2));
    if (start == 0
        || start >= answer.outcome().table().rows().size()
        || request.filter(given -> !given.equals(kept.request())).isPresent()) {
      throw notOfThisResult(cursor);
    }
    int rows = wanted.orElse(Math.min(Integer.parseInt(parts.group(3)), limits.mostRows()));
    return new Paged(answer.withoutCost(), page(answer, start, rows, () -> parts.group(1), rows));
  }

  private ResultPage page(Answer answer, int start, int rows, Supplier<String> id, int laterRows) {
    return ResultPage.of(
        shown.apply(answer.outcome().table()),
        answer.outcome().approximation(),
        start,
        rows,
        end -> id.get() + "-" + end + "-" + laterRows);
  }

  private static ExplorerException notOfThisResult(String cursor) {
    return ErrorCode.INVALID_ARGUMENT.error(
        "The cursor '"
            + Words.shorten(cursor, 40)
            + "' is not of this result. Pass a next_cursor with the same other arguments, or leave it out to start again.");
  }
}
