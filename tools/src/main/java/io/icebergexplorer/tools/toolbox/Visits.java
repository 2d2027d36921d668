package io.icebergexplorer.tools.toolbox;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Explorer;
import io.icebergexplorer.explorer.Visit;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** Runs work in a visit of its own, and gives every failure a code. */
public final class Visits {
  /** How long stopped work may take to settle its account before its caller is answered. */
  private static final long GRACE_SECONDS = 3;

  private final Supplier<Explorer> explorer;

  /** Takes a supplier, which is asked on each call and may fail it, as when there is no config. */
  public Visits(Supplier<Explorer> explorer) {
    this.explorer = explorer;
  }

  /** Throws nothing but {@link ExplorerException}. */
  public <T> T run(Caller caller, Cancellation cancellation, Function<Visit, T> work) {
    CompletableFuture<T> result =
        Parallel.start(
            () -> {
              try (Visit visit = explorer.get().visit(caller, cancellation)) {
                cancellation.check();
                return withoutHiddenValues(work, visit);
              }
            });
    Cancellation.Scope scope =
        cancellation.onCancel(
            () ->
                CompletableFuture.delayedExecutor(GRACE_SECONDS, TimeUnit.SECONDS)
                    .execute(() -> result.cancel(false)));
    try (scope) {
      return result.join();
    } catch (CancellationException | CompletionException e) {
      cancellation.check();
      throw ExplorerException.from(Objects.requireNonNullElse(e.getCause(), e));
    }
  }

  private static <T> T withoutHiddenValues(Function<Visit, T> work, Visit visit) {
    try {
      return work.apply(visit);
    } catch (RuntimeException e) {
      throw visit.lakehouse().withoutHiddenValues(ExplorerException.from(e));
    }
  }
}
