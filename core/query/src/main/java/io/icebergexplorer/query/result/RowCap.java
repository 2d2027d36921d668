package io.icebergexplorer.query.result;

import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.config.Limits;

/**
 * How much of an answer is returned. It never changes what is read.
 *
 * @param characters the room for the columns and all rows, as JSON
 * @param shortestCell how far long values are cut to make room, before any row is left out
 * @param longestCell where a value is cut even if there is room
 */
public record RowCap(int rows, long characters, int shortestCell, int longestCell) {
  /** With a result's other fields, this stays under about 8,000 tokens. */
  public static final int MODEL_CHARACTERS = 16_000;

  /** The rows of a result that are kept for its later pages, unless a page may have more. */
  public static final int KEPT_ROWS = 10_000;

  private static final int KEPT_CHARACTERS = 2_000_000;
  private static final int SHORT_CELL = 200;
  private static final int LONGEST_CELL = 1 << 24;

  public RowCap(int rows, long characters) {
    this(rows, characters, SHORT_CELL, (int) Math.min(characters, LONGEST_CELL));
  }

  /** For a result that a model reads. */
  public static RowCap forModel(Limits limits) {
    return new RowCap(limits.maxRows(), MODEL_CHARACTERS);
  }

  /** For a result that is kept, so that a model can read it page by page. */
  public static RowCap forPages(int rows) {
    return new RowCap(rows, KEPT_CHARACTERS, MODEL_CHARACTERS, MODEL_CHARACTERS);
  }

  /** For a terminal or a file, where only the heap limits the size. */
  public static RowCap ofRows(int rows) {
    return new RowCap(rows, HeapBudget.PROCESS.resultCharacters());
  }
}
