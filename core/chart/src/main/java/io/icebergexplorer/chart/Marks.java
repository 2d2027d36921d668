package io.icebergexplorer.chart;

import io.icebergexplorer.chart.Chart.Point;
import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.geom.Ellipse2D;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jfree.chart.labels.ItemLabelAnchor;
import org.jfree.chart.labels.ItemLabelPosition;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.renderer.xy.DeviationRenderer;
import org.jfree.chart.renderer.xy.StandardXYBarPainter;
import org.jfree.chart.renderer.xy.XYBarRenderer;
import org.jfree.chart.renderer.xy.XYErrorRenderer;
import org.jfree.chart.renderer.xy.XYItemRenderer;
import org.jfree.chart.renderer.xy.XYLineAndShapeRenderer;
import org.jfree.chart.ui.TextAnchor;
import org.jfree.data.xy.XYIntervalDataItem;
import org.jfree.data.xy.XYIntervalSeries;
import org.jfree.data.xy.XYIntervalSeriesCollection;

/** Puts a chart's bars, areas, lines, dots and intervals on a plot, one layer after another. */
record Marks(Chart chart, XYPlot plot) {
  private static final int MOST_DOTTED = 40;
  private static final int MOST_FIGURES = 24;

  /** What is drawn for one point: its middle, and its extent both ways. */
  private interface Shape {
    XYIntervalDataItem of(int series, Point point);
  }

  void add() {
    boolean estimated =
        chart
            .points()
            .anyMatch(point -> point.interval().isPresent() || point.across().isPresent());
    switch (chart.kind()) {
      case BAR, HISTOGRAM -> bars(!estimated);
      case SCATTER -> dots();
      case AREA -> band(stacked(), chart.stacked() ? 0.85f : 0.16f);
      case LINE -> {}
    }
    if (chart.kind() == ChartKind.LINE || chart.kind() == ChartKind.AREA) {
      if (estimated) {
        band(this::interval, 0.22f);
      }
      lines();
    }
    // A band needs two points to be seen.
    if (estimated
        && (chart.kind().hasBars() || chart.kind() == ChartKind.SCATTER || longest() == 1)) {
      whiskers();
    }
  }

  private void bars(boolean mayHaveFigures) {
    XYBarRenderer bars = new XYBarRenderer(chart.kind() == ChartKind.HISTOGRAM ? 0.06 : 0.02);
    bars.setUseYInterval(chart.stacked());
    bars.setShadowVisible(false);
    bars.setBarPainter(new StandardXYBarPainter());
    if (mayHaveFigures
        && chart.kind() == ChartKind.BAR
        && !chart.stacked()
        && chart.points().count() <= (chart.horizontal() ? Places.MOST_BARS : MOST_FIGURES)) {
      bars.setDefaultItemLabelGenerator(
          (data, series, item) ->
              NumberTicks.brief(data.getYValue(series, item), (Scale.Numbers) chart.y().scale()));
      bars.setDefaultItemLabelsVisible(true);
      bars.setDefaultItemLabelFont(Look.SMALL.deriveFont(11f));
      bars.setDefaultItemLabelPaint(Look.TEXT);
      bars.setDefaultPositiveItemLabelPosition(
          chart.horizontal()
              ? new ItemLabelPosition(ItemLabelAnchor.OUTSIDE3, TextAnchor.CENTER_LEFT)
              : new ItemLabelPosition(ItemLabelAnchor.OUTSIDE12, TextAnchor.BOTTOM_CENTER));
      bars.setDefaultNegativeItemLabelPosition(
          chart.horizontal()
              ? new ItemLabelPosition(ItemLabelAnchor.OUTSIDE9, TextAnchor.CENTER_RIGHT)
              : new ItemLabelPosition(ItemLabelAnchor.OUTSIDE6, TextAnchor.TOP_CENTER));
    }
    layer(bars, 1, point -> point.y().isPresent(), stacked());
  }

  private void dots() {
    long count = chart.points().count();
    XYLineAndShapeRenderer dots = new XYLineAndShapeRenderer(false, true);
    dots.setDrawOutlines(false);
    dotSize(dots, count > 5000 ? 3 : count > 300 ? 4.5 : 8);
    layer(
        dots,
        count > 5000 ? 0.3f : count > 300 ? 0.5f : 0.85f,
        point -> point.y().isPresent(),
        this::interval);
  }

  private void lines() {
    XYLineAndShapeRenderer lines =
        new XYLineAndShapeRenderer(true, false) {
          /** A point between two gaps has no line to show it. */
          @Override
          public boolean getItemShapeVisible(int series, int item) {
            List<Point> points = chart.series().get(series).points();
            return (longest() <= MOST_DOTTED && !chart.stacked())
                || IntStream.of(item - 1, item + 1)
                    .allMatch(i -> i < 0 || i == points.size() || points.get(i).y().isEmpty());
          }
        };
    dotSize(lines, 6);
    lines.setAutoPopulateSeriesStroke(false);
    lines.setDefaultStroke(
        new BasicStroke(
            longest() > 1000 || chart.stacked() ? 1 : longest() > 100 ? 1.5f : 2.2f,
            BasicStroke.CAP_ROUND,
            BasicStroke.JOIN_ROUND));
    layer(lines, 1, point -> true, stacked());
  }

  private void band(Shape shape, float opacity) {
    DeviationRenderer band = new DeviationRenderer(false, false);
    band.setAlpha(opacity);
    IntStream.range(0, chart.series().size())
        .forEach(i -> band.setSeriesFillPaint(i, Color.decode(chart.series().get(i).color())));
    layer(band, 1, point -> point.y().isPresent(), shape);
  }

  private void whiskers() {
    XYErrorRenderer whiskers = new XYErrorRenderer();
    whiskers.setDefaultShapesVisible(false);
    whiskers.setDrawXError(chart.points().anyMatch(point -> point.across().isPresent()));
    whiskers.setErrorPaint(chart.kind().hasBars() ? Look.TEXT : null);
    whiskers.setErrorStroke(new BasicStroke(1.3f));
    whiskers.setCapLength(8);
    layer(
        whiskers,
        1,
        point ->
            point.y().isPresent() && (point.interval().isPresent() || point.across().isPresent()),
        this::interval);
  }

  /** From zero, or from the series before, to the value. It must be given the series in order. */
  private Shape stacked() {
    Map<Double, Double> above = new HashMap<>();
    Map<Double, Double> below = new HashMap<>();
    return (series, point) -> {
      double value = point.y().orElse(Double.NaN);
      double end =
          chart.stacked()
              ? (value < 0 ? below : above).merge(point.x(), value, Double::sum)
              : value;
      double half = chart.slot() / sideBySide() / 2;
      double middle = middle(series, point);
      return new XYIntervalDataItem(
          middle,
          middle - half,
          middle + half,
          end,
          Math.min(end - value, end),
          Math.max(end - value, end));
    };
  }

  private XYIntervalDataItem interval(int series, Point point) {
    double x = middle(series, point);
    double y = point.y().orElseThrow();
    return new XYIntervalDataItem(
        x,
        point.across().map(ends -> ends.low().orElse(chart.x().min())).orElse(x),
        point.across().map(ends -> ends.high().orElse(chart.x().max())).orElse(x),
        y,
        point.interval().map(ends -> ends.low().orElse(chart.y().min())).orElse(y),
        point.interval().map(ends -> ends.high().orElse(chart.y().max())).orElse(y));
  }

  private double middle(int series, Point point) {
    return sideBySide() == 1
        ? point.x()
        : point.x() + chart.slot() * ((series + 0.5) / sideBySide() - 0.5);
  }

  private int sideBySide() {
    return chart.kind().hasBars() && !chart.stacked() ? chart.series().size() : 1;
  }

  private int longest() {
    return chart.series().stream().mapToInt(series -> series.points().size()).max().orElseThrow();
  }

  private static void dotSize(XYLineAndShapeRenderer renderer, double size) {
    renderer.setAutoPopulateSeriesShape(false);
    renderer.setDefaultShape(new Ellipse2D.Double(-size / 2, -size / 2, size, size));
  }

  private void layer(XYItemRenderer renderer, float opacity, Predicate<Point> drawn, Shape shape) {
    XYIntervalSeriesCollection data = new XYIntervalSeriesCollection();
    for (int i = 0; i < chart.series().size(); i++) {
      XYIntervalSeries items =
          new XYIntervalSeries(i, /* autoSort= */ false, /* allowDuplicateXValues= */ true);
      for (Point point : chart.series().get(i).points()) {
        if (drawn.test(point)) {
          items.add(shape.of(i, point), false);
        }
      }
      data.addSeries(items);
      Color color = Color.decode(chart.series().get(i).color());
      renderer.setSeriesPaint(
          i,
          new Color(color.getRed(), color.getGreen(), color.getBlue(), Math.round(255 * opacity)));
    }
    int layer = plot.getDataset() == null ? 0 : plot.getDatasetCount();
    plot.setDataset(layer, data);
    plot.setRenderer(layer, renderer);
  }
}
