package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.SamplePin;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** A query with the sample that it will be estimated from. */
public final class PlannedEstimate {
  public static final double CONFIDENCE = Margin.CONFIDENCE;

  private final EstimableQuery query;
  private final Frame frame;
  private final Sample sample;
  private final SamplePin pin;
  private final QueryPlan plan;
  private final Function<PlannedFile, Optional<Footer>> footers;

  /** The estimated rows, and what makes them an estimate. */
  public record Result(ResultTable table, Approximation approximation) {}

  PlannedEstimate(
      EstimableQuery query,
      Frame frame,
      Sample sample,
      SamplePin pin,
      Function<PlannedFile, Optional<Footer>> footers) {
    this.query = query;
    this.frame = frame;
    this.sample = sample;
    this.pin = pin;
    this.plan = query.reading(sample);
    this.footers = footers;
  }

  /** Reads the sample, and the other tables whole. */
  public QueryPlan plan() {
    return plan;
  }

  List<PlannedFile> sampledFiles() {
    return plan.scans().get(query.scanIndex()).files();
  }

  public SamplePin pin() {
    return pin;
  }

  /** The share that is read of the rows which metadata can neither rule out nor answer for. */
  public double sampledShare() {
    double share =
        sample.blocks().stream().mapToDouble(SampleBlock::rowsRead).sum()
            / Frame.rows(frame.candidates())
            * frame.listedShare();
    return new BigDecimal(share).round(new MathContext(3)).doubleValue();
  }

  /** Such as "a random 5% of the rows of sales.orders (20 of 400 blocks)". */
  public String sampleInWords() {
    Scan scan = query.scan();
    return "a random %s%% of the rows of %s%s (%s of %s)"
        .formatted(
            BigDecimal.valueOf(sampledShare())
                .movePointRight(2)
                .round(new MathContext(2))
                .stripTrailingZeros()
                .toPlainString(),
            scan.source().name(),
            scan.summary().isPresent()
                ? " that metadata cannot count"
                : scan.filter().canPrune() ? " that can match" : "",
            Words.number(sample.blocks().size()),
            Words.count(frame.blocks(), "block"));
  }

  /** Computes it in a session that has the views of {@link #plan}. */
  public Result compute(Session session, Path folder, RowCap cap) {
    Weights weights = new Weights(sample, plan.scans().get(query.scanIndex()), footers);
    Estimator estimator = new Estimator(query, frame.keys(), weights, countsAreKnown(), session);
    ResultTable table =
        ResultSink.under(cap).take(session, plan.running(estimator.answerSql()), folder);
    List<List<JsonNode>> intervals = estimator.intervals(table.rows());
    return new Result(
        table, new Approximation(CONFIDENCE, sampledShare(), intervals, inWords(intervals)));
  }

  /** Whether each stratum lies in one group, and all of its rows are counted. */
  private boolean countsAreKnown() {
    boolean grouped = query.groupings() > 0;
    return query.countsTableRows()
        && (!grouped || (sample.labelled() && frame.keys().keys().size() == query.groupings()))
        && sample.strata().stream()
            .filter(stratum -> !stratum.isReadWhole())
            .allMatch(
                stratum ->
                    stratum.blocks().stream()
                        .allMatch(
                            block ->
                                block.allRowsPass()
                                    && (!grouped || block.label().isPresent())
                                    && block.label().equals(stratum.blocks().get(0).label())));
  }

  private String inWords(List<List<JsonNode>> intervals) {
    long open =
        intervals.stream()
            .flatMap(List::stream)
            .filter(interval -> interval.valueStream().anyMatch(JsonNode::isNull))
            .count();
    return "This is an estimate from "
        + sampleInWords()
        + ", with 95% intervals."
        + (query.groupings() > 0
            ? " Rare groups may be missing."
            : " Rare rows may have been missed.")
        + (query.groupings() > 0 && query.choosesByEstimate()
            ? " Rows with close figures may be in the wrong order, or wrongly kept or left out."
            : "")
        + (open == 0
            ? ""
            : " Do not rely on a figure whose interval is open (%s of %s): the sample cannot bound it."
                .formatted(
                    Words.number(open),
                    Words.number(
                        intervals.stream()
                            .flatMap(List::stream)
                            .filter(JsonNode::isArray)
                            .count())));
  }
}
