package io.icebergexplorer.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.icebergexplorer.config.CallerNames;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.gate.LedgerAudit;
import io.icebergexplorer.query.gate.LedgerFile;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Times;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(name = "usage", description = "Show who read what, from the ledger. It asks no catalog.")
final class UsageCommand extends Subcommand {
  private static final int DEFAULT_DAYS = 30;
  private static final int LONGEST_SQL_IN_A_TABLE = 120;
  private static final int MOST_NAMES_IN_A_TABLE = 5;
  private static final int MOST_ROWS = 100_000;

  /** What a row stands for. */
  enum Grouping {
    CALLER,
    TABLE,
    QUERY
  }

  /** The output as JSON. */
  private record Report(
      Instant since, Instant until, Grouping by, List<?> rows, boolean truncated) {}

  @Mixin private ConfigOptions options = new ConfigOptions();

  @Option(
      names = "--by",
      paramLabel = "ROWS",
      description = "A row for each caller (the default), table or query.")
  private Grouping by = Grouping.CALLER;

  @Option(
      names = "--since",
      paramLabel = "TIME",
      description = "A date or time. Default: " + DEFAULT_DAYS + " days before --until.")
  private @Nullable String since;

  @Option(
      names = "--until",
      paramLabel = "TIME",
      description = "The first date or time to leave out. Default: the end of today.")
  private @Nullable String until;

  @Option(names = "--caller", paramLabel = "NAME", description = "Only this caller.")
  private @Nullable String caller;

  @Option(names = "--table", paramLabel = "NAME", description = "Only what read this table.")
  private @Nullable String table;

  @Option(
      names = "--format",
      paramLabel = "FORMAT",
      description = "markdown (the default), csv or json.")
  private RowFormat format = RowFormat.MARKDOWN;

  @Option(
      names = "--max-rows",
      paramLabel = "N",
      description = "Print up to this many rows. Default: ${DEFAULT-VALUE}.")
  private int maxRows = 1000;

  @Override
  int run(Shell shell) throws IOException {
    if (maxRows < 1 || maxRows > MOST_ROWS) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "Give --max-rows from 1 to " + Words.number(MOST_ROWS) + ".");
    }
    Config config;
    try (Connection connection = options.open(shell)) {
      config = connection.preview();
    }
    LedgerAudit.Selection selection = selection(config);
    Path path = LedgerFile.in(config.stateDir());
    if (Files.notExists(path)) {
      throw ErrorCode.NOT_FOUND.error(
          "There is no ledger at "
              + path
              + ". Either nothing has been read yet, or the server runs as another user or with another config.");
    }
    List<?> found;
    try (LedgerFile file = new LedgerFile(path)) {
      LedgerAudit audit = new LedgerAudit(file, selection);
      found =
          switch (by) {
            case CALLER -> audit.byCaller(maxRows + 1);
            case TABLE -> audit.byTable(maxRows + 1);
            case QUERY -> audit.lines(maxRows + 1);
          };
    }
    Report report =
        new Report(
            selection.since(),
            selection.until(),
            by,
            found.subList(0, Math.min(maxRows, found.size())),
            found.size() > maxRows);
    shell
        .out()
        .print(
            Words.visible(
                format == RowFormat.JSON
                    ? CallCommand.pretty(Json.MAPPER.valueToTree(report)) + "\n"
                    : table(report)));
    shell
        .err()
        .println(
            Words.count(report.rows().size(), "row")
                + " from "
                + report.since()
                + " until "
                + report.until()
                + "."
                + (report.truncated() ? " There are more; --max-rows raises the cap." : ""));
    return 0;
  }

  private LedgerAudit.Selection selection(Config config) {
    ZoneId zone = config.timeZone();
    Instant end =
        until == null
            ? LocalDate.now(zone).plusDays(1).atStartOfDay(zone).toInstant()
            : time("--until", until, zone);
    Instant start =
        since == null
            ? end.atZone(zone).minusDays(DEFAULT_DAYS).toInstant()
            : time("--since", since, zone);
    if (!start.isBefore(end)) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "--since (" + start + ") must come before --until (" + end + ").");
    }
    // Names in the default catalog are recorded without its alias.
    String defaultCatalog =
        "(?i)^" + Pattern.quote(config.catalogs().get(0).alias()) + "\\.(?=.+\\.)";
    // The ledger's own spelling of a name that is not plain has a ~ and a digest already.
    return new LedgerAudit.Selection(
        start,
        end,
        Optional.ofNullable(caller)
            .map(String::strip)
            .map(name -> name.matches(".*~\\p{XDigit}{16}") ? name : CallerNames.of(name)),
        Optional.ofNullable(table).map(name -> name.strip().replaceFirst(defaultCatalog, "")));
  }

  private static Instant time(String option, String text, ZoneId zone) {
    return Times.parse(text, zone)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    option
                        + " is '"
                        + Words.shorten(text, 60)
                        + "', but must be like 2025-01-31 or 2025-01-31T09:00:00Z."));
  }

  /** The columns are the fields of the rows, as JSON has them. */
  private String table(Report report) throws IOException {
    Class<? extends Record> type =
        switch (by) {
          case CALLER -> LedgerAudit.OfCaller.class;
          case TABLE -> LedgerAudit.OfTable.class;
          case QUERY -> LedgerAudit.Line.class;
        };
    List<ResultTable.Column> columns =
        Stream.of(type.getRecordComponents())
            .map(
                field ->
                    new ResultTable.Column(
                        field.getName(), field.getType() == long.class ? "BIGINT" : "VARCHAR"))
            .toList();
    List<List<JsonNode>> rows =
        report.rows().stream()
            .<JsonNode>map(Json.MAPPER::valueToTree)
            .map(
                row ->
                    columns.stream()
                        .map(column -> cell(column.name(), row.get(column.name())))
                        .toList())
            .toList();
    return format == RowFormat.CSV
        ? RowFormat.csv(columns, rows)
        : RowFormat.markdown(columns, rows);
  }

  /** Markdown is for a person to read, and CSV keeps the exact values. */
  private JsonNode cell(String column, JsonNode value) {
    if (value.isArray()) {
      List<String> names = value.valueStream().map(JsonNode::asText).toList();
      return TextNode.valueOf(
          Words.list(names, format == RowFormat.CSV ? names.size() : MOST_NAMES_IN_A_TABLE));
    }
    if (format == RowFormat.CSV) {
      return value;
    }
    return TextNode.valueOf(
        switch (column) {
          case "bytes" -> ByteSizes.format(value.asLong());
          case "time", "last" ->
              Instant.parse(value.asText()).truncatedTo(ChronoUnit.SECONDS).toString();
          case "sql" ->
              Words.shorten(value.asText().strip().replaceAll("\\s+", " "), LONGEST_SQL_IN_A_TABLE);
          default -> value.asText();
        });
  }
}
