package io.icebergexplorer.query.parquet;

import com.google.common.collect.Range;
import java.util.List;

/**
 * Consecutive rows of a row group, and where the wanted columns keep them.
 *
 * @param firstRow counted from the start of the row group
 */
public record RowRun(int rowGroup, long firstRow, long rows, List<Pages> columns) {
  /**
   * The pages of one chunk, which lie from {@code start} up to {@code end}.
   *
   * @param dictionaryBytes at the start of the chunk, if those pages need them
   * @param rowsBefore the rows in the first page that come before the run
   * @param rowsOfPages empty where there is no index. The end is then a guess, which may fall
   *     inside a page and short of the rows
   */
  public record Pages(
      Footer.Chunk chunk,
      long dictionaryBytes,
      long start,
      long end,
      long rowsBefore,
      List<Long> rowsOfPages) {
    public boolean isGuess() {
      return rowsOfPages.isEmpty();
    }

    public List<Range<Long>> ranges() {
      Range<Long> data = Range.closedOpen(start, end);
      return dictionaryBytes == 0
          ? List.of(data)
          : List.of(Range.closedOpen(chunk.offset(), chunk.offset() + dictionaryBytes), data);
    }
  }
}
