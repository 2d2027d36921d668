package io.icebergexplorer.chart;

import java.awt.Graphics2D;
import java.awt.geom.Rectangle2D;
import java.util.List;
import org.jfree.chart.axis.AxisState;
import org.jfree.chart.axis.NumberAxis;
import org.jfree.chart.axis.NumberTick;
import org.jfree.chart.text.TextUtils;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.jfree.chart.ui.TextAnchor;

/** An axis of JFreeChart's that has our ticks, so that the picture and the page have the same. */
@SuppressWarnings("serial")
final class TickedAxis extends NumberAxis {
  private static final int LINE_HEIGHT = 15;

  private final Axis axis;

  /** {@code below} is a share of the range, added so that a dot on the lowest tick is whole. */
  TickedAxis(Axis axis, double below) {
    super(axis.label());
    this.axis = axis;
    double range = axis.max() - axis.min();
    // A grid line on the very edge would be clipped.
    setRange(axis.min() - range * below, axis.max() + range / 500);
    setLabelFont(Look.LABEL);
    setLabelPaint(Look.TEXT);
    setTickLabelFont(Look.SMALL);
    setTickLabelPaint(Look.QUIET);
    setTickLabelInsets(new RectangleInsets(6, 6, 4, 8));
    setTickMarkPaint(Look.EDGE);
    setTickMarkOutsideLength(4);
    setAxisLinePaint(Look.EDGE);
  }

  @Override
  public List<NumberTick> refreshTicks(
      Graphics2D graphics, AxisState state, Rectangle2D area, RectangleEdge edge) {
    TextAnchor anchor =
        RectangleEdge.isTopOrBottom(edge) ? TextAnchor.TOP_CENTER : TextAnchor.CENTER_RIGHT;
    return axis.ticks().stream()
        .map(
            tick ->
                new NumberTick(tick.value(), tick.label().split("\n", -1)[0], anchor, anchor, 0))
        .toList();
  }

  @Override
  protected double findMaximumTickLabelHeight(
      List ticks, Graphics2D graphics, Rectangle2D area, boolean vertical) {
    return super.findMaximumTickLabelHeight(ticks, graphics, area, vertical)
        + (axis.ticks().stream().anyMatch(tick -> tick.label().contains("\n")) ? LINE_HEIGHT : 0);
  }

  /** JFreeChart's labels have one line, and those of times may have a second. */
  @Override
  protected AxisState drawTickMarksAndLabels(
      Graphics2D graphics, double cursor, Rectangle2D plot, Rectangle2D data, RectangleEdge edge) {
    AxisState state = super.drawTickMarksAndLabels(graphics, cursor, plot, data, edge);
    graphics.setPaint(Look.QUIET);
    for (Axis.Tick tick : axis.ticks()) {
      tick.label()
          .lines()
          .skip(1)
          .forEach(
              line ->
                  TextUtils.drawAlignedString(
                      line,
                      graphics,
                      (float) valueToJava2D(tick.value(), data, edge),
                      (float) (cursor + getTickLabelInsets().getTop() + 2 + LINE_HEIGHT),
                      TextAnchor.TOP_CENTER));
    }
    return state;
  }
}
