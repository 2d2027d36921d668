package io.icebergexplorer.tools.stats;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.tools.Description;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What {@code column_stats} says of one column. */
record ColumnProfile(
    String name,
    String type,
    long nulls,
    @Description("Without null. Absent from an estimate.") Optional<Long> distinct,
    Optional<JsonNode> min,
    Optional<JsonNode> max,
    Optional<JsonNode> mean,
    @Description("p5, p25, p50, p75 and p95, each a value that occurs.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, JsonNode> quantiles,
    @Description(
            "The most frequent first, or with matching the nearest. Empty if none of many values repeats.")
        List<Frequency> topValues,
    @Description(
            "In an estimate, [low, high] for nulls, mean and each quantile. An open end is null.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        Map<String, JsonNode> intervals) {
  static final List<Integer> PERCENTILES = List.of(5, 25, 50, 75, 95);

  record Frequency(
      JsonNode value,
      long count,
      @Description("[low, high] of an estimated count.") Optional<JsonNode> interval) {}
}
