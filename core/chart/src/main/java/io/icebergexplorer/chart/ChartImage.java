package io.icebergexplorer.chart;

import com.google.common.primitives.Ints;
import io.icebergexplorer.chart.Chart.Series;
import io.icebergexplorer.text.Words;
import java.awt.Color;
import java.awt.Font;
import java.awt.Graphics2D;
import java.awt.RenderingHints;
import java.awt.font.FontRenderContext;
import java.awt.geom.Rectangle2D;
import java.awt.image.BufferedImage;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Optional;
import org.jfree.chart.ChartUtils;
import org.jfree.chart.JFreeChart;
import org.jfree.chart.LegendItem;
import org.jfree.chart.LegendItemCollection;
import org.jfree.chart.axis.AxisLocation;
import org.jfree.chart.plot.DatasetRenderingOrder;
import org.jfree.chart.plot.PlotOrientation;
import org.jfree.chart.plot.XYPlot;
import org.jfree.chart.title.LegendTitle;
import org.jfree.chart.title.TextTitle;
import org.jfree.chart.ui.HorizontalAlignment;
import org.jfree.chart.ui.RectangleEdge;
import org.jfree.chart.ui.RectangleInsets;
import org.slf4j.LoggerFactory;

/** Draws a chart as a PNG, with JFreeChart. */
public final class ChartImage {
  private static final int WIDTH = 960;
  private static final int HEIGHT = 540;
  private static final int HEIGHT_AROUND_BARS = 150;
  private static final int MOST_HEIGHT = 1250;
  private static final double PIXELS_PER_POINT = 1.25;

  static {
    // Otherwise Java looks for a screen, and on macOS puts an icon in the dock.
    System.setProperty("java.awt.headless", "true");
  }

  private ChartImage() {}

  /** Empty if Java has no font here, as on some bare container images. */
  public static Optional<byte[]> png(Chart chart) {
    if (!hasFonts()) {
      return Optional.empty();
    }
    int rowHeight = Math.max(24, chart.stacked() ? 0 : 14 * chart.series().size());
    int height =
        chart.horizontal()
            ? Ints.constrainToRange(
                HEIGHT_AROUND_BARS + rowHeight * chart.x().ticks().size(),
                HEIGHT * 3 / 4,
                MOST_HEIGHT)
            : HEIGHT;
    BufferedImage image =
        new BufferedImage(
            (int) (WIDTH * PIXELS_PER_POINT),
            (int) (height * PIXELS_PER_POINT),
            BufferedImage.TYPE_INT_RGB);
    Graphics2D graphics = image.createGraphics();
    graphics.scale(PIXELS_PER_POINT, PIXELS_PER_POINT);
    layOut(chart).draw(graphics, new Rectangle2D.Double(0, 0, WIDTH, height));
    graphics.dispose();
    try {
      return Optional.of(ChartUtils.encodeAsPNG(image));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean hasFonts() {
    try {
      return Look.SMALL.getStringBounds("0", new FontRenderContext(null, true, true)).getWidth()
          > 0;
    } catch (LinkageError | InternalError | RuntimeException e) {
      LoggerFactory.getLogger(ChartImage.class).warn("Java cannot draw text: {}", e.toString());
      return false;
    }
  }

  private static JFreeChart layOut(Chart chart) {
    JFreeChart picture = new JFreeChart(null, Look.TITLE, plot(chart), false);
    picture.setBackgroundPaint(Color.WHITE);
    picture.setPadding(new RectangleInsets(16, 14, 10, 32));
    picture
        .getRenderingHints()
        .put(RenderingHints.KEY_TEXT_ANTIALIASING, RenderingHints.VALUE_TEXT_ANTIALIAS_ON);
    picture
        .getRenderingHints()
        .put(RenderingHints.KEY_FRACTIONALMETRICS, RenderingHints.VALUE_FRACTIONALMETRICS_ON);
    picture.setTitle(heading(chart.title(), Look.TITLE, Look.TEXT));
    if (!chart.notes().isEmpty()) {
      picture.addSubtitle(heading(String.join(" ", chart.notes()), Look.SMALL, Look.QUIET));
    }
    if (chart.series().size() > 1) {
      picture.addSubtitle(legend(chart));
    }
    return picture;
  }

  private static XYPlot plot(Chart chart) {
    XYPlot plot =
        new XYPlot(
            null,
            new TickedAxis(chart.x(), 0),
            new TickedAxis(chart.y(), chart.kind().fills() ? 0 : 0.01),
            null);
    plot.setOrientation(chart.horizontal() ? PlotOrientation.HORIZONTAL : PlotOrientation.VERTICAL);
    plot.getDomainAxis().setInverted(chart.horizontal());
    plot.getDomainAxis().setTickMarksVisible(!(chart.x().scale() instanceof Scale.Categories));
    plot.getRangeAxis().setTickMarksVisible(false);
    plot.getRangeAxis().setAxisLineVisible(false);
    plot.setRangeAxisLocation(AxisLocation.BOTTOM_OR_LEFT);
    plot.setBackgroundPaint(Color.WHITE);
    plot.setOutlineVisible(false);
    plot.setInsets(new RectangleInsets(18, 4, 4, 8));
    plot.setAxisOffset(RectangleInsets.ZERO_INSETS);
    plot.setDomainGridlinesVisible(chart.kind() == ChartKind.SCATTER);
    plot.setDomainGridlinePaint(Look.GRID);
    plot.setDomainGridlineStroke(Look.THIN);
    plot.setRangeGridlinePaint(Look.GRID);
    plot.setRangeGridlineStroke(Look.THIN);
    plot.setRangeZeroBaselineVisible(chart.y().min() < 0);
    plot.setRangeZeroBaselinePaint(Look.EDGE);
    plot.setDatasetRenderingOrder(DatasetRenderingOrder.FORWARD);
    new Marks(chart, plot).add();
    return plot;
  }

  private static TextTitle heading(String text, Font font, Color color) {
    TextTitle heading = new TextTitle(text, font);
    heading.setPaint(color);
    heading.setHorizontalAlignment(HorizontalAlignment.LEFT);
    heading.setTextAlignment(HorizontalAlignment.LEFT);
    heading.setPadding(0, 6, 4, 0);
    return heading;
  }

  private static LegendTitle legend(Chart chart) {
    LegendItemCollection items = new LegendItemCollection();
    for (Series series : chart.series()) {
      items.add(
          new LegendItem(
              Words.shorten(series.name(), 40),
              null,
              null,
              null,
              new Rectangle2D.Double(-5, -5, 10, 10),
              Color.decode(series.color())));
    }
    LegendTitle legend = new LegendTitle(() -> items);
    legend.setPosition(RectangleEdge.TOP);
    legend.setHorizontalAlignment(HorizontalAlignment.LEFT);
    legend.setItemFont(Look.SMALL);
    legend.setItemPaint(Look.TEXT);
    legend.setItemLabelPadding(new RectangleInsets(2, 4, 2, 14));
    legend.setMargin(4, 4, 0, 0);
    return legend;
  }
}
