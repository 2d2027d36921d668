package io.icebergexplorer.query.engine;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.plan.OpenPivot;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/**
 * A query with a PIVOT whose columns only the data can tell.
 *
 * @param first finds the values
 * @param rest the most that can be read after that
 * @param next prices the query once its values are listed
 */
record PivotQuery(
    OpenPivot pivot,
    PricedQuery first,
    Cost rest,
    Quoter quoter,
    Function<QuerySpec, PricedQuery> next)
    implements PricedQuery {
  private static final String STAGES =
      "The first stage reads the PIVOT's rows, and finds the values that become its columns.";

  @Override
  public QuerySpec spec() {
    return first.spec();
  }

  @Override
  public Price price() {
    return first.price();
  }

  @Override
  public Optional<Cost> worstCase() {
    return Optional.of(first.worstCase().orElse(first.price().cost()).plus(rest));
  }

  @Override
  public PlanReport report() {
    PlanReport report = first.report();
    return new PlanReport(
        report.scans(),
        report.warnings(),
        Optional.of(STAGES + report.stages().map(more -> " " + more).orElse("")));
  }

  @Override
  public List<Alternative> alternatives() {
    return List.of();
  }

  @Override
  public Outcome run(RowCap cap, boolean profile) {
    return filled().run(cap, profile);
  }

  @Override
  public Outcome runInto(ResultSink sink) {
    return filled().runInto(sink);
  }

  private PricedQuery filled() {
    worstCase().ifPresent(quoter::promiseUnlessGiven);
    AtomicReference<String> sql = new AtomicReference<>();
    first.runInto(
        (session, plan, folder) -> {
          sql.set(pivot.filled(session, plan));
          return ResultTable.NONE;
        });
    quoter.endFirstStage();
    return next.apply(new QuerySpec(requireNonNull(sql.get()), spec().clock(), spec().pins()));
  }
}
