package io.icebergexplorer.query.export;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.compute.ResultSink;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Has DuckDB write a query's rows to a file in the run's folder, and hands that on once it is
 * whole. No row is held on the server's heap.
 *
 * @param <T> what is known of the file once it is in its place
 */
public final class ExportSink<T> implements ResultSink {
  private static final Duration SIZE_CHECKS = Duration.ofMillis(20);

  /**
   * Half a row group. The worker holds a query's whole result, so a Parquet file is read back in
   * pieces.
   */
  private static final int ROWS_PER_SEARCH = 61_440;

  /** Takes the finished file out of the run's folder. */
  public interface Destination<T> {
    /** {@code tables} are those that the query names. */
    T take(Path file, List<String> tables);
  }

  /**
   * A finished export.
   *
   * @param masked whether the rows held one of the server's own secrets
   */
  public record Exported<T>(T place, long rows, long bytes, boolean masked) {
    /** "Wrote 5 rows (1 KiB) to" the place. */
    public String inWords(String where) {
      return "Wrote " + Words.count(rows, "row") + " (" + ByteSizes.format(bytes) + ") to " + where;
    }

    /** A sentence that starts with a space, or nothing. */
    public String masking() {
      return masked
          ? " Any text that held one of this server's own secrets has "
              + Secrets.MASK
              + " in its place."
          : "";
    }
  }

  private final ExportFormat format;
  private final long mostBytes;
  private final Cancellation cancellation;
  private final Destination<T> destination;
  private volatile @Nullable Exported<T> exported;

  public ExportSink(
      ExportFormat format, long mostBytes, Cancellation cancellation, Destination<T> destination) {
    this.format = format;
    this.mostBytes = mostBytes;
    this.cancellation = cancellation;
    this.destination = destination;
  }

  /** Known once the query has run. */
  public Exported<T> exported() {
    return requireNonNull(exported);
  }

  @Override
  public ResultTable take(Session session, QueryPlan plan, Path folder) {
    Path file = folder.resolve("export-" + UUID.randomUUID() + "." + format.extension());
    try {
      long rows = write(session, plan, file, List.of());
      List<String> secrets = secretsIn(file, rows, session, plan);
      if (!secrets.isEmpty()) {
        rows = write(session, plan, file, secrets);
      }
      long bytes = Files.size(file);
      cancellation.check();
      exported =
          new Exported<>(destination.take(file, plan.tables()), rows, bytes, !secrets.isEmpty());
    } catch (IOException e) {
      throw ErrorCode.UNAVAILABLE.error(
          "Cannot write the export (" + e + "). Check the free space of state_dir.", e);
    }
    return ResultTable.NONE;
  }

  /** Returns the number of rows. */
  private long write(Session session, QueryPlan plan, Path file, List<String> secrets) {
    ExportColumns columns = new ExportColumns(format, secrets);
    String options =
        switch (format) {
          case CSV -> "FORMAT csv, HEADER true";
          case PARQUET -> "FORMAT parquet, COMPRESSION zstd";
          case JSONL -> "FORMAT json";
        };
    // DuckDB's own way to keep the rows in order holds them back in memory, and so does numbering
    // the rows of a UNION. OFFSET keeps them in order as they pass, since only one thread can
    // count.
    String copy =
        "COPY (SELECT %s FROM %s OFFSET 0) TO %s (%s, PRESERVE_ORDER false, USE_TMP_FILE false, RETURN_FILES true)"
            .formatted(
                IntStream.range(0, plan.columns().size())
                    .mapToObj(i -> columns.of("result.c" + i, plan.columns().get(i)))
                    .collect(joining(", ")),
                ResultSink.numbered("(" + plan.executable() + ")", plan),
                Sql.string(file.toString()),
                options);
    CompletableFuture<Boolean> written = new CompletableFuture<>();
    watchSize(file, written);
    try {
      long rows = Long.parseLong(session.text(copy));
      if (file.toFile().length() > mostBytes) {
        throw tooLarge();
      }
      return rows;
    } finally {
      written.complete(true);
    }
  }

  /** DuckDB has no limit on a file's size, so the call is stopped when the file passes ours. */
  private void watchSize(Path file, CompletableFuture<Boolean> written) {
    CompletableFuture.delayedExecutor(SIZE_CHECKS.toMillis(), TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (written.isDone()) {
                return;
              }
              if (file.toFile().length() > mostBytes) {
                cancellation.cancel(tooLarge());
              } else {
                watchSize(file, written);
              }
            });
  }

  private List<String> secretsIn(Path file, long rows, Session session, QueryPlan plan)
      throws IOException {
    List<String> own = Secrets.own();
    String texts =
        IntStream.range(0, plan.columns().size())
            .filter(i -> ExportColumns.TEXT.matcher(plan.columns().get(i).type()).find())
            .mapToObj(
                i ->
                    plan.columns().get(i).type().equals("VARCHAR")
                        ? "c" + i
                        : "to_json(c" + i + ")")
            .collect(joining(", "));
    if (own.isEmpty() || texts.isEmpty()) {
      return List.of();
    }
    SecretFinder finder = new SecretFinder(own);
    if (format == ExportFormat.PARQUET) {
      String parquet =
          "read_parquet("
              + Sql.string(Sql.literalGlob(file.toString()))
              + ", hive_partitioning = false)";
      for (long first = 0; first < rows; first += ROWS_PER_SEARCH) {
        session.query(
            "SELECT DISTINCT concat_ws(chr(10), %s) FROM %s WHERE file_row_number BETWEEN %s AND %s"
                .formatted(
                    texts, ResultSink.numbered(parquet, plan), first, first + ROWS_PER_SEARCH - 1),
            row -> {
              finder.search(requireNonNull(row.get(0)));
              return true;
            });
      }
    } else {
      finder.search(file, cancellation);
    }
    return finder.found();
  }

  private ExplorerException tooLarge() {
    return ErrorCode.LIMIT_EXCEEDED.error(
        "The file would be over %s (limits.export_bytes), so none was written. Export fewer rows or columns%s."
            .formatted(
                ByteSizes.format(mostBytes),
                format == ExportFormat.PARQUET ? "" : ", or Parquet, which is smaller"));
  }
}
