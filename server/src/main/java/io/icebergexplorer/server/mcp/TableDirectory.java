package io.icebergexplorer.server.mcp;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.tools.catalog.CatalogTools;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import reactor.core.publisher.Mono;

/**
 * The names of the tables that a caller sees, for lists and completion. Clients ask on every start
 * and keystroke and wait for the answer, so a listing is kept for a moment, and a slow or failed
 * one counts as empty.
 */
final class TableDirectory {
  private static final Logger LOG = LoggerFactory.getLogger(TableDirectory.class);
  private static final Duration FRESH_FOR = Duration.ofSeconds(30);
  private static final Duration PATIENCE = Duration.ofSeconds(5);

  private final Dispatcher dispatcher;
  private final Cache<Identity, CompletableFuture<List<String>>> listings =
      Caffeine.newBuilder().expireAfterWrite(FRESH_FOR).build();

  TableDirectory(Dispatcher dispatcher) {
    this.dispatcher = dispatcher;
  }

  Mono<List<String>> names(Identity asker) {
    return Mono.fromFuture(() -> listing(asker), true)
        .timeout(PATIENCE)
        .doOnError(failure -> LOG.info("No table names: {}", failure.toString()))
        .onErrorReturn(List.of());
  }

  /**
   * A listing outlives the request that started it, so that a later one finds it done. A person who
   * has signed in gets no finished one, since their access may have ended.
   */
  private synchronized CompletableFuture<List<String>> listing(Identity asker) {
    CompletableFuture<List<String>> listing = listings.getIfPresent(asker);
    if (listing == null
        || listing.isCompletedExceptionally()
        || (listing.isDone() && asker.accessToken().isPresent())) {
      Cancellation cancellation = new Cancellation();
      listing =
          dispatcher
              .calls()
              .submit(
                  asker,
                  cancellation,
                  () -> dispatcher.visits().run(asker, cancellation, CatalogTools::tableNames));
      listings.put(asker, listing);
    }
    return listing;
  }
}
