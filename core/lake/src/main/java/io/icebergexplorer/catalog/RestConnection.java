package io.icebergexplorer.catalog;

import static java.util.Objects.requireNonNullElse;

import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.NetworkFaults;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.hc.core5.http.ConnectionClosedException;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a catalog's session, and makes requests in it. It connects on first use, so a catalog that
 * is down troubles only its own calls, and callers share one attempt, so none queues behind
 * another.
 */
final class RestConnection implements AutoCloseable {
  private final CatalogConfig.Rest config;
  private final RestErrors errors;
  private final Supplier<Map<String, String>> properties;
  private final Duration silence;
  private @Nullable CompletableFuture<RestSession> session;

  /**
   * @param properties gives those of a new session, and may sign in to do so
   */
  RestConnection(CatalogConfig.Rest config, Supplier<Map<String, String>> properties) {
    this.properties = properties;
    this.config = config;
    this.errors = new RestErrors(config);
    this.silence = RestProperties.silence(config);
  }

  /** Empty if the answer is 404. */
  <T> Optional<T> find(Function<RestSession, T> work) {
    return require(
        rest -> {
          try {
            return Optional.of(work.apply(rest));
          } catch (Refusal e) {
            if (Refusal.statusOf(e) == 404) {
              return Optional.<T>empty();
            }
            throw e;
          }
        });
  }

  /**
   * Tries once more where Iceberg does not: after a 401, in a new session, and after half a body.
   */
  <T> T require(Function<RestSession, T> work) {
    for (boolean last = false; ; last = true) {
      CompletableFuture<RestSession> used = connect();
      RestSession rest = await(used);
      try {
        return within(silence.multipliedBy(4), () -> work.apply(rest));
      } catch (RuntimeException e) {
        boolean expired = Refusal.statusOf(e) == 401 || Refusal.statusOf(e) == 419;
        boolean replaced = !isCurrent(used) && !(e instanceof ExplorerException);
        if (last
            || !(expired || replaced || NetworkFaults.has(e, ConnectionClosedException.class))) {
          throw errors.explain(e);
        }
        if (expired) {
          drop(used);
        }
      }
    }
  }

  @Override
  public synchronized void close() {
    if (session != null) {
      drop(session);
    }
  }

  private synchronized CompletableFuture<RestSession> connect() {
    if (session == null || session.isCompletedExceptionally()) {
      session =
          Parallel.start(
              () ->
                  within(
                      silence.plusSeconds(2),
                      () -> RestSession.open(config.alias(), properties.get())));
    }
    return session;
  }

  @SuppressWarnings("ReferenceEquality") // It is this very attempt that matters.
  private synchronized boolean isCurrent(CompletableFuture<RestSession> used) {
    return used == session;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing does not fail.
  private synchronized void drop(CompletableFuture<RestSession> used) {
    if (isCurrent(used)) {
      session = null;
      used.thenAccept(RestSession::close);
    }
  }

  private RestSession await(CompletableFuture<RestSession> attempt) {
    try {
      return attempt.join();
    } catch (CompletionException e) {
      throw errors.explain(unchecked(e));
    }
  }

  /** Iceberg obeys any Retry-After, and its timeouts start anew for each address and each byte. */
  private <T> T within(Duration limit, Supplier<T> work) {
    FutureTask<T> task = new FutureTask<>(work::get);
    CompletableFuture<Boolean> unused =
        Parallel.start(
            () -> {
              task.run();
              return true;
            });
    try {
      return task.get(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (ExecutionException e) {
      throw unchecked(e);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw errors.tooSlow(limit);
    } catch (TimeoutException e) {
      throw errors.tooSlow(limit);
    } finally {
      task.cancel(true);
    }
  }

  private static RuntimeException unchecked(Exception wrapper) {
    return wrapper.getCause() instanceof RuntimeException cause
        ? cause
        : ExplorerException.from(requireNonNullElse(wrapper.getCause(), wrapper));
  }
}
