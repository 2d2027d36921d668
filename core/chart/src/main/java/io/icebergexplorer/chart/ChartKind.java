package io.icebergexplorer.chart;

/** The ways to draw rows. */
public enum ChartKind {
  LINE,
  BAR,
  AREA,
  SCATTER,
  HISTOGRAM;

  /** Whether a value is shown by its extent, so that its axis must start at zero. */
  boolean fills() {
    return this == BAR || this == AREA || this == HISTOGRAM;
  }

  boolean hasBars() {
    return this == BAR || this == HISTOGRAM;
  }
}
