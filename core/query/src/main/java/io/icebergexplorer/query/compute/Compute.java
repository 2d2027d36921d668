package io.icebergexplorer.query.compute;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.query.result.ResultTable;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Gives SQL a session in which each of a quote's stand-ins is a view of the fetched files. */
public final class Compute {
  private final DuckDb duckDb;
  private final Call call;

  public Compute(DuckDb duckDb, Call call) {
    this.duckDb = duckDb;
    this.call = call;
  }

  /** A result, and if asked for, the operators that computed it. */
  public record Computed(ResultTable table, List<String> operators) {}

  private record Attempt<T>(Optional<T> result, Optional<String> failure) {}

  public Computed run(Quote quote, LocalFiles files, ResultSink sink, boolean profile) {
    return over(
        quote,
        files,
        session -> {
          if (profile) {
            session.execute("SET enable_profiling = 'no_output'");
          }
          ResultTable table = sink.take(session, quote.plan(), files.folder());
          return new Computed(
              table, profile ? OperatorTree.lines(session.profile(), files) : List.of());
        });
  }

  /** Runs {@code work}, and again if a file had to be decoded elsewhere. */
  public <T> T over(Quote quote, LocalFiles files, Function<Session, T> work) {
    while (true) {
      FileFaults faults = new FileFaults(files);
      Attempt<T> attempt =
          attempt(
              files,
              session -> {
                for (ScanRead read : quote.scans()) {
                  new ScanView(read, files, faults, call.cancellation()).create(session);
                }
                ShadowedFunctions.define(
                    session, quote.plan().spec().clock(), quote.plan().executable());
                return work.apply(session);
              });
      if (attempt.failure().isEmpty()) {
        return attempt.result().orElseThrow();
      }
      String failure = attempt.failure().get();
      if (!faults.repair(
          failure,
          sql ->
              attempt(
                      files,
                      session -> {
                        session.query(sql, row -> true);
                        return true;
                      })
                  .failure())) {
        throw duckDb.explain(faults.shown(failure));
      }
    }
  }

  /** Each has a session of its own, since a failure can leave a database unusable. */
  private <T> Attempt<T> attempt(LocalFiles files, Function<Session, T> work) {
    return duckDb.run(
        files.folder(),
        call.caller(),
        call.cancellation(),
        session -> {
          try {
            return new Attempt<>(Optional.of(work.apply(session)), Optional.empty());
          } catch (StatementFailure e) {
            call.cancellation().check();
            return new Attempt<T>(Optional.empty(), Optional.of(e.getMessage()));
          }
        });
  }
}
