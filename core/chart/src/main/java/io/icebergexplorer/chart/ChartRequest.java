package io.icebergexplorer.chart;

import java.util.List;
import java.util.Optional;

/** What the caller says of a chart. The rest is chosen from the rows. */
public record ChartRequest(
    Optional<ChartKind> kind,
    Optional<String> x,
    List<String> y,
    Optional<String> series,
    Optional<String> title,
    Optional<Boolean> stacked) {}
