package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.tools.toolbox.Visits;
import java.time.Instant;
import java.util.function.Function;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** Moves a request's work from the transport's threads to those of the call queue. */
record Dispatcher(CallQueue calls, Visits visits) {
  <T> Mono<T> run(RequestContext request, Supplier<T> work) {
    Cancellation cancellation = request.cancellation();
    Instant joined = Instant.now();
    Supplier<T> traced =
        () -> {
          request.trace().leftQueue(joined);
          return work.get();
        };
    return Mono.fromFuture(() -> calls.submit(request.identity(), cancellation, traced), true)
        .doOnCancel(cancellation::cancel);
  }

  /** For work that asks the person nothing. */
  <T> Mono<T> visit(RequestContext request, Function<Visit, T> work) {
    return run(request, () -> visits.run(request.caller(), request.cancellation(), work));
  }
}
