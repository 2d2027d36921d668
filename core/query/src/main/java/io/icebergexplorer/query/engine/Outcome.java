package io.icebergexplorer.query.engine;

import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.ResultTable;
import java.util.List;
import java.util.Optional;

/**
 * What an engine computed.
 *
 * @param operators the operator tree as indented lines, if it was asked for
 * @param warnings those that only the rows could tell
 */
public record Outcome(
    ResultTable table,
    Tier tier,
    long rowsScanned,
    List<String> operators,
    Optional<Approximation> approximation,
    List<Warning> warnings) {

  /** An exact answer. */
  public Outcome(ResultTable table, Tier tier, long rowsScanned, List<String> operators) {
    this(table, tier, rowsScanned, operators, Optional.empty(), List.of());
  }

  /** Whether the answer needed any data file. */
  public enum Tier {
    METADATA,
    SCAN
  }
}
