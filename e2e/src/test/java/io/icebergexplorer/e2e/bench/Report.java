package io.icebergexplorer.e2e.bench;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.text.ByteSizes;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The results as Markdown tables. */
final class Report {
  private Report() {}

  static String markdown(Results results) {
    StringBuilder text = new StringBuilder("Median seconds (least–most), requests and bytes.\n");
    results.series().stream()
        .map(Results.Series::part)
        .distinct()
        .forEach(
            part ->
                text.append("\n### ").append(part).append("\n\n").append(table(results.of(part))));
    text.append('\n');
    results
        .figures()
        .forEach(
            (name, value) -> text.append(String.format(Locale.ROOT, "%s: %.3f%n", name, value)));
    text.append(
        results.disagreements().isEmpty()
            ? "All answers agree."
            : "FAILURES AND DIFFERING ANSWERS:\n" + String.join("\n", results.disagreements()));
    return text.toString();
  }

  private static String table(List<Results.Series> all) {
    Map<String, List<Results.Series>> byEngine =
        all.stream()
            .collect(groupingBy(Results.Series::engine, LinkedHashMap::new, Collectors.toList()));
    List<Results.Series> ours = byEngine.get(Explorer.NAME);
    byEngine.values().removeIf(series -> series.size() != ours.size());
    List<String> lines =
        new ArrayList<>(
            List.of(
                "| | " + String.join(" | ", byEngine.keySet()) + " |",
                "|---".repeat(byEngine.size() + 1) + "|"));
    for (int i = 0; i < ours.size(); i++) {
      int query = i;
      lines.add(
          row(
              ours.get(i).query(),
              byEngine.values().stream().map(series -> cell(series.get(query)))));
    }
    lines.add(
        row(
            "Time over ours, geometric mean",
            byEngine.values().stream().map(series -> ratio(series, ours, Results.Series::median))));
    if (ours.stream().anyMatch(series -> series.lastTraffic().requests() > 0)) {
      lines.add(
          row(
              "Time over ours, at the least",
              byEngine.values().stream()
                  .map(
                      series ->
                          String.format(
                              Locale.ROOT,
                              "%.2f",
                              IntStream.range(0, ours.size())
                                  .mapToDouble(i -> series.get(i).median() / ours.get(i).median())
                                  .min()
                                  .orElseThrow()))));
      // A query that made no request counts as one, so that the mean stays finite.
      lines.add(
          row(
              "Requests over ours, geometric mean",
              byEngine.values().stream()
                  .map(
                      series ->
                          ratio(
                              series, ours, each -> Math.max(1, each.lastTraffic().requests())))));
    }
    return String.join("\n", lines) + "\n";
  }

  private static String row(String label, Stream<String> cells) {
    return cells.collect(joining(" | ", "| " + label + " | ", " |"));
  }

  private static String cell(Results.Series series) {
    Cost traffic = series.lastTraffic();
    return String.format(
            Locale.ROOT,
            "**%.3f** (%.3f–%.3f)",
            series.median(),
            Collections.min(series.seconds()),
            Collections.max(series.seconds()))
        + (traffic.requests() == 0
            ? ""
            : ", " + traffic.requests() + ", " + ByteSizes.format(traffic.bytes()));
  }

  private static String ratio(
      List<Results.Series> theirs,
      List<Results.Series> ours,
      ToDoubleFunction<Results.Series> measure) {
    return String.format(
        Locale.ROOT,
        "%.2f",
        Math.exp(
            IntStream.range(0, ours.size())
                .mapToDouble(
                    i ->
                        Math.log(
                            measure.applyAsDouble(theirs.get(i))
                                / measure.applyAsDouble(ours.get(i))))
                .average()
                .orElseThrow()));
  }
}
