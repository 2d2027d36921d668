package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.tools.Description;
import java.util.List;

/** The part of a result that marks it as an estimate. */
public record Approximate(
    @Description("The chance that an interval holds the true value.") double confidence,
    @Description("The share that is read of the rows which metadata cannot rule out.")
        double sampledShare,
    @Description(
            "Shaped as rows: [low, high] for an estimated cell, else null. An open end is null.")
        @Masking(Masking.Level.NOTHING)
        List<List<JsonNode>> intervals) {

  public static Approximate of(Approximation approximation) {
    return new Approximate(
        approximation.confidence(), approximation.sampledShare(), approximation.intervals());
  }
}
