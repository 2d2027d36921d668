package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.estimate.SampleFit;
import io.icebergexplorer.query.estimate.SampleFitter;
import io.icebergexplorer.query.estimate.SamplePlanner;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Ledger;
import io.icebergexplorer.query.plan.Planner;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Rewrites;
import io.icebergexplorer.query.report.Verdict;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Prices cheaper relatives of an expensive query.
 *
 * @param pricer quotes from manifests and the cache alone
 * @param inFull prices as for a query of its own, with its stages and the footers and indexes that
 *     it needs
 */
record Alternatives(
    DuckDb duckDb,
    Planner planner,
    Config config,
    QueryContext context,
    Function<QueryPlan, Quote> pricer,
    Function<QueryPlan, PricedQuery> inFull,
    SamplePlanner samples) {
  private static final Logger LOG = LoggerFactory.getLogger(Alternatives.class);
  private static final long SEED_OF_OFFERS = 0;

  List<Alternative> to(StagedQuote staged) {
    Quote quote = staged.whole();
    List<List<Rewrites.Rewrite>> ladders =
        duckDb.plan(
            context.call().caller(),
            context.call().cancellation(),
            session ->
                Rewrites.of(
                    quote, staged.stage().isPresent(), session, context.call().limits().maxRows()));
    return Stream.concat(
            ladders.stream().flatMap(ladder -> best(ladder, quote).stream()),
            estimate(quote).stream())
        .toList();
  }

  /**
   * The estimate that runs without a question, or else the smallest. Its run draws afresh, so its
   * price is the limit that any draw keeps to.
   */
  private Optional<Alternative> estimate(Quote exact) {
    try {
      Budget budget = context.account().budget();
      Ledger.Totals today = context.account().today();
      Cost unasked = budget.unaskedRoom(today);
      SampleFitter fitter = samples.forOffer(exact, unasked);
      SampleFit first = fitter.fit(() -> unasked, SEED_OF_OFFERS);
      Optional<Cost> larger =
          first instanceof SampleFit.NeedsRoom needs
              ? needs.bytes().map(bytes -> budget.withMaxBytes(bytes).sampleRoom(today))
              : Optional.empty();
      Cost room = larger.orElse(unasked);
      SampleFit fit = larger.isPresent() ? fitter.fit(() -> room, SEED_OF_OFFERS) : first;
      if (fit instanceof SampleFit.Priced priced) {
        // No draw takes more requests than all the blocks would, each fetched by itself.
        long requests =
            FileRead.ceiling(
                    exact.reads().stream()
                        .filter(read -> !read.requests().isEmpty())
                        .limit(room.requests())
                        .map(read -> read.inAnyStages().closing(List.of()))
                        .toList())
                .requests();
        Quote quote = priced.quote();
        return Optional.of(
            offer(
                priced.estimate(),
                room.min(new Cost(room.bytes(), requests).max(quote.ceiling())),
                quote.estimate().orElse(quote.ceiling())));
      }
      return fit instanceof SampleFit.Likely likely
          ? Optional.of(offer(likely.estimate(), room, likely.cost()))
          : Optional.empty();
    } catch (ExplorerException e) {
      context.call().cancellation().check();
      LOG.debug("Not offering an estimate", e);
      return Optional.empty();
    }
  }

  private Alternative offer(PlannedEstimate estimate, Cost most, Cost likely) {
    Optional<Long> maxBytes =
        Optional.of(most.bytes())
            .filter(bytes -> bytes != context.account().budget().askAbove().bytes());
    return new Alternative(
        estimate.plan().spec().sql().strip(),
        "Gives an estimate with 95% intervals, from "
            + estimate.sampleInWords()
            + ". "
            + Alternative.RUN_AS_ESTIMATE
            + maxBytes.map(bytes -> Alternative.WITH_MAX_BYTES + bytes).orElse("")
            + ".",
        context.account().judge(most, Optional.empty()).verdict(),
        Price.of(most, Optional.of(likely), config.rates()),
        Optional.empty(),
        Optional.of(true),
        maxBytes);
  }

  /** The mildest rewrite that runs without a question, or else the cheapest. */
  private Optional<Alternative> best(List<Rewrites.Rewrite> mildestFirst, Quote original) {
    Optional<Alternative> best = Optional.empty();
    for (Rewrites.Rewrite rewrite : mildestFirst) {
      Optional<Alternative> priced =
          price(rewrite, original)
              .filter(other -> other.price().bytes() <= original.ceiling().bytes() * 0.75);
      best = priced.isPresent() ? priced : best;
      if (best.filter(other -> other.verdict().compareTo(Verdict.ALLOWED) <= 0).isPresent()) {
        break;
      }
    }
    return best;
  }

  private Optional<Alternative> price(Rewrites.Rewrite rewrite, Quote original) {
    try {
      QueryPlan plan =
          planner.plan(
              new QuerySpec(rewrite.sql(), original.plan().spec().clock(), List.of()),
              context.lakehouse(),
              context.call());
      if (rewrite.readsFewPages()) {
        PricedQuery query = inFull.apply(plan);
        return Optional.of(offer(rewrite, query.price(), query.worstCase()));
      }
      Quote quote = pricer.apply(plan);
      return Optional.of(
          offer(
              rewrite,
              Price.of(quote.ceiling(), quote.estimate(), config.rates()),
              Optional.empty()));
    } catch (ExplorerException e) {
      context.call().cancellation().check();
      LOG.debug("Not offering {}", rewrite.sql(), e);
      return Optional.empty();
    }
  }

  private Alternative offer(Rewrites.Rewrite rewrite, Price price, Optional<Cost> worstCase) {
    return new Alternative(
        rewrite.sql(),
        rewrite.differs(),
        context.account().judge(price.cost(), worstCase).verdict(),
        price,
        worstCase,
        Optional.empty(),
        Optional.empty());
  }
}
