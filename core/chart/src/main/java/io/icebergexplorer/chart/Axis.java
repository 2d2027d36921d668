package io.icebergexplorer.chart;

import java.util.List;

/** An axis, with its range and its ticks. */
public record Axis(String label, Scale scale, double min, double max, List<Tick> ticks) {
  /** A labelled place. */
  public record Tick(double value, String label) {}
}
