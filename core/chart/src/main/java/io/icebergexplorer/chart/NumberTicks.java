package io.icebergexplorer.chart;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Puts ticks on round numbers, and writes large ones short. */
final class NumberTicks {
  private static final List<String> POWERS = List.of("", "K", "M", "B", "T");
  private static final List<String> SIZES = List.of(" B", " KiB", " MiB", " GiB", " TiB", " PiB");

  /** Below this a number is written out, since it may be a year. */
  private static final double SHORT_FROM = 10_000;

  private NumberTicks() {}

  /** The least of 1, 2 and 5 times a power of ten that is no less than {@code rough}. */
  static double roundStep(double rough) {
    int exponent = (int) Math.floor(Math.log10(rough));
    return Stream.of(1, 2, 5, 10)
        .map(factor -> BigDecimal.valueOf(factor).scaleByPowerOfTen(exponent).doubleValue())
        .filter(step -> step >= rough)
        .findFirst()
        .orElse(rough);
  }

  /** An axis that holds the range in about so many steps, and ends on ticks if {@code widen}. */
  static Axis axis(
      String label, Scale.Numbers scale, double low, double high, int steps, boolean widen) {
    double largest = Math.max(Math.abs(low), Math.abs(high));
    if (high - low <= largest * 1e-12) {
      double room = Math.max(largest / 10, scale.whole() || largest == 0 ? 1 : 0);
      return axis(label, scale, largest == 0 ? 0 : low - room, high + room, steps, widen);
    }
    List<String> suffixes = scale.bytes() ? SIZES : POWERS;
    int base = scale.bytes() ? 1024 : 1000;
    int power =
        scale.bytes() || largest * (widen ? 1.25 : 1) >= SHORT_FROM
            ? (int) Math.max(0, Math.log(largest) / Math.log(base))
            : 0;
    boolean plain = power >= suffixes.size() || (high - low) < largest / 100;
    double unit = plain ? 1 : Math.pow(base, power);
    double step =
        Math.max(roundStep((high - low) / unit / steps), scale.whole() && unit == 1 ? 1 : 0);
    long first =
        (long) (widen ? Math.floor(low / unit / step + 1e-9) : Math.ceil(low / unit / step - 1e-9));
    long last =
        (long)
            (widen ? Math.ceil(high / unit / step - 1e-9) : Math.floor(high / unit / step + 1e-9));
    List<Axis.Tick> ticks =
        LongStream.rangeClosed(first, last)
            .mapToObj(
                count -> {
                  BigDecimal number =
                      BigDecimal.valueOf(step)
                          .multiply(BigDecimal.valueOf(count))
                          .stripTrailingZeros();
                  return new Axis.Tick(
                      number.doubleValue() * unit,
                      text(number) + (count == 0 || plain ? "" : suffixes.get(power)));
                })
            .toList();
    return new Axis(
        label,
        scale,
        widen ? ticks.get(0).value() : low,
        widen ? ticks.get(ticks.size() - 1).value() : high,
        ticks);
  }

  /** To three digits, for the end of a bar. */
  static String brief(double value, Scale.Numbers scale) {
    BigDecimal rounded = BigDecimal.valueOf(value).round(new MathContext(3));
    int power = (rounded.precision() - rounded.scale() - 1) / 3;
    if (scale.bytes() || (Math.abs(value) < SHORT_FROM && value == Math.rint(value))) {
      return scale.inWords(value);
    }
    return Math.abs(value) < SHORT_FROM || power >= POWERS.size()
        ? text(
            (Math.abs(value) >= 100 && Math.abs(value) < SHORT_FROM
                    ? BigDecimal.valueOf(Math.round(value))
                    : rounded)
                .stripTrailingZeros())
        : text(rounded.movePointLeft(3 * power).stripTrailingZeros()) + POWERS.get(power);
  }

  private static String text(BigDecimal number) {
    return Math.abs(number.scale()) > 9 ? number.toString() : number.toPlainString();
  }
}
