package io.icebergexplorer.query.result;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/**
 * What makes an answer an estimate.
 *
 * @param sampledShare the share that was read of the rows which metadata could not rule out
 * @param intervals has the shape of the rows. An estimated cell is {@code [low, high]}, in the form
 *     of its column and with null for an open end; any other cell is null
 * @param inWords sentences that say what was sampled, and how far the figures can be trusted
 */
public record Approximation(
    double confidence, double sampledShare, List<List<JsonNode>> intervals, String inWords) {

  /** The same for a page of the rows. */
  public Approximation ofRows(int from, int to) {
    return new Approximation(confidence, sampledShare, intervals.subList(from, to), inWords);
  }

  /** The same for a result that was cut to so many columns. */
  public Approximation ofFirstColumns(int columns) {
    return new Approximation(
        confidence,
        sampledShare,
        intervals.stream().map(row -> row.subList(0, columns)).toList(),
        inWords);
  }
}
