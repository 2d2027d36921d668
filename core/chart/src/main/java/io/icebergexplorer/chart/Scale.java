package io.icebergexplorer.chart;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Locale;

/** What the numbers along an axis stand for. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
public sealed interface Scale {
  /** A place in a sentence. */
  String inWords(double place);

  /** Plain numbers, or sizes in bytes. */
  @JsonTypeName("numbers")
  record Numbers(boolean whole, boolean bytes) implements Scale {
    private static final int DIGITS = 6;

    /** Smaller whole numbers get no separator, since they may be years. */
    private static final int GROUPED_FROM = 10_000;

    @Override
    public String inWords(double place) {
      if (bytes && place >= 0) {
        return ByteSizes.format(Math.round(place));
      } else if (Math.abs(place) >= 1e15 || (place != 0 && Math.abs(place) < 1e-6)) {
        return String.format(Locale.ROOT, "%.4g", place);
      }
      return Math.abs(place) >= GROUPED_FROM
          ? Words.number(Math.round(place))
          : BigDecimal.valueOf(place)
              .round(new MathContext(DIGITS))
              .stripTrailingZeros()
              .toPlainString();
    }
  }

  /**
   * Milliseconds since 1970, of which {@code grain} is the finest part that the rows use. Times
   * that are not {@code zoned} are given as if in UTC.
   */
  @JsonTypeName("times")
  record Times(ZoneId zone, boolean zoned, TimeTicks.Grain grain) implements Scale {
    @Override
    public String inWords(double place) {
      return grain.inWords(at(place));
    }

    ZonedDateTime at(double place) {
      return Instant.ofEpochMilli(Math.round(place)).atZone(zone);
    }
  }

  /** Positions in a list of names. */
  @JsonTypeName("categories")
  record Categories(List<String> names) implements Scale {
    @Override
    public String inWords(double place) {
      return names.get((int) place);
    }
  }
}
