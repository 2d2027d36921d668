package io.icebergexplorer.e2e.bench;

import com.fasterxml.jackson.annotation.JsonIgnore;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** All that a run measured. */
record Results(
    List<Series> series,
    Map<String, Double> figures,
    Set<String> disagreements,
    @JsonIgnore Map<String, List<List<String>>> firstAnswers) {
  /** The runs of one query on one engine. */
  record Series(
      String part, String query, String engine, List<Double> seconds, List<Cost> traffic) {
    double median() {
      return com.google.common.math.Quantiles.median().compute(seconds);
    }

    Cost lastTraffic() {
      return traffic.get(traffic.size() - 1);
    }
  }

  Results() {
    this(new ArrayList<>(), new LinkedHashMap<>(), new LinkedHashSet<>(), new HashMap<>());
  }

  List<Series> of(String part) {
    return series.stream().filter(each -> each.part().equals(part)).toList();
  }

  void add(String part, String query, String engine, double seconds, Cost traffic) {
    Series runs =
        of(part).stream()
            .filter(each -> each.query().equals(query) && each.engine().equals(engine))
            .findFirst()
            .orElseGet(
                () -> {
                  series.add(new Series(part, query, engine, new ArrayList<>(), new ArrayList<>()));
                  return series.get(series.size() - 1);
                });
    runs.seconds().add(seconds);
    runs.traffic().add(traffic);
  }

  interface Measurement {
    void take() throws Exception;
  }

  /** A failure fails the run, but does not lose the rest of its figures. */
  void attempt(String name, Measurement measurement) {
    try {
      measurement.take();
    } catch (Exception | AssertionError e) {
      System.err.println(name + " failed: " + e);
      disagreements.add(name + " failed: " + Words.shorten(e.toString(), 500));
    }
  }

  void figure(String name, double value) {
    figures.put(name, value);
  }

  /** Compares an answer with the first that any engine gave, in whatever order. */
  void check(String part, Workload.Query query, String engine, List<List<String>> answer) {
    // Engines print times and structs differently, and the first column names the row.
    List<List<String>> rows =
        query.sql().startsWith("SELECT * ")
            ? answer.stream().map(row -> row.subList(0, 1)).toList()
            : answer;
    List<List<String>> first = firstAnswers.computeIfAbsent(part + query.name(), key -> rows);
    boolean agrees =
        rows.size() == first.size()
            && !rows.isEmpty()
            && (query.anyRows()
                || first.stream()
                    .allMatch(
                        expected ->
                            rows.stream()
                                .anyMatch(
                                    row ->
                                        row.size() == expected.size()
                                            && IntStream.range(0, row.size())
                                                .allMatch(
                                                    i -> same(row.get(i), expected.get(i))))));
    if (!agrees) {
      disagreements.add(
          part
              + ", "
              + query.name()
              + ": "
              + engine
              + " gave "
              + Words.shorten(rows.toString(), 300)
              + ", not "
              + Words.shorten(first.toString(), 300));
    }
  }

  /**
   * Fractions need agree only to the last place of the one with fewer, since engines divide to
   * different scales.
   */
  private static boolean same(String left, String right) {
    if (!Stream.of(left, right)
        .allMatch(text -> text != null && text.matches("-?\\d+\\.\\d+(E-?\\d+)?"))) {
      return Objects.equals(left, right);
    }
    BigDecimal one = new BigDecimal(left);
    BigDecimal other = new BigDecimal(right);
    return one.subtract(other).abs().doubleValue()
        <= Math.max(
            one.ulp().max(other.ulp()).doubleValue() / 1.9, Math.abs(one.doubleValue()) * 1e-11);
  }
}
