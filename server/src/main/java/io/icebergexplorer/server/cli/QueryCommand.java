package io.icebergexplorer.server.cli;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.health.model.OutputFiles;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.WaysForward;
import io.icebergexplorer.query.engine.EmbeddedEngine;
import io.icebergexplorer.query.export.ExportFormat;
import io.icebergexplorer.query.export.ExportSink;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.query.QueryResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "query",
    description = "Price a SELECT, ask on the terminal if it is costly, run it and print its rows.")
final class QueryCommand extends Subcommand {
  @Mixin private ConfigOptions options = new ConfigOptions();

  @Parameters(
      paramLabel = "SQL",
      description = "One SELECT in DuckDB's dialect; - reads it from standard input.")
  private String sql = "";

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "markdown (the default), csv or json.")
  private @Nullable RowFormat format;

  @Option(
      names = {"-o", "--output"},
      paramLabel = "FILE",
      description =
          "Write all rows to this .csv, .parquet or .jsonl file, in place of printing some.")
  private @Nullable Path output;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "Print up to this many rows. Default: limits.max_rows.")
  private @Nullable Integer maxRows;

  @Option(
      names = "--max-bytes",
      paramLabel = "SIZE",
      description = "Refuse above this price, such as 10MB. It can only lower the limits.")
  private @Nullable String maxBytes;

  @Option(
      names = "--engine",
      paramLabel = "NAME",
      description = "trino sends it, in Trino's dialect, to the cluster of the config.")
  private @Nullable String engine;

  @Option(
      names = "--approximate",
      description =
          "If the exact answer is above --max-bytes, or else would need approval, estimate it from a sample that fits.")
  private boolean approximate;

  @Override
  int run(Shell shell) throws IOException {
    if (maxRows != null && maxRows < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give --max-rows 1 or more.");
    }
    QueryRequest request =
        new QueryRequest(
                textOrInput(sql, shell),
                Optional.ofNullable(maxBytes).map(QueryCommand::size),
                Optional.ofNullable(engine))
            .approximate(approximate);
    if (approximate && output != null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "--output writes exact rows only. For an estimate with its intervals, use --format csv and redirect it.");
    }
    Optional<ExportFormat> fileFormat = Optional.ofNullable(output).map(this::formatOf);
    try (Connection connection = options.open(shell)) {
      String account =
          fileFormat.isPresent()
              ? export(request, fileFormat.get(), connection, shell)
              : print(request, connection, shell);
      shell.terminal().ifPresent(Terminal::clearBar);
      shell.err().println(Words.visible(Secrets.redact(account)));
    } catch (ExplorerException e) {
      throw e.getCause() instanceof WaysForward.Stop stop ? forPerson(e, stop) : e;
    }
    return 0;
  }

  private String print(QueryRequest request, Connection connection, Shell shell)
      throws IOException {
    Limits limits = connection.config().limits().forCaller(Caller.LOCAL, Set.of());
    RowCap cap = RowCap.ofRows(Objects.requireNonNullElse(maxRows, limits.maxRows()));
    Answer answer = connection.visit(shell, visit -> visit.queries().run(request, cap));
    QueryResult result = QueryResult.of(answer);
    String rows = Objects.requireNonNullElse(format, RowFormat.MARKDOWN).print(result);
    shell.terminal().ifPresent(Terminal::clearBar);
    shell.out().print(Terminal.showsOutput() ? Words.visible(rows) : rows);
    return account(answer, result, cap);
  }

  private String export(
      QueryRequest request, ExportFormat fileFormat, Connection connection, Shell shell) {
    Path file = requireNonNull(output);
    return connection.visit(
        shell,
        visit -> {
          ExportSink<Path> sink =
              new ExportSink<>(
                  fileFormat,
                  visit.config().limits().exportBytes(),
                  visit.call().cancellation(),
                  (written, tables) -> {
                    OutputFiles.replace(file, out -> Files.copy(written, out));
                    return file;
                  });
          Answer answer =
              visit.queries().runInto(QuerySpec.now(request.sql()), request.maxBytes(), sink);
          return sink.exported().inWords(file.toString())
              + QueryResult.origin(answer)
              + sink.exported().masking()
              + warnings(QueryResult.warningsOnMeaning(answer));
        });
  }

  /** Refuses, before anything is read, what cannot go with --output. */
  private ExportFormat formatOf(Path file) {
    if (maxRows != null || (engine != null && !engine.equalsIgnoreCase(EmbeddedEngine.NAME))) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "--output writes all the rows of an exact query on the embedded engine. Leave out --max-rows and --engine; a LIMIT gives fewer rows.");
    }
    if (Files.isDirectory(file)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          file + " is a folder. Give --output the name of a file.");
    }
    Optional<ExportFormat> byName = ExportFormat.ofFile(file);
    return (format == null
            ? byName
            : Optional.of(ExportFormat.CSV)
                .filter(csv -> format == RowFormat.CSV && byName.orElse(csv) == csv))
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "--output takes its format from the file's name: end it in .csv, .parquet or .jsonl, and leave out --format."));
  }

  private static String warnings(List<Warning> warnings) {
    return warnings.stream().map(warning -> "\nWarning: " + warning.message()).collect(joining());
  }

  /** What was read, and all that a person should know before trusting the rows. */
  static String account(Answer answer, QueryResult result, RowCap cap) {
    int rows = result.rows().size();
    String more =
        rows == cap.rows()
            ? " There are more; --max-rows raises the cap, and --output writes them all."
            : " There are more than fit in memory; select fewer, or raise -Xmx in ICEBERG_EXPLORER_JAVA_OPTS.";
    long cut = answer.outcome().table().valuesCut();
    int leftOut = answer.outcome().table().columnsLeftOut();
    return (result.truncated() ? "The first " : "")
        + Words.count(rows, "row")
        + QueryResult.origin(answer)
        + answer.outcome().approximation().map(estimate -> " " + estimate.inWords()).orElse("")
        + (result.truncated() ? more : "")
        + (leftOut == 0
            ? ""
            : " Left out to fit in memory: the last " + Words.count(leftOut, "column") + ".")
        + (cut == 0
            ? ""
            : " Cut short to fit in memory, ending in …: " + Words.count(cut, "value") + ".")
        + warnings(result.warnings());
  }

  /** Rewords the gate's advice, which names tools, for a person at the command line. */
  private static ExplorerException forPerson(ExplorerException error, WaysForward.Stop stop) {
    String cheaper = withFlags(stop.cheaper());
    return switch (error.code()) {
      case DECLINED -> error.code().error("The query was not run to its end." + cheaper);
      case CONFIRMATION_UNAVAILABLE ->
          error.code().error(stop.reason() + " " + Terminal.HOW_TO_BE_ASKED + cheaper);
      default -> error.code().error(withFlags(String.valueOf(error.getMessage())));
    };
  }

  private static String withFlags(String advice) {
    return advice
        .replace(
            Alternative.RUN_AS_ESTIMATE + Alternative.WITH_MAX_BYTES,
            "Run it with --approximate --max-bytes ")
        .replace(Alternative.RUN_AS_ESTIMATE, "Run it with --approximate");
  }

  private static long size(String text) {
    return ByteSizes.parse(text)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "--max-bytes is '"
                        + Words.shorten(text, 40)
                        + "', but must be a size such as 500KB or 2GiB."));
  }
}
