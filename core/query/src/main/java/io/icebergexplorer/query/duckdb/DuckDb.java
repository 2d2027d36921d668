package io.icebergexplorer.query.duckdb;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.worker.Request;
import io.icebergexplorer.query.worker.WorkerLease;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Function;

/**
 * The only way to DuckDB, which runs in worker processes. At most {@code limits.workers} sessions
 * use one at a time, and callers take fair turns.
 */
public final class DuckDb {
  private final Config config;
  private final FairSlots slots;

  public DuckDb(Config config) {
    this.config = config;
    this.slots = new FairSlots(config.limits().workers());
  }

  /** Lends a session that can parse and plan, and can see no file. */
  public <T> T plan(Caller caller, Cancellation cancellation, Function<Session, T> work) {
    return session(Optional.empty(), caller, cancellation, work);
  }

  /** The same with a time limit, which starts once the session has its worker. */
  public <T> T planWithin(
      Duration limit, Caller caller, Cancellation cancellation, Function<Session, T> work) {
    Cancellation own = new Cancellation();
    Cancellation.Scope scope =
        cancellation.onCancel(() -> cancellation.reason().ifPresent(own::cancel));
    try (scope) {
      return plan(
          caller,
          own,
          session -> {
            session.connect();
            Cancellation.Scope timer =
                own.cancelAfter(
                    limit,
                    () ->
                        ErrorCode.TIMEOUT.error(
                            "DuckDB took over "
                                + limit.toSeconds()
                                + " s to read the SQL. Simplify it."));
            try (timer) {
              return work.apply(session);
            }
          });
    }
  }

  public FairSlots.Load load() {
    return slots.load();
  }

  /** Whether a statement has ended its worker. */
  public static boolean isCrash(ExplorerException failure) {
    return failure.getCause() instanceof WorkerLease.Crash;
  }

  /** Lends a session that can read the files in {@code folder} and no others, and spills there. */
  public <T> T run(
      Path folder, Caller caller, Cancellation cancellation, Function<Session, T> work) {
    return session(Optional.of(folder.toString()), caller, cancellation, work);
  }

  /** The error for a statement that failed with this message. */
  public ExplorerException explain(String message) {
    return DuckErrors.explain(message, config.limits());
  }

  private <T> T session(
      Optional<String> folder,
      Caller caller,
      Cancellation cancellation,
      Function<Session, T> work) {
    Limits limits = config.limits();
    Request.Open settings =
        new Request.Open(limits.memory(), limits.spillBytes(), config.timeZone().getId(), folder);
    return Parallel.run(
        cancellation,
        () -> {
          try (Session session =
              new Session(
                  settings,
                  limits.workerMemory(),
                  () -> slots.take(caller, cancellation),
                  cancellation)) {
            return work.apply(session);
          } catch (StatementFailure e) {
            cancellation.check();
            throw explain(e.getMessage());
          }
        });
  }
}
