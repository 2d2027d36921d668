package io.icebergexplorer.query.draw;

import com.google.common.collect.Range;
import com.google.common.primitives.Ints;
import java.util.Optional;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableProperties;

/**
 * A part of a row group that is too large to be a sample's block. The group's rows are cut into
 * <em>strips</em> of whole pages, its strips are shared out among its zones, and a sample reads one
 * random strip of each zone that it draws. Zones keep the list to draw from short, and can be named
 * before a footer tells the group's true rows.
 *
 * @param number its place among the {@code zones} of its row group
 */
public record Zone(int number, int zones, long stripRows) {
  /** A row group is not worth cutting into fewer. */
  public static final int LEAST_STRIPS = 4;

  /**
   * Strips of this length mostly start where a table's pages do. Any other length only wastes some
   * bytes.
   */
  public static long pageRows(TableMetadata metadata) {
    return Optional.ofNullable(
            Ints.tryParse(metadata.property(TableProperties.PARQUET_PAGE_ROW_LIMIT, "")))
        .filter(rows -> rows > 1)
        .orElse(TableProperties.PARQUET_PAGE_ROW_LIMIT_DEFAULT);
  }

  /** How many strips it has, in a row group of so many rows. */
  public long strips(long rowsOfGroup) {
    return firstStrip(number + 1, rowsOfGroup) - firstStrip(number, rowsOfGroup);
  }

  /**
   * The rows of one strip, counted from the start of the row group. Empty if the zone has none.
   *
   * @param place from 0 up to 1, for the first strip up to the last
   */
  Range<Long> strip(double place, long rowsOfGroup) {
    long strips = strips(rowsOfGroup);
    long first = (firstStrip(number, rowsOfGroup) + (long) (place * strips)) * stripRows;
    // The last strip takes the rows that are left over.
    long end = first + 2 * stripRows > rowsOfGroup ? rowsOfGroup : first + stripRows;
    return Range.closedOpen(first, strips == 0 ? first : end);
  }

  private long firstStrip(int zone, long rowsOfGroup) {
    return zone * Math.max(1, rowsOfGroup / stripRows) / zones;
  }
}
