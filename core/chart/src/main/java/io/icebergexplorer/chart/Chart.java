package io.icebergexplorer.chart;

import io.icebergexplorer.text.Json;
import io.icebergexplorer.viewer.ViewerPage;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * All that is drawn. The picture and the page are both made from it, so that they agree.
 *
 * @param notes sentences for under the title, on what is estimated or left out
 * @param horizontal whether the x axis runs down the side, as it does for bars with long names
 * @param slot the width on the x axis that the bars of one place share
 */
public record Chart(
    ChartKind kind,
    String title,
    List<String> notes,
    Axis x,
    Axis y,
    List<Series> series,
    boolean stacked,
    boolean horizontal,
    double slot) {
  /** {@code color} is as in CSS. */
  public record Series(String name, String color, List<Point> points) {}

  /**
   * A place on the x axis and its value, which is absent for a gap.
   *
   * @param interval where the true value lies, if {@code y} is an estimate
   * @param across the same for {@code x}
   */
  public record Point(
      double x, Optional<Double> y, Optional<Interval> interval, Optional<Interval> across) {
    static Point exact(double x, double y) {
      return new Point(x, Optional.of(y), Optional.empty(), Optional.empty());
    }
  }

  /** An absent end is open, and is drawn to the edge. */
  public record Interval(Optional<Double> low, Optional<Double> high) {
    DoubleStream ends() {
      return Stream.of(low, high).flatMap(Optional::stream).mapToDouble(end -> end);
    }
  }

  Stream<Point> points() {
    return series.stream().flatMap(each -> each.points().stream());
  }

  /** The whole chart as one HTML file that needs no network. */
  public String asPage() {
    ViewerPage.Frame page = ViewerPage.CHART.asFile();
    // A table's text must not end the script element that holds it.
    return page.beforeData() + Json.write(this).replace("<", "\\u003c") + page.afterData();
  }
}
