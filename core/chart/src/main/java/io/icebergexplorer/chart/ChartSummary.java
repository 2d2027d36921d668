package io.icebergexplorer.chart;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import com.google.common.math.PairedStatsAccumulator;
import io.icebergexplorer.chart.Chart.Point;
import io.icebergexplorer.text.Words;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Says what a chart shows, for a reader who cannot see it. */
public final class ChartSummary {
  private record Mark(String series, Point point) {
    double value() {
      return point.y().orElseThrow();
    }
  }

  private ChartSummary() {}

  /** The start of a sentence, such as: Drew the line chart "Revenue by month" from 12 values. */
  public static String drew(Chart chart) {
    String kind = chart.kind().name().toLowerCase(Locale.ROOT);
    return chart.kind() == ChartKind.HISTOGRAM
        ? "Drew the histogram \"" + chart.title() + "\""
        : "Drew the "
            + kind
            + " chart \""
            + chart.title()
            + "\" with "
            + Words.count(chart.points().filter(point -> point.y().isPresent()).count(), "point")
            + (chart.series().size() == 1
                ? ""
                : " in "
                    + chart.series().size()
                    + " series ("
                    + chart.series().stream()
                        .map(series -> Words.shorten(series.name(), 40))
                        .collect(joining(", "))
                    + ")");
  }

  /** Sentences on the extremes, and on the ends of a single line. */
  public static String extremes(Chart chart) {
    List<Mark> marks =
        chart.series().stream()
            .flatMap(
                series ->
                    series.points().stream()
                        .filter(point -> point.y().isPresent())
                        .map(point -> new Mark(series.name(), point)))
            .toList();
    Mark highest = Collections.max(marks, Comparator.comparingDouble(Mark::value));
    if (chart.kind() == ChartKind.HISTOGRAM) {
      return "The fullest bin is " + bin(chart) + ".";
    }
    boolean isCourse =
        chart.series().size() == 1
            && chart.kind() != ChartKind.SCATTER
            && !(chart.x().scale() instanceof Scale.Categories);
    return "Highest: "
        + inWords(highest, chart)
        + ". Lowest: "
        + inWords(Collections.min(marks, Comparator.comparingDouble(Mark::value)), chart)
        + "."
        + (isCourse
            ? " First: "
                + inWords(marks.get(0), chart)
                + ". Last: "
                + inWords(marks.get(marks.size() - 1), chart)
                + "."
            : "")
        + correlation(marks, chart);
  }

  private static String correlation(List<Mark> marks, Chart chart) {
    if (chart.kind() != ChartKind.SCATTER
        || !(chart.x().scale() instanceof Scale.Numbers)
        || marks.size() < 3) {
      return "";
    }
    PairedStatsAccumulator pairs = new PairedStatsAccumulator();
    marks.forEach(mark -> pairs.add(mark.point().x(), mark.value()));
    double spread = pairs.xStats().populationVariance() * pairs.yStats().populationVariance();
    return spread > 0 && Double.isFinite(spread)
        ? String.format(
            Locale.ROOT,
            " The correlation (Pearson) of all points drawn is %.2f.",
            pairs.pearsonsCorrelationCoefficient())
        : "";
  }

  private static String bin(Chart chart) {
    Map.Entry<Double, Double> fullest =
        Collections.max(
            chart
                .points()
                .collect(
                    groupingBy(
                        Point::x,
                        TreeMap::new,
                        Collectors.summingDouble(point -> point.y().orElseThrow())))
                .entrySet(),
            Map.Entry.comparingByValue());
    Scale.Numbers scale = (Scale.Numbers) chart.x().scale();
    double middle = fullest.getKey();
    return (scale.whole() && chart.slot() == 1
            ? scale.inWords(middle)
            : scale.inWords(middle - chart.slot() / 2)
                + " to under "
                + scale.inWords(middle + chart.slot() / 2))
        + ", with "
        + Words.count(fullest.getValue().longValue(), "row");
  }

  private static String inWords(Mark mark, Chart chart) {
    Scale values = chart.y().scale();
    return values.inWords(mark.value())
        + mark.point()
            .interval()
            .map(
                interval ->
                    " ("
                        + interval.low().map(values::inWords).orElse("open")
                        + " to "
                        + interval.high().map(values::inWords).orElse("open")
                        + ")")
            .orElse("")
        + " at "
        + chart.x().scale().inWords(mark.point().x())
        + (chart.series().size() == 1 ? "" : " for " + mark.series());
  }
}
