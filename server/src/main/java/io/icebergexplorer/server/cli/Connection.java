package io.icebergexplorer.server.cli;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.explorer.Explorer;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.tools.toolbox.Visits;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A command's way to the tables. Nothing is opened before it is needed. */
final class Connection implements AutoCloseable {
  private final ConfigSource source;
  private @Nullable Explorer explorer;

  Connection(ConfigSource source) {
    this.source = source;
  }

  /** Tries again after a failure, so a running server picks up a config that was since fixed. */
  synchronized Explorer explorer() {
    if (explorer == null) {
      explorer = new Explorer(source.load());
    }
    return explorer;
  }

  Config config() {
    return explorer().config();
  }

  /** The config's settings, without waiting for its catalogs. */
  Config preview() {
    return source.preview();
  }

  /** Opens nothing to tell. */
  synchronized FairSlots.Load workers() {
    return explorer == null ? new FairSlots.Load(0, 0) : explorer.workers();
  }

  Visits visits() {
    return new Visits(this::explorer);
  }

  /** Does a command's work in one visit. */
  <T> T visit(Shell shell, Function<Visit, T> work) {
    return visit(shell.caller(), work);
  }

  <T> T visit(Caller caller, Function<Visit, T> work) {
    return interruptibly(cancellation -> visits().run(caller, cancellation, work));
  }

  /** Lets Ctrl-C stop the work in good order, so that the ledger keeps only what was read. */
  static <T> T interruptibly(Function<Cancellation, T> work) {
    Cancellation cancellation = new Cancellation();
    CompletableFuture<Boolean> ended = new CompletableFuture<>();
    ShutdownHook hook =
        new ShutdownHook(
            () -> {
              cancellation.cancel();
              ended.join();
            });
    try (hook) {
      return work.apply(cancellation);
    } finally {
      ended.complete(true);
    }
  }

  @Override
  public synchronized void close() {
    try (source) {
      if (explorer != null) {
        explorer.close();
      }
    }
  }
}
