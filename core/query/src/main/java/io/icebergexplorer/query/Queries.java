package io.icebergexplorer.query;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.optional;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.Rates;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.engine.Engine;
import io.icebergexplorer.query.engine.GatedListing;
import io.icebergexplorer.query.engine.Outcome;
import io.icebergexplorer.query.engine.PricedQuery;
import io.icebergexplorer.query.engine.QueryContext;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Judgement;
import io.icebergexplorer.query.gate.Ledger;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.gate.QueryAccount;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.query.sample.SampleRequest;
import io.icebergexplorer.query.sample.TableSample;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.storage.FolderListing;
import io.icebergexplorer.text.Words;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Prices and runs SQL for one call. Every way to rows leads through the gate. */
public final class Queries {
  private static final int MOST_HISTORY = 10_000;

  /** A query that has its price, with the account that records what it goes on to fetch. */
  private record OpenQuery(PricedQuery query, QueryAccount account, long startNanos) {}

  private final QueryService service;
  private final Lakehouse lakehouse;
  private final Call call;
  private final Ledger ledger;
  private final String caller;
  private final AtomicReference<Cost> metadataOfQueries = new AtomicReference<>(Cost.ZERO);

  Queries(QueryService service, Lakehouse lakehouse, Call call, Ledger ledger) {
    this.service = service;
    this.lakehouse = lakehouse;
    this.call = call;
    this.ledger = ledger;
    this.caller = call.caller().name();
  }

  /** Only prices, and is never stopped by the gate. */
  public Explanation explain(QueryRequest request) {
    return priced(
        request,
        /* runsAtOnce= */ false,
        call.limits().maxRows(),
        Ledger.PRICED,
        open -> {
          PricedQuery query = open.query();
          Judgement judgement = judge(open);
          List<Alternative> alternatives =
              judgement.verdict().compareTo(Verdict.ALLOWED) > 0 ? query.alternatives() : List.of();
          return new Explanation(
              save(open),
              judgement,
              query.price(),
              query.worstCase(),
              open.account().spent(),
              query.report(),
              alternatives,
              Optional.empty(),
              remoteEngine(open),
              query.estimate());
        });
  }

  /** Runs the query through the gate, and keeps its result for {@link #runPlan}. */
  public Explanation analyze(QueryRequest request, RowCap cap) {
    return priced(
        request,
        /* runsAtOnce= */ false,
        cap.rows(),
        Ledger.DONE,
        open -> {
          PricedQuery query = open.query();
          Judgement judgement = judge(open);
          Answer answer = execute(open, cap, true);
          String id = save(open);
          service
              .analyzed()
              .put(
                  planKey(id),
                  new QueryService.Analyzed(answer.outcome(), lakehouse.sourceTables()));
          return new Explanation(
              id,
              judgement,
              answer.price(),
              query.worstCase(),
              answer.spent(),
              query.report(),
              List.of(),
              Optional.of(answer),
              remoteEngine(open),
              query.estimate());
        });
  }

  public Answer run(QueryRequest request, RowCap cap) {
    return priced(
        request,
        /* runsAtOnce= */ true,
        cap.rows(),
        Ledger.DONE,
        open -> execute(open, cap, false));
  }

  /** Runs SQL on the embedded engine, on the table states that the spec pins, into a sink. */
  public Answer runInto(QuerySpec spec, Optional<Long> maxBytes, ResultSink sink) {
    SqlParser.checkLimits(spec.sql());
    Engine engine = service.embedded();
    return onAccount(
        engine.budget(call).lowered(maxBytes),
        spec.sql(),
        Integer.MAX_VALUE,
        context -> engine.price(spec, context),
        Ledger.DONE,
        open -> execute(open, query -> query.runInto(sink)));
  }

  public Answer runPlanInto(String planId, Optional<Long> maxBytes, ResultSink sink) {
    return repriced(
        service.plans().find(caller, planId),
        maxBytes,
        RowCap.ofRows(Integer.MAX_VALUE),
        open -> execute(open, query -> query.runInto(sink)));
  }

  /** Keeps a result for its later pages, and gives its id. */
  public String keep(Answer answer, String request) {
    return service
        .keptResults()
        .put(caller, new KeptResults.Kept(answer, request, lakehouse.sourceTables()));
  }

  /** One of the caller's kept results, if they can still load the tables that it came from. */
  public KeptResults.Kept kept(String id) {
    KeptResults.Kept kept = service.keptResults().find(caller, id);
    lakehouse.checkStillVisible(kept.sources());
    return kept;
  }

  /** The name of the engine that a plan was priced for. */
  public String engineOf(String planId) {
    return service.plans().find(caller, planId).engine();
  }

  /** Refuses to take a plan to another engine than the one that it was priced for. */
  public void checkEngine(String planId, String engine) {
    String own = engineOf(planId);
    if (!service.engine(engine).name().equals(own)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Plan %s was priced for the engine %s. Leave engine out, or pass the SQL in place of the plan_id."
              .formatted(planId, own));
    }
  }

  /** Runs a plan on the snapshots and at the instant that it was priced for. */
  public Answer runPlan(String planId, Optional<Long> maxBytes, RowCap cap) {
    Plans.Saved plan = service.plans().find(caller, planId);
    QueryService.Analyzed kept = service.analyzed().getIfPresent(planKey(planId));
    // Computing again is free here, but a remote engine would read again.
    boolean enough =
        kept != null
            && (kept.outcome().table().isWhole()
                || (!plan.engine().equals(EmbeddedEngine.NAME)
                    && cap.rows()
                        <= service
                            .config()
                            .limits()
                            .forCaller(caller, call.caller().groups())
                            .maxRows()))
            && lakehouse.isStillVisible(kept.sources());
    return repriced(
        plan,
        maxBytes,
        cap,
        open -> enough ? answer(open, requireNonNull(kept).outcome()) : execute(open, cap, false));
  }

  /**
   * Runs a plan whose SQL and price the client has put to the person.
   *
   * @param price the plan's price or its worst case, which is all that this approves
   */
  public Answer confirm(String planId, String sql, Cost price, RowCap cap) {
    if (service.config().confirmation() != Config.Confirmation.CLIENT_PROMPT) {
      throw ErrorCode.FORBIDDEN.error("This server asks the person itself. Call run_query.");
    }
    Plans.Saved plan = service.plans().find(caller, planId);
    if (!sql.strip().equals(plan.spec().sql().strip())
        || !(price.equals(plan.price().cost()) || plan.worstCase().equals(Optional.of(price)))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The sql and price are not those of plan "
              + planId
              + ", so the user was shown something else. Pass them exactly as explain_query gave them.");
    }
    if (ledger.wasDeclined(plan.spec().sql(), Instant.now().minus(Plans.LIFETIME))) {
      throw ErrorCode.DECLINED.error(
          "The user declined this query a moment ago. Offer a cheaper one.");
    }
    service.plans().confirmOnce(caller, planId);
    return repriced(
        plan,
        Optional.empty(),
        cap,
        open -> {
          open.account().confirm(price);
          return execute(open, cap, false);
        });
  }

  /**
   * Finds the lengths of those of a table's files that exist. That passes the gate as a query does.
   */
  public Map<String, Long> lengths(LoadedTable table, List<String> locations) {
    return optional(
        "Verifying",
        "Without verify, only metadata is checked.",
        () ->
            withoutSql(
                table,
                "Check that the "
                    + Words.count(locations.size(), "file")
                    + " of "
                    + table.name()
                    + " exist",
                account -> service.embedded().lengths(table, locations, account, call)));
  }

  /** Reads a sample of a table's rows. That passes the gate as a query does. */
  public TableSample sample(LoadedTable table, SampleRequest request) {
    return optional(
        "The sample",
        "Without sample, the plan is made from metadata.",
        () ->
            withoutSql(
                table,
                "Read a sample of " + table.name() + " to plan its maintenance",
                account -> service.embedded().sample(table, request, account, call)));
  }

  /** Words the gate's refusal for work that the caller can do without. */
  private static <T> T optional(String subject, String wayForward, Supplier<T> work) {
    try {
      return work.get();
    } catch (ExplorerException e) {
      throw e.code().stoppedByGate()
          ? e.code()
              .error(
                  String.valueOf(e.getMessage())
                          .replace("The query would fetch", subject + " would fetch")
                      + " "
                      + wayForward)
          : e;
    }
  }

  /** Lists up to about so many files under a table's location. That passes the gate too. */
  public FolderListing list(LoadedTable table, long mostFiles) {
    if (lakehouse.hidesTables()) {
      throw ErrorCode.FORBIDDEN.error("it may hold files of tables that are hidden from you");
    }
    return withoutSql(
        table,
        "List the files under the location of " + table.name(),
        account -> GatedListing.of(table, mostFiles, account, call.cancellation()));
  }

  /** The person and the ledger are shown the purpose, as a comment in place of SQL. */
  private <T> T withoutSql(LoadedTable table, String purpose, Function<QueryAccount, T> work) {
    QueryAccount account =
        new QueryAccount(
            service.data(),
            ledger,
            service.approvals(),
            service.embedded().budget(call),
            lakehouse,
            call,
            "-- " + Words.visibleOnOneLine(purpose));
    account.concerns(List.of(table.name().toString()));
    String outcome = ErrorCode.UNAVAILABLE.text();
    try {
      T result = work.apply(account);
      outcome = Ledger.DONE;
      return result;
    } catch (ExplorerException e) {
      outcome = e.isCancellation() ? Ledger.CANCELLED : e.code().text();
      throw e;
    } finally {
      metadataOfQueries.accumulateAndGet(account.metadata(), Cost::plus);
      account.close(outcome);
    }
  }

  /** From the start of the day unless told otherwise. */
  public Usage usage(Optional<Instant> since, int mostQueries) {
    Instant start = since.orElse(ledger.startOfDay());
    return new Usage(
        start,
        ledger.endOfDay(),
        service.engines().stream()
            .map(engine -> engine.budget(call))
            .map(
                budget ->
                    new Usage.OfEngine(
                        budget,
                        ledger.totals(budget.engine(), ledger.startOfDay()),
                        ledger.totals(budget.engine(), start)))
            .toList(),
        ledger.metadataOfTools(ledger.startOfDay()),
        ledger.entries(start, mostQueries));
  }

  /** The caller's latest queries, the newest first. */
  public List<Ledger.Entry> history(Instant since) {
    return ledger.entries(since, MOST_HISTORY);
  }

  /** Reads a SQL condition on a table's columns. It reads no file. */
  public Filter filter(TableVersion table, String condition) {
    return service.embedded().planner().filter(table, condition, call);
  }

  /** Whether manifests alone answer a query. Finding that out opens no data file. */
  public boolean needsNoData(String sql) {
    return !service.embedded().planner().plan(QuerySpec.now(sql), lakehouse, call).readsRows();
  }

  /** Lends a DuckDB session that can parse and plan, and can see no file. */
  public <T> T parsing(Function<Session, T> work) {
    return duckDb().plan(call.caller(), call.cancellation(), work);
  }

  /** What to tell of the other engines after a refusal. Each sentence starts with a space. */
  public String otherEngines() {
    return service.engines().stream()
        .filter(engine -> !lakehouse.isLimited())
        .flatMap(engine -> engine.offerAfterRefusal(call).stream())
        .map(sentence -> " " + sentence)
        .collect(joining());
  }

  public DuckDb duckDb() {
    return service.embedded().duckDb();
  }

  /**
   * Records what the call has read outside its queries, for the day's budget and for the operator.
   * Call it once, at the end.
   */
  public void settleMetadata() {
    Cost rest =
        call.metadata()
            .read()
            .plus(call.metadata().retried())
            .minus(requireNonNull(metadataOfQueries.get()));
    List<String> tables = lakehouse.inspected().stream().map(TableName::toString).toList();
    if (rest.requests() > 0 || !tables.isEmpty()) {
      ledger.addMetadataOfTool(EmbeddedEngine.NAME, rest.max(Cost.ZERO), tables);
    }
  }

  private static PricedQuery price(
      Engine engine, QueryRequest request, boolean runsAtOnce, QueryContext context) {
    QuerySpec spec = QuerySpec.now(request.sql());
    if (request.sampleSeed().isPresent()) {
      return engine.priceApproximately(spec, request.sampleSeed().get(), runsAtOnce, context);
    }
    return runsAtOnce ? engine.priceToRun(spec, context) : engine.price(spec, context);
  }

  private <T> T priced(
      QueryRequest request,
      boolean runsAtOnce,
      int rows,
      String outcome,
      Function<OpenQuery, T> work) {
    SqlParser.checkLimits(request.sql());
    Engine engine =
        service.engine(
            request.engine().filter(name -> !name.isBlank()).orElse(EmbeddedEngine.NAME));
    return onAccount(
        engine.budget(call).lowered(request.maxBytes()),
        request.sql(),
        rows,
        context -> price(engine, request, runsAtOnce, context),
        outcome,
        work);
  }

  private <T> T repriced(
      Plans.Saved plan, Optional<Long> maxBytes, RowCap cap, Function<OpenQuery, T> work) {
    Engine engine = service.engine(plan.engine());
    return onAccount(
        engine.budget(call).lowered(plan.maxBytes()).lowered(maxBytes),
        plan.spec().sql(),
        cap.rows(),
        context -> engine.restore(plan, context),
        Ledger.DONE,
        work);
  }

  private <T> T onAccount(
      Budget budget,
      String sql,
      int rows,
      Function<QueryContext, PricedQuery> pricing,
      String success,
      Function<OpenQuery, T> work) {
    long start = System.nanoTime();
    QueryAccount account =
        new QueryAccount(service.data(), ledger, service.approvals(), budget, lakehouse, call, sql);
    String outcome = ErrorCode.UNAVAILABLE.text();
    try {
      PricedQuery query = pricing.apply(new QueryContext(lakehouse, call, account, rows));
      account.concerns(query.report().tables());
      T result = work.apply(new OpenQuery(query, account, start));
      outcome = success;
      return result;
    } catch (ExplorerException e) {
      outcome = e.isCancellation() ? Ledger.CANCELLED : e.code().text();
      throw e;
    } finally {
      metadataOfQueries.accumulateAndGet(account.metadata(), Cost::plus);
      account.close(outcome);
    }
  }

  private Answer execute(OpenQuery open, RowCap cap, boolean profile) {
    return execute(open, query -> query.run(cap, profile));
  }

  private Answer execute(OpenQuery open, Function<PricedQuery, Outcome> run) {
    try {
      return answer(open, run.apply(open.query()));
    } catch (ExplorerException e) {
      call.cancellation().check();
      throw e.code().stoppedByGate()
          ? WaysForward.of(
              e,
              open.query(),
              open.account().budget(),
              () -> save(open),
              service.config(),
              otherEngines())
          : e;
    }
  }

  private Answer answer(OpenQuery open, Outcome outcome) {
    QueryAccount account = open.account();
    Price quoted = open.query().price();
    Rates rates = service.config().rates();
    Price passed =
        account.passed().equals(quoted.cost())
            ? quoted
            : new Price(
                account.passed().bytes(),
                account.passed().requests(),
                !account.budget().estimated() && account.passed().equals(account.read()),
                rates.dollars(account.passed().bytes(), account.passed().requests()),
                Optional.empty());
    return new Answer(
        outcome,
        passed,
        account.read(),
        account.spent(),
        account.retried(),
        Duration.ofNanos(System.nanoTime() - open.startNanos()),
        Stream.concat(open.query().report().warnings().stream(), outcome.warnings().stream())
            .toList(),
        remoteEngine(open));
  }

  private static Optional<String> remoteEngine(OpenQuery open) {
    return Optional.of(open.account().budget()).filter(Budget::estimated).map(Budget::engine);
  }

  private static Judgement judge(OpenQuery open) {
    return open.account().judge(open.query().price().cost(), open.query().worstCase());
  }

  private QueryService.PlanKey planKey(String id) {
    return new QueryService.PlanKey(caller, id);
  }

  private String save(OpenQuery open) {
    Budget budget = open.account().budget();
    PricedQuery query = open.query();
    return service
        .plans()
        .save(
            caller,
            new Plans.Saved(
                budget.engine(),
                query.spec(),
                query.price(),
                query.worstCase(),
                budget.maxBytes(),
                query.estimate().map(PlannedEstimate::pin)));
  }
}
