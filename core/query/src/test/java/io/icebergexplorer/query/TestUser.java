package io.icebergexplorer.query;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.Catalogs;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.changes.RowComparison;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Json;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongFunction;

/** One user of a lake, who approves every question, with a cache and a ledger of their own. */
public final class TestUser implements AutoCloseable {
  final List<String> questions = new CopyOnWriteArrayList<>();

  private final Caller approving =
      new Caller() {
        @Override
        public Caller.Answer ask(String question) {
          questions.add(question);
          return Caller.Answer.APPROVED;
        }
      };
  private final Config config;
  private final Catalogs catalogs;
  private final QueryService service;

  public TestUser(Path file) {
    config = new ConfigLoader(Map.of()).load(file);
    DiskCache cache =
        new DiskCache(config.stateDir().resolve("cache"), config.limits().cacheBytes());
    catalogs = new Catalogs(config, cache);
    service =
        new QueryService(
            config, catalogs.dataAccess(), new EmbeddedEngine(config, cache), List.of());
  }

  Path cache() {
    return config.stateDir().resolve("cache/items");
  }

  void emptyCache() {
    Workspace.deleteFolder(cache());
  }

  public <T> T with(Function<Queries, T> work) {
    return open((lakehouse, call) -> work.apply(service.open(lakehouse, call)));
  }

  private <T> T open(BiFunction<Lakehouse, Call, T> work) {
    try (Call call = new Call(approving, new Cancellation(), config.limits());
        Lakehouse lakehouse = catalogs.open(call)) {
      return work.apply(lakehouse, call);
    }
  }

  Answer run(String sql) {
    return with(queries -> queries.run(QueryRequest.of(sql), RowCap.ofRows(100_000)));
  }

  Answer runPlan(Explanation plan) {
    return with(
        queries -> queries.runPlan(plan.planId(), Optional.empty(), RowCap.ofRows(100_000)));
  }

  Answer compare(String name, long from, long to, List<String> key, List<String> columns) {
    QuerySpec spec =
        open(
            (lakehouse, call) -> {
              LongFunction<TableVersion> at =
                  id -> TableVersion.of(lakehouse.table(name), new At.Version(String.valueOf(id)));
              return RowComparison.of(at.apply(from), at.apply(to), key, columns).spec();
            });
    return with(
        queries ->
            queries.runInto(spec, Optional.empty(), ResultSink.under(RowCap.ofRows(100_000))));
  }

  Explanation explain(String sql) {
    return with(queries -> queries.explain(QueryRequest.of(sql)));
  }

  /** The rows as JSON, with single quotes for double ones. */
  String rows(String sql) {
    return Json.write(run(sql).outcome().table().rows()).replace('"', '\'');
  }

  String error(String sql) {
    try {
      return "no error, but " + rows(sql);
    } catch (ExplorerException e) {
      return e.text();
    }
  }

  @Override
  public void close() {
    service.close();
    catalogs.close();
  }
}
