package io.icebergexplorer.chart;

import java.awt.BasicStroke;
import java.awt.Color;
import java.awt.Font;

/** The fonts and colours of the picture, which are those of the page's light theme. */
final class Look {
  static final Font TITLE = new Font(Font.SANS_SERIF, Font.BOLD, 18);
  static final Font LABEL = new Font(Font.SANS_SERIF, Font.PLAIN, 13);
  static final Font SMALL = new Font(Font.SANS_SERIF, Font.PLAIN, 12);
  static final Color TEXT = Color.decode("#17202c");
  static final Color QUIET = Color.decode("#586576");
  static final Color EDGE = Color.decode("#b4bdca");
  static final Color GRID = Color.decode("#e1e6ed");
  static final BasicStroke THIN = new BasicStroke(1);

  private Look() {}
}
