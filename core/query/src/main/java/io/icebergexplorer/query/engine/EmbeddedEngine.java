package io.icebergexplorer.query.engine;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.compute.Compute;
import io.icebergexplorer.query.dialect.DialectHints;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.estimate.SamplePlanner;
import io.icebergexplorer.query.fetch.Fetcher;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Permit;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.gate.QueryAccount;
import io.icebergexplorer.query.plan.OpenPivot;
import io.icebergexplorer.query.plan.Planner;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.sample.SampleRequest;
import io.icebergexplorer.query.sample.Sampler;
import io.icebergexplorer.query.sample.TableSample;
import io.icebergexplorer.query.stage.SubqueryStage;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** DuckDB over the column chunks that this process fetches. Its price is a ceiling. */
public final class EmbeddedEngine implements Engine {
  public static final String NAME = "embedded";

  /** Those for footers, and two for page indexes: the whole plan's and its first stage's. */
  private static final int MOST_PRICING_ROUNDS = GatedFetcher.MOST_ROUNDS + 2;

  private final Config config;
  private final DiskCache cache;
  private final FileEnds ends;
  private final DuckDb duckDb;
  private final Planner planner;

  public EmbeddedEngine(Config config, DiskCache cache) {
    this.config = config;
    this.cache = cache;
    this.ends = new FileEnds(cache);
    this.duckDb = new DuckDb(config);
    this.planner = new Planner(duckDb, config.timeZone());
  }

  public DuckDb duckDb() {
    return duckDb;
  }

  public Planner planner() {
    return planner;
  }

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public Budget budget(Call call) {
    return Budget.of(NAME, call);
  }

  @Override
  public PricedQuery price(QuerySpec spec, QueryContext context) {
    return price(spec, context, GatedFetcher.Occasion.NEW_PLAN);
  }

  @Override
  public PricedQuery priceToRun(QuerySpec spec, QueryContext context) {
    return price(spec, context, GatedFetcher.Occasion.DIRECT_RUN);
  }

  private PricedQuery price(QuerySpec spec, QueryContext context, GatedFetcher.Occasion occasion) {
    Quoter quoter = new Quoter(cache, ends, context);
    GatedFetcher gatedFetcher =
        new GatedFetcher(cache, ends, quoter, config.limits(), context, occasion);
    QueryPlan plan =
        withFreeSubqueries(planWithHints(spec, context), quoter, gatedFetcher, context);
    return exact(plan, quoter, gatedFetcher, context);
  }

  @Override
  public PricedQuery priceApproximately(
      QuerySpec spec, long seed, boolean runsAtOnce, QueryContext context) {
    Quoter quoter = new Quoter(cache, ends, context);
    GatedFetcher gatedFetcher =
        new GatedFetcher(
            cache, ends, quoter, config.limits(), context, GatedFetcher.Occasion.NEW_PLAN);
    return new ExactOrEstimate(
            context,
            quoter,
            samples(quoter, gatedFetcher, context),
            plan -> exact(plan, quoter, gatedFetcher, context),
            (whole, mayRead) ->
                PrunedPlan.of(
                    whole,
                    EmbeddedQuery.MOST_STAGES,
                    mayRead,
                    quoter,
                    gatedFetcher,
                    new Compute(duckDb, context.call())),
            sample -> query(sample, quoter, gatedFetcher, context, Optional.empty()))
        .price(
            withFreeSubqueries(planWithHints(spec, context), quoter, gatedFetcher, context),
            seed,
            runsAtOnce);
  }

  /**
   * An offer has a quoter of its own, since the query that was stopped may have been promised a
   * price.
   */
  private PricedQuery offered(QueryPlan plan, QueryContext context) {
    Quoter quoter = new Quoter(cache, ends, context);
    return exact(
        plan,
        quoter,
        new GatedFetcher(
            cache, ends, quoter, config.limits(), context, GatedFetcher.Occasion.NEW_PLAN),
        context);
  }

  private SamplePlanner samples(Quoter quoter, GatedFetcher gatedFetcher, QueryContext context) {
    return new SamplePlanner(
        duckDb,
        ends,
        config.timeZone(),
        context.call(),
        new GatedSamplePricing(quoter, gatedFetcher));
  }

  private PricedQuery exact(
      QueryPlan plan, Quoter quoter, GatedFetcher gatedFetcher, QueryContext context) {
    StagedQuote staged = quoter.of(plan, true);
    // Footers can change which stage comes first, and that stage may want other footers.
    for (int round = 0;
        round < MOST_PRICING_ROUNDS
            && (gatedFetcher.readFooters(staged.first())
                || gatedFetcher.readIndexes(staged.indexes()));
        round++) {
      staged = quoter.of(plan, true);
    }
    return query(staged, quoter, gatedFetcher, context, Optional.empty());
  }

  @Override
  public PricedQuery restore(Plans.Saved saved, QueryContext context) {
    Quoter quoter = new Quoter(cache, ends, context);
    GatedFetcher gatedFetcher =
        new GatedFetcher(
            cache, ends, quoter, config.limits(), context, GatedFetcher.Occasion.SAVED_PLAN);
    QueryPlan plan = withFreeSubqueries(plan(saved.spec(), context), quoter, gatedFetcher, context);
    Optional<PlannedEstimate> estimate =
        saved
            .sample()
            .map(
                pin ->
                    Optional.of(
                            PrunedPlan.of(
                                quoter.quote(plan),
                                pin.stages(),
                                Cost.ZERO::equals,
                                quoter,
                                gatedFetcher,
                                new Compute(duckDb, context.call())))
                        .filter(pruned -> pruned.stages() == pin.stages())
                        .flatMap(
                            pruned ->
                                samples(quoter, gatedFetcher, context).restore(pruned.plan(), pin))
                        .orElseThrow(GatedFetcher::lost));
    PricedQuery query =
        query(
            quoter.restore(estimate.map(PlannedEstimate::plan).orElse(plan), saved),
            quoter,
            gatedFetcher,
            context,
            Optional.of(saved.price())
                .filter(price -> price.exact() && saved.worstCase().isEmpty())
                .map(Price::cost));
    return estimate.<PricedQuery>map(planned -> new EstimatedQuery(query, planned)).orElse(query);
  }

  /** For a PIVOT without IN, the plan of its first stage. */
  private QueryPlan plan(QuerySpec spec, QueryContext context) {
    return OpenPivot.in(spec.sql())
        .map(pivot -> planner.planPivotValues(pivot, spec, context.lakehouse(), context.call()))
        .orElseGet(() -> planner.plan(spec, context.lakehouse(), context.call()));
  }

  private QueryPlan planWithHints(QuerySpec spec, QueryContext context) {
    try {
      return plan(spec, context);
    } catch (ExplorerException e) {
      throw DialectHints.addTo(
          e, spec.sql(), sql -> plan(new QuerySpec(sql, spec.clock(), List.of()), context));
    }
  }

  /** The plan, with the values that metadata gives for its subqueries put in their places. */
  private QueryPlan withFreeSubqueries(
      QueryPlan planned, Quoter quoter, GatedFetcher gatedFetcher, QueryContext context) {
    QueryPlan plan = planned;
    while (true) {
      Optional<SubqueryStage> free = SubqueryStage.free(plan);
      if (free.isEmpty()) {
        return plan;
      }
      Quote quote = quoter.quote(free.get().plan());
      plan =
          gatedFetcher
              .withoutFiles(
                  quote,
                  files ->
                      new Compute(duckDb, context.call())
                          .over(quote, files, session -> free.get().probe(quote, session)))
              .plan();
    }
  }

  private PricedQuery query(
      StagedQuote staged,
      Quoter quoter,
      GatedFetcher gatedFetcher,
      QueryContext context,
      Optional<Cost> promised) {
    Alternatives alternatives =
        new Alternatives(
            duckDb,
            planner,
            config,
            context,
            quoter::quote,
            plan -> offered(plan, context),
            samples(quoter, gatedFetcher, context));
    PricedQuery query =
        new EmbeddedQuery(
            staged,
            promised,
            quoter,
            gatedFetcher,
            new Compute(duckDb, context.call()),
            alternatives,
            config.rates());
    return OpenPivot.in(query.spec().sql())
        .<PricedQuery>map(
            pivot ->
                new PivotQuery(
                    pivot,
                    query,
                    quoter
                        .of(
                            planner.planAfterPivotValues(
                                pivot, query.spec(), context.lakehouse(), context.call()),
                            false)
                        .most(),
                    quoter,
                    next ->
                        query(
                            quoter.of(
                                withFreeSubqueries(
                                    planWithHints(next, context), quoter, gatedFetcher, context),
                                true),
                            quoter,
                            gatedFetcher,
                            context,
                            Optional.empty())))
        .orElse(query);
  }

  /** The lengths of those of a table's files that exist. Each costs a request of one byte. */
  public Map<String, Long> lengths(
      LoadedTable table, List<String> locations, QueryAccount account, Call call) {
    Permit permit = account.permit(new Cost(locations.size(), locations.size()), PlanReport.NONE);
    return new Fetcher(cache, ends, call).lengths(table.storage(), locations, permit);
  }

  public TableSample sample(
      LoadedTable table, SampleRequest request, QueryAccount account, Call call) {
    table.checkUnrestricted();
    Permit permit = account.permit(request.price(), PlanReport.NONE);
    try (Workspace workspace = cache.newWorkspace()) {
      return new Sampler(
              table,
              request,
              new Fetcher(cache, ends, call),
              permit,
              workspace,
              call.cancellation())
          .read();
    }
  }
}
