package io.icebergexplorer.explorer;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.catalog.Catalogs;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.UserFolders;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.QueryService;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.engine.Engine;
import io.icebergexplorer.trino.TrinoEngine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;

/** What all calls under one config share. Nothing is opened before a call needs it. */
public final class Explorer implements AutoCloseable {
  private final Config config;
  private final Catalogs catalogs;
  private final QueryService queries;

  public Explorer(Config config) {
    prepare(config.stateDir());
    this.config = config;
    DiskCache cache =
        new DiskCache(config.stateDir().resolve("cache"), config.limits().cacheBytes());
    this.catalogs = new Catalogs(config, cache);
    this.queries =
        new QueryService(
            config,
            catalogs.dataAccess(),
            new EmbeddedEngine(config, cache),
            config.engines().trino().stream()
                .<Engine>map(trino -> new TrinoEngine(config, trino, cache))
                .toList());
  }

  public Config config() {
    return config;
  }

  public FairSlots.Load workers() {
    return queries.workers();
  }

  /** Starts a call, and its timeout. */
  public Visit visit(Caller caller, Cancellation cancellation) {
    Call call = new Call(caller, cancellation, config.limits());
    Lakehouse lakehouse = catalogs.open(call);
    return new Visit(
        config.forCaller(caller.name(), caller.groups()),
        call,
        lakehouse,
        queries.open(lakehouse, call));
  }

  @Override
  public void close() {
    queries.close();
    catalogs.close();
  }

  /** A folder that cannot be written is only a warning, since free answers need no writing. */
  private static void prepare(Path stateDir) {
    try {
      UserFolders.createPrivate(stateDir);
    } catch (IOException e) {
      Path nearest = stateDir.toAbsolutePath();
      while (!Files.exists(nearest) && nearest.getParent() != null) {
        nearest = nearest.getParent();
      }
      if (!Files.isDirectory(nearest) || Files.isWritable(nearest)) {
        throw ErrorCode.INVALID_CONFIG.error(
            "Cannot use %s for the cache and the ledger (%s). Set state_dir to a folder of your own."
                .formatted(stateDir, e),
            e);
      }
      LoggerFactory.getLogger(Explorer.class)
          .warn(
              "{} cannot be written, so only metadata and the cache can answer. Set state_dir to a folder of your own.",
              stateDir);
    }
  }
}
