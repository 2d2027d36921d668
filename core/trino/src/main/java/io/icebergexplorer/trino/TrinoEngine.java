package io.icebergexplorer.trino;

import com.google.common.math.LongMath;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.EngineLimits;
import io.icebergexplorer.config.TrinoConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.engine.Engine;
import io.icebergexplorer.query.engine.PricedQuery;
import io.icebergexplorer.query.engine.QueryContext;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.text.ByteSizes;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Trino cluster. Its price is an estimate, which it is stopped for passing, though late. */
public final class TrinoEngine implements Engine {
  public static final String NAME = "trino";
  private static final String LIMITS = "engines.trino.limits";
  // Nothing that is sent to a cluster is free.
  private static final long LEAST_MARGIN = 64 * ByteSizes.KIB;

  private final Config config;
  private final TrinoConfig trino;
  private final DiskCache cache;
  private final FileEnds ends;
  private @Nullable Cluster cluster;

  public TrinoEngine(Config config, TrinoConfig trino, DiskCache cache) {
    this.config = config;
    this.trino = trino;
    this.cache = cache;
    this.ends = new FileEnds(cache);
  }

  @Override
  public String name() {
    return NAME;
  }

  /** Trino does not count its requests, so those limits meet only the footers read for a price. */
  @Override
  public Budget budget(Call call) {
    EngineLimits limits = limits(call);
    return new Budget(
        NAME,
        key -> key.endsWith("_requests") ? call.limitPath(key) : limitPath(call, key),
        true,
        new Cost(limits.askAboveBytes(), call.limits().askAboveRequests()),
        limits.unaskedBytesPerDay(),
        new Cost(limits.refuseAboveBytes(), call.limits().refuseAboveRequests()),
        limits.bytesPerDay(),
        Optional.empty());
  }

  @Override
  public PricedQuery price(QuerySpec spec, QueryContext context) {
    // Trino runs under one identity, and even its plans and errors tell of tables and columns.
    if (context.lakehouse().isLimited()) {
      throw ErrorCode.FORBIDDEN.error(
          "Trino cannot apply the limits on what you may see, so nothing is sent to it. Leave engine out.");
    }
    Duration timeout = limits(context.call()).timeout();
    context
        .call()
        .retime(
            timeout,
            "Stopped on Trino after %s s (%s). Ask for less, or have the limit raised."
                .formatted(timeout.toSeconds(), limitPath(context.call(), "timeout_seconds")));
    Cancellation cancellation = context.call().cancellation();
    TrinoSql sql = TrinoSql.check(spec.sql(), cancellation);
    Cluster target = cluster();
    String capped = sql.limitedTo(context.rows() + 1L);
    TrinoPlan plan =
        target.readOnly(
            cancellation,
            session ->
                TrinoPlan.read(
                    options ->
                        target.text(
                            session, "EXPLAIN (" + options + ")\n" + capped, cancellation)));
    Estimator.Estimate estimate =
        new Estimator(trino, config.limits(), cache, ends, context).of(spec, plan);
    long margin =
        Math.max(LEAST_MARGIN, (long) (estimate.bytes() * (trino.priceMarginPercent() / 100.0)));
    Price price =
        Price.of(
            new Cost(LongMath.saturatedAdd(estimate.bytes(), margin), 0),
            Optional.of(new Cost(estimate.bytes(), 0)),
            config.rates());
    return new TrinoQuery(
        spec, sql, price, estimate.report(), target, new TrinoCells(config.timeZone()), context);
  }

  /** Trino reads tables as they are when it starts, so a plan is priced again as they are now. */
  @Override
  public PricedQuery restore(Plans.Saved plan, QueryContext context) {
    return price(plan.spec(), context);
  }

  @Override
  public Optional<String> offerAfterRefusal(Call call) {
    return Optional.of(
        "Trino is set up for larger queries, up to %s: send it again with engine \"%s\", in Trino's dialect."
            .formatted(ByteSizes.format(limits(call).refuseAboveBytes()), NAME));
  }

  @Override
  public synchronized void close() {
    if (cluster != null) {
      cluster.close();
    }
  }

  private EngineLimits limits(Call call) {
    return trino.limits().forCaller(call.caller().name(), call.caller().groups());
  }

  private String limitPath(Call call, String key) {
    return trino
        .limits()
        .overrides()
        .of(call.caller().name(), call.caller().groups())
        .path(LIMITS, key);
  }

  /** Made on first use, which keeps Trino's client out of the start-up. */
  private synchronized Cluster cluster() {
    if (cluster == null) {
      cluster = new Cluster(trino, config.timeZone());
    }
    return cluster;
  }
}
