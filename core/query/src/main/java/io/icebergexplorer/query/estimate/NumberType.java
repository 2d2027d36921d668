package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.result.Cells;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A numeric column of a result, in whose form the ends of its intervals are given.
 *
 * @param scale the decimals of an integer or a decimal; empty for a float
 */
record NumberType(OptionalInt scale, boolean decimal) {
  private static final Pattern DECIMAL = Pattern.compile("DECIMAL\\(\\d+, ?(\\d+)\\)");
  private static final int DIGITS_OF_WIDTH = 3;

  static Optional<NumberType> of(String type) {
    Matcher decimal = DECIMAL.matcher(type);
    if (decimal.matches()) {
      return Optional.of(new NumberType(OptionalInt.of(Integer.parseInt(decimal.group(1))), true));
    }
    return type.matches("U?((TINY|SMALL|BIG|HUGE)INT|INTEGER)")
        ? Optional.of(new NumberType(OptionalInt.of(0), false))
        : type.matches("FLOAT|DOUBLE")
            ? Optional.of(new NumberType(OptionalInt.empty(), false))
            : Optional.empty();
  }

  /**
   * {@code [low, high]}, with null for an infinite end.
   *
   * @param digits what the query rounds the column to, which the ends follow
   */
  JsonNode interval(double low, double high, OptionalInt digits) {
    OptionalInt rounding = IntStream.concat(digits.stream(), scale.stream()).min();
    return Syntax.JSON
        .createArrayNode()
        .add(end(low, rounding, high - low, RoundingMode.FLOOR))
        .add(end(high, rounding, high - low, RoundingMode.CEILING));
  }

  private JsonNode end(double value, OptionalInt rounding, double width, RoundingMode outward) {
    if (!Double.isFinite(value)) {
      return NullNode.getInstance();
    }
    BigDecimal end = BigDecimal.valueOf(value);
    if (rounding.isPresent()) {
      end = end.setScale(rounding.getAsInt(), RoundingMode.HALF_UP);
    } else if (width > 0 && Double.isFinite(width)) {
      // Digits far below the width would only cost tokens.
      end = end.setScale(DIGITS_OF_WIDTH - 1 - (int) Math.floor(Math.log10(width)), outward);
    }
    if (scale.isEmpty()) {
      return Cells.real(end.doubleValue());
    }
    return decimal
        ? TextNode.valueOf(end.setScale(scale.getAsInt(), outward).toPlainString())
        : Cells.integer(end.toBigInteger());
  }
}
