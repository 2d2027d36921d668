package io.icebergexplorer.query.price;

import com.google.common.math.LongMath;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.parquet.Footer;
import java.math.RoundingMode;
import java.util.List;

/**
 * About what it costs to read a few pages of a row group, beyond the bytes of those pages.
 *
 * @param once for the dictionaries
 * @param eachRun for a run of rows, whose ends fall inside segments
 */
public record PageCosts(Cost once, Cost eachRun) {
  public static PageCosts of(Footer footer, List<Footer.Chunk> chunks) {
    Cost once = Cost.ZERO;
    Cost eachRun = Cost.ZERO;
    for (Footer.Chunk chunk : chunks) {
      long segment = Segments.size(chunk);
      long dictionary = footer.dictionaryBytes(chunk);
      if (dictionary > 0) {
        once =
            once.plus(
                new Cost(segment * LongMath.divide(dictionary, segment, RoundingMode.CEILING), 1));
      }
      eachRun = eachRun.plus(new Cost(segment, 1));
    }
    return new PageCosts(once, eachRun);
  }

  public Cost of(long rowGroups, long runs) {
    return new Cost(
        rowGroups * once.bytes() + runs * eachRun.bytes(),
        rowGroups * once.requests() + runs * eachRun.requests());
  }
}
