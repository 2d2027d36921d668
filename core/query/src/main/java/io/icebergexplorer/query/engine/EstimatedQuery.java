package io.icebergexplorer.query.engine;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.result.Approximation;
import io.icebergexplorer.query.result.RowCap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;

/** A plan that reads a sample, through the gate as any other, and estimates the answer from it. */
record EstimatedQuery(PricedQuery sample, PlannedEstimate planned) implements PricedQuery {
  @Override
  public QuerySpec spec() {
    return sample.spec();
  }

  @Override
  public Price price() {
    return sample.price();
  }

  @Override
  public Optional<Cost> worstCase() {
    return Optional.empty();
  }

  @Override
  public PlanReport report() {
    return sample.report();
  }

  @Override
  public Optional<PlannedEstimate> estimate() {
    return Optional.of(planned);
  }

  /** The way to a cheaper estimate is a lower max_bytes. */
  @Override
  public List<Alternative> alternatives() {
    return List.of();
  }

  /** There is no profile, since an estimate takes many statements. */
  @Override
  public Outcome run(RowCap cap, boolean profile) {
    AtomicReference<Approximation> approximation = new AtomicReference<>();
    Outcome outcome =
        sample.runInto(
            (session, plan, folder) -> {
              PlannedEstimate.Result result = planned.compute(session, folder, cap);
              approximation.set(result.approximation());
              return result.table();
            });
    return new Outcome(
        outcome.table(),
        outcome.tier(),
        outcome.rowsScanned(),
        List.of(),
        Optional.of(requireNonNull(approximation.get())),
        outcome.warnings());
  }

  @Override
  public Outcome runInto(ResultSink sink) {
    throw ErrorCode.UNSUPPORTED.error(
        "This plan is for an estimate, whose rows would lose their intervals here. Call run_query with it, or pass the SQL for the exact rows.");
  }
}
