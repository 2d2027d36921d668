package io.icebergexplorer.chart;

import static java.util.stream.Collectors.groupingBy;

import io.icebergexplorer.chart.Chart.Point;
import io.icebergexplorer.chart.Chart.Series;
import io.icebergexplorer.text.Words;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Fits the axes to what is drawn, intervals and stacks included. */
record Axes(ChartKind kind, List<Series> series, boolean stacked) {
  /** About how many characters fit along the bottom. */
  private static final int CHARACTERS_ACROSS = 110;

  private static final int LONGEST_TICK = 36;

  /** The least distance between two places. */
  double spacing(Scale scale) {
    double[] places = points().mapToDouble(Point::x).distinct().sorted().toArray();
    return scale instanceof Scale.Categories
        ? 1
        : IntStream.range(1, places.length)
            .mapToDouble(i -> places[i] - places[i - 1])
            .min()
            .orElse(scale instanceof Scale.Times times ? times.grain().millis() : 1);
  }

  /** Whether bars must lie on their side for all their names to be read. */
  boolean horizontal(Scale scale) {
    return kind == ChartKind.BAR
        && scale instanceof Scale.Categories categories
        && ticksApart(categories) > 1;
  }

  Axis x(String label, Scale scale, double spacing) {
    DoubleSummaryStatistics range =
        points().flatMapToDouble(point -> withEnds(point.x(), point.across())).summaryStatistics();
    double margin =
        kind.hasBars()
                || scale instanceof Scale.Categories
                || (scale instanceof Scale.Times && range.getMin() == range.getMax())
            ? spacing * (kind == ChartKind.HISTOGRAM ? 0.5 : 0.6)
            : kind == ChartKind.AREA ? 0 : (range.getMax() - range.getMin()) / 60;
    double min = range.getMin() - margin;
    double max = range.getMax() + margin;
    if (scale instanceof Scale.Numbers numbers) {
      return NumberTicks.axis(label, numbers, min, max, 12, false);
    } else if (scale instanceof Scale.Times times) {
      return new Axis(
          times.grain().compareTo(TimeTicks.Grain.DAY) < 0 && times.zoned()
              ? label + " (" + times.zone() + ")"
              : label,
          scale,
          min,
          max,
          TimeTicks.between(min, max, times));
    }
    Scale.Categories categories = (Scale.Categories) scale;
    int apart = horizontal(scale) ? 1 : ticksApart(categories);
    return new Axis(
        label,
        scale,
        min,
        max,
        IntStream.iterate(0, i -> i < categories.names().size(), i -> i + apart)
            .mapToObj(i -> new Axis.Tick(i, Words.shorten(categories.names().get(i), LONGEST_TICK)))
            .toList());
  }

  Axis y(String label, boolean bytes) {
    DoubleSummaryStatistics range =
        (stacked
                ? stackEnds()
                : points()
                    .flatMapToDouble(
                        point ->
                            point
                                .y()
                                .map(y -> withEnds(y, point.interval()))
                                .orElseGet(DoubleStream::empty)))
            .summaryStatistics();
    boolean fromZero = kind.fills() || (range.getMin() >= 0 && range.getMin() < range.getMax() / 3);
    double low = fromZero ? Math.min(0, range.getMin()) : range.getMin();
    double high = fromZero ? Math.max(0, range.getMax()) : range.getMax();
    // Room for a mark, or for the figure at the end of a bar.
    double room = (high - low) * (kind == ChartKind.BAR ? 0.07 : 0.02);
    boolean whole = points().flatMap(point -> point.y().stream()).allMatch(y -> y == Math.rint(y));
    return NumberTicks.axis(
        label,
        new Scale.Numbers(whole, bytes),
        low == 0 ? 0 : low - room,
        high == 0 ? 0 : high + room,
        8,
        true);
  }

  /** Values above zero and values below it are stacked apart. */
  private DoubleStream stackEnds() {
    return Stream.of(1, -1)
        .flatMap(
            sign ->
                points()
                    .filter(point -> point.y().orElse(0.0) * sign >= 0)
                    .collect(
                        groupingBy(
                            Point::x, Collectors.summingDouble(point -> point.y().orElse(0.0))))
                    .values()
                    .stream())
        .mapToDouble(sum -> sum);
  }

  private static int ticksApart(Scale.Categories categories) {
    int longest =
        Math.min(
            LONGEST_TICK, categories.names().stream().mapToInt(String::length).max().orElse(0));
    return (int) Math.ceil((double) categories.names().size() * (longest + 2) / CHARACTERS_ACROSS);
  }

  private static DoubleStream withEnds(double value, Optional<Chart.Interval> interval) {
    return DoubleStream.concat(
        DoubleStream.of(value), interval.map(Chart.Interval::ends).orElseGet(DoubleStream::empty));
  }

  private Stream<Point> points() {
    return series.stream().flatMap(each -> each.points().stream());
  }
}
