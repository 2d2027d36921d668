package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/**
 * As many of a result's rows as a model reads at once.
 *
 * @param start how many rows lie before this page
 * @param totalRows known if the result was not too large to keep
 */
public record ResultPage(
    ResultTable table,
    Optional<Approximation> approximation,
    int start,
    Optional<Integer> totalRows,
    Optional<String> nextCursor) {
  /** All the rows that an answer has, with no way to more. */
  static ResultPage unpaged(Answer answer) {
    ResultTable table = answer.outcome().table();
    return new ResultPage(
        table, answer.outcome().approximation(), 0, total(table), Optional.empty());
  }

  /**
   * Up to {@code rows} rows from {@code start}, or fewer if there is no room.
   *
   * @param cursorAt gives the cursor of a later row
   */
  static ResultPage of(
      ResultTable all,
      Optional<Approximation> approximation,
      int start,
      int rows,
      IntFunction<String> cursorAt) {
    ResultTable.Builder builder =
        new ResultTable.Builder(all.columns(), new RowCap(rows, room(all, approximation)));
    Iterator<List<JsonNode>> rest = all.rows().listIterator(start);
    boolean fits = true;
    while (fits && rest.hasNext()) {
      fits = builder.add(rest.next());
    }
    ResultTable page = builder.build();
    int end = start + page.rows().size();
    int width = page.columns().size();
    // The values were masked when they were read, and are only counted here.
    long masked =
        all.valuesMasked() == 0
            ? 0
            : all.rows().subList(start, end).stream()
                .flatMap(row -> row.stream().limit(width))
                .filter(cell -> cell.toString().contains(Secrets.MASK))
                .count();
    return new ResultPage(
        new ResultTable(
            page.columns(),
            page.rows(),
            page.truncated() || all.truncated(),
            page.valuesCut(),
            Math.min(masked, all.valuesMasked()),
            page.columnsLeftOut() + all.columnsLeftOut()),
        approximation.map(whole -> whole.ofRows(start, end).ofFirstColumns(width)),
        start,
        total(all),
        page.truncated() ? Optional.of(cursorAt.apply(end)) : Optional.empty());
  }

  /** "3 rows", "The first 100 of 229 rows" or "Rows 101 to 229 of 229". */
  public String extent() {
    int rows = table.rows().size();
    if (start > 0) {
      return "Rows "
          + Words.number(start + 1L)
          + " to "
          + Words.number((long) start + rows)
          + totalRows.map(total -> " of " + Words.number(total)).orElse("");
    }
    return !table.truncated()
        ? Words.count(rows, "row")
        : "The first "
            + totalRows
                .map(total -> Words.number(rows) + " of " + Words.count(total, "row"))
                .orElse(Words.count(rows, "row"));
  }

  /**
   * Sentences, each starting with a space, on the columns and values that are not as the query gave
   * them.
   */
  public String omissions() {
    int shown = table.columns().size();
    return (table.columnsLeftOut() == 0
            ? ""
            : " Only the first %s of %s columns fit; name the ones you need."
                .formatted(
                    Words.number(shown), Words.number((long) shown + table.columnsLeftOut())))
        + (table.valuesCut() == 0
            ? ""
            : " Cut short, ending in …: "
                + Words.count(table.valuesCut(), "long value")
                + ". Select fewer of them, or use substr.")
        + (table.valuesMasked() == 0
            ? ""
            : " A secret is masked in " + Words.count(table.valuesMasked(), "value") + ".");
  }

  private static Optional<Integer> total(ResultTable all) {
    return all.truncated() ? Optional.empty() : Optional.of(all.rows().size());
  }

  /** An estimate's intervals share the room with its rows. */
  private static long room(ResultTable all, Optional<Approximation> approximation) {
    return approximation
        .map(
            estimate -> {
              long rows = Json.write(all.rows()).length();
              return RowCap.MODEL_CHARACTERS
                  * rows
                  / (rows + Json.write(estimate.intervals()).length());
            })
        .orElse((long) RowCap.MODEL_CHARACTERS);
  }
}
