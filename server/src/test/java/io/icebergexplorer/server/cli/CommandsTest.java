package io.icebergexplorer.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommandsTest {
  private static final String AWKWARD =
      "SELECT -1.50 AS \"a|b\", NULL AS nothing, '' AS empty, '=1+1' AS formula, e'x,\"y\"\\n<b>_z_' || chr(27) AS text_value, [1, 2] AS list";
  private static final String CITIES =
      "SELECT count(city) FROM sales.customers WHERE length(city) > 0";

  @TempDir Path folder;

  @Test
  void theDemoMeetsEveryVerdict() {
    CommandRun demo = CommandRun.of(Main::run, "demo");
    assertThat(demo.status()).isZero();
    assertThat(demo.out())
        .containsSubsequence(
            "FREE",
            "1215053",
            "ALLOWED",
            "NEEDS CONFIRMATION",
            "furniture",
            "FREE",
            "from the cache",
            "REFUSED",
            "offers instead:\n   - ",
            "sales.orders, by its metric return_rate",
            "spelled 'furniture'",
            "Corrected SQL:",
            "ops.inventory_cdc",
            "0 rows inserted, 0 deleted and 586 updated",
            "Drew the line chart",
            "Wrote 365 rows",
            "claude mcp add");
  }

  @Test
  void printsMarkdownThatKeepsTextText() {
    assertThat(query(AWKWARD).out())
        .isEqualTo(
            """
        |  a\\|b | nothing | empty | formula | text_value               | list  |
        | ----: | ------- | ----- | ------- | ------------------------ | ----- |
        | -1.50 | NULL    |       | =1+1    | x,"y"<br>\\<b>\\_z\\_\\u001b | [1,2] |
        """);
  }

  @Test
  void printsCsvThatASpreadsheetWillNotRun() {
    assertThat(query(AWKWARD, "--format", "csv").out())
        .isEqualTo(
            "a|b,nothing,empty,formula,text_value,list\n-1.50,,\"\",'=1+1,\"x,\"\"y\"\"\n<b>_z_\033\",\"[1,2]\"\n");
  }

  @Test
  void printsJsonThatLosesNothing() {
    assertThat(query(AWKWARD, "--format", "JSON").json().at("/rows/0"))
        .hasToString("[\"-1.50\",null,\"\",\"=1+1\",\"x,\\\"y\\\"\\n<b>_z_\\u001B\",[1,2]]");
  }

  @Test
  void capsRowsUntilToldOtherwise() {
    CommandRun capped = query("FROM range(20000)", "--format", "csv");
    assertThat(capped.out()).hasLineCount(101);
    assertThat(capped.err()).startsWith("The first 100 rows").contains("--max-rows");
    assertThat(query("FROM range(20000)", "--format", "csv", "--max-rows", "20000").out())
        .hasLineCount(20_001);
  }

  @Test
  void readsSqlFromStandardInput() {
    assertThat(
            CommandRun.of(
                    Main::run,
                    CommandRun.ENVIRONMENT,
                    "\ufeffSELECT 7 AS n;\r\n",
                    "query",
                    "--config",
                    config(),
                    "--format=csv",
                    "-")
                .out())
        .isEqualTo("n\n7\n");
  }

  @Test
  void asksOnATerminalAndShowsProgress() {
    CommandRun no = onTerminal("\n");
    assertThat(no.status()).isEqualTo(3);
    assertThat(no.err())
        .containsSubsequence("It will fetch", CITIES, "[y/N]", "declined: ")
        .doesNotContain("Do not send");
    CommandRun yes = onTerminal("y\n");
    assertThat(yes.out()).contains("50000");
    assertThat(yes.err())
        .containsSubsequence(
            "[y/N]", "\r[", "\r\033[K", "1 row; fetched", "Warning: ", "_fivetran_deleted");
  }

  @Test
  void doesNotDrawAFinishedBarAgain() {
    ByteArrayOutputStream screen = new ByteArrayOutputStream();
    Terminal terminal =
        new Terminal(InputStream.nullInputStream(), new PrintStream(screen, true, UTF_8));
    LongStream.of(10, 30, 20).forEach(bytes -> terminal.progress(bytes, 30));
    assertThat(screen.toString(UTF_8)).endsWith("10 B of 30 B\033[K\r\033[K");
  }

  @Test
  void takesNoYesFromAPipe() {
    CommandRun piped =
        CommandRun.of(
            Main::run, CommandRun.ENVIRONMENT, "y\n", "query", "--config", config(), CITIES);
    assertThat(piped.status()).isEqualTo(3);
    assertThat(piped.out()).isEmpty();
    assertThat(piped.err())
        .startsWith("confirmation_unavailable: The query would fetch")
        .contains("Run it from a terminal", "Cheaper queries:");
  }

  @Test
  void tellsFailuresApartByStatus() {
    assertThat(query(CITIES, "--max-bytes", "1KB").status()).isEqualTo(3);
    assertThat(query("DROP TABLE sales.orders").status()).isEqualTo(1);
    for (String option :
        List.of("--yes", "--max-rows=0", "--max-bytes=lots", "--format=xml", "--demo")) {
      assertThat(query("SELECT 1", option).status()).as(option).isEqualTo(2);
    }
    assertThat(CommandRun.of(Main::run).status()).isEqualTo(2);
    assertThat(CommandRun.of(Main::run, "--version").out()).startsWith("iceberg-explorer ");
  }

  private CommandRun query(String sql, String... options) {
    return CommandRun.of(
        Main::run,
        Stream.concat(Stream.of("query", "--config", config(), sql), Stream.of(options)).toArray());
  }

  private CommandRun onTerminal(String typed) {
    return CommandRun.of(
        (args, environment, in, out, err) ->
            Cli.run(args, new Shell(environment, in, out, err, Optional.of(new Terminal(in, err)))),
        CommandRun.ENVIRONMENT,
        typed,
        "query",
        "--config",
        config(),
        CITIES);
  }

  private Path config() {
    return DemoCatalog.config(folder, "\"limits\": {\"ask_above_bytes\": 0}");
  }
}
