package io.icebergexplorer.query;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.SourceTables;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.engine.Engine;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.gate.Approvals;
import io.icebergexplorer.query.gate.Ledger;
import io.icebergexplorer.query.gate.LedgerFile;
import io.icebergexplorer.query.gate.LedgerRetention;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.storage.DataAccess;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.stream.Stream;

/** What the queries of all calls share. Nothing is opened before a query needs it. */
public final class QueryService implements AutoCloseable {
  private static final int MOST_KEPT_RESULTS = 100;

  /** A plan belongs to one caller. */
  record PlanKey(String caller, String id) {}

  /** A plan's result, and what it came from. */
  record Analyzed(Outcome outcome, SourceTables sources) {}

  private final Config config;
  private final DataAccess data;
  private final EmbeddedEngine embedded;
  private final List<Engine> engines;
  private final LedgerFile ledgerFile;
  private final LedgerRetention retention;
  private final Plans plans;
  private final Approvals approvals = new Approvals();
  private final KeptResults keptResults = new KeptResults();
  private final Cache<PlanKey, Analyzed> analyzed =
      Caffeine.newBuilder().maximumSize(MOST_KEPT_RESULTS).expireAfterWrite(Plans.LIFETIME).build();

  /** The service closes the engines. Only its gate may hold {@code data}. */
  public QueryService(
      Config config, DataAccess data, EmbeddedEngine embedded, List<Engine> remote) {
    this.config = config;
    this.data = data;
    this.embedded = embedded;
    this.engines = Stream.<Engine>concat(Stream.of(embedded), remote.stream()).toList();
    this.ledgerFile = new LedgerFile(LedgerFile.in(config.stateDir()));
    this.retention = new LedgerRetention(ledgerFile, config.ledger(), config.timeZone());
    this.plans = new Plans(ledgerFile);
  }

  public Queries open(Lakehouse lakehouse, Call call) {
    retention.trimIfDue();
    return new Queries(
        this, lakehouse, call, new Ledger(ledgerFile, call.caller().name(), config.timeZone()));
  }

  public FairSlots.Load workers() {
    return embedded.duckDb().load();
  }

  @Override
  public void close() {
    engines.forEach(Engine::close);
    ledgerFile.close();
  }

  Config config() {
    return config;
  }

  DataAccess data() {
    return data;
  }

  EmbeddedEngine embedded() {
    return embedded;
  }

  List<Engine> engines() {
    return engines;
  }

  Engine engine(String name) {
    List<String> names = engines.stream().map(Engine::name).toList();
    return engines.stream()
        .filter(engine -> engine.name().equalsIgnoreCase(name.strip()))
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "There is no engine %s. This config has: %s. Others are set up under engines in the config."
                        .formatted(Words.shorten(name, 40), String.join(", ", names))));
  }

  Approvals approvals() {
    return approvals;
  }

  KeptResults keptResults() {
    return keptResults;
  }

  Plans plans() {
    return plans;
  }

  /** The results that EXPLAIN ANALYZE keeps for a later run. */
  Cache<PlanKey, Analyzed> analyzed() {
    return analyzed;
  }
}
