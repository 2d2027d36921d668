package io.icebergexplorer.server.cli;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Explanation;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.tools.query.QueryResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;

@Command(
    name = "demo",
    description =
        "Walk through a free, an allowed, a confirmed and a refused question on generated tables, then a search, a comparison, a chart and an export.")
final class DemoCommand extends Subcommand {
  private record Step(String question, String sql) {}

  private static final List<Step> STEPS =
      List.of(
          new Step(
              "How many orders are there, and over what time?",
              """
          SELECT count(*) AS orders, min(ordered_at) AS earliest, max(ordered_at) AS latest
          FROM sales.orders"""),
          new Step(
              "What did each channel sell in the last week of December?",
              """
          SELECT channel, count(*) AS orders, sum(amount) AS revenue
          FROM sales.orders WHERE ordered_at >= '2025-12-25'
          GROUP BY channel ORDER BY revenue DESC"""),
          new Step(
              "Which three categories sold most over the whole year?",
              """
          SELECT category, sum(amount) AS revenue
          FROM sales.orders GROUP BY category ORDER BY revenue DESC LIMIT 3"""),
          new Step(
              "And the largest order in each? These columns are already paid for.",
              """
          SELECT category, max(amount) AS largest
          FROM sales.orders GROUP BY category ORDER BY sum(amount) DESC LIMIT 3"""),
          new Step(
              "How many deliveries go to a loading dock?",
              """
          SELECT count(*) AS deliveries
          FROM sales.orders WHERE delivery_note ILIKE '%loading dock%'"""));

  @Override
  int run(Shell shell) throws IOException {
    // An empty cache and ledger, so that every run meets the same verdicts.
    Path state = Files.createTempDirectory("iceberg-explorer-demo");
    try (Connection connection = new Connection(new DemoSource(shell, state))) {
      Limits limits = connection.config().limits();
      shell
          .out()
          .println(
              "A generated lakehouse, behind a local REST catalog. Its limits are low: the gate asks above\n"
                  + ByteSizes.format(limits.askAboveBytes())
                  + " and refuses above "
                  + ByteSizes.format(limits.refuseAboveBytes())
                  + ".");
      DemoTools tools = new DemoTools(connection, shell);
      for (Step step : STEPS) {
        tools.show(
            (STEPS.indexOf(step) + 1) + ". " + step.question(),
            step.sql() + "\n\n" + outcome(step.sql(), connection, shell));
      }
      new DemoFinding(tools).print();
    } finally {
      Workspace.deleteFolder(state);
    }
    // These use the state of --demo, so that their files stay.
    try (Connection connection = new Connection(DemoSource.lasting(shell))) {
      new DemoResults(new DemoTools(connection, shell)).print();
    }
    String launcher = quoted(System.getProperty("iceberg-explorer.launcher", "iceberg-explorer"));
    shell.out().println("\nAsk your own questions, in Claude Code or here:\n");
    shell.out().println("   claude mcp add iceberg -- " + launcher + " serve --demo");
    shell
        .out()
        .println("   " + launcher + " query --demo \"SELECT * FROM sales.customers LIMIT 5\"");
    return 0;
  }

  private static String outcome(String sql, Connection connection, Shell shell) throws IOException {
    Explanation plan =
        connection.visit(shell, visit -> visit.queries().explain(QueryRequest.of(sql)));
    Verdict verdict = plan.judgement().verdict();
    StringBuilder text =
        new StringBuilder(
            verdict.name().replace('_', ' ')
                + ": "
                + (verdict == Verdict.FREE ? "" : plan.price().inWords() + "; ")
                + plan.judgement().reason()
                + ".\n");
    // Only this command approves by itself, and it can reach nothing but the generated tables.
    Caller standIn =
        new Caller() {
          @Override
          public Caller.Answer ask(String question) {
            text.append("The server asks you, not the model. The demo says yes in your place.\n");
            return Caller.Answer.APPROVED;
          }
        };
    RowCap cap = RowCap.ofRows(connection.config().limits().maxRows());
    try {
      Answer answer =
          Connection.interruptibly(
              cancellation ->
                  connection
                      .visits()
                      .run(
                          standIn,
                          cancellation,
                          visit -> visit.queries().runPlan(plan.planId(), Optional.empty(), cap)));
      QueryResult result = QueryResult.of(answer);
      return text
          + "\n"
          + RowFormat.MARKDOWN.print(result)
          + QueryCommand.account(answer, result, cap);
    } catch (ExplorerException e) {
      if (e.code() != ErrorCode.REFUSED) {
        throw e;
      }
      return text
          + "Nobody can approve it, and no rows were read. The server offers instead:\n"
          + plan.alternatives().stream()
              .map(
                  other ->
                      "- "
                          + other.differs()
                          + "\n  "
                          + other.price().inWords()
                          + ", "
                          + other.verdict().inWords()
                          + ".")
              .collect(joining("\n"));
    }
  }

  private static String quoted(String path) {
    return path.matches("[\\w./-]+") ? path : "'" + path.replace("'", "'\\''") + "'";
  }
}
