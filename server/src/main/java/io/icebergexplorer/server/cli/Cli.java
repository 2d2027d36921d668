package io.icebergexplorer.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.sandbox.SandboxException;
import io.icebergexplorer.server.mcp.Version;
import io.icebergexplorer.text.Words;
import java.io.PrintWriter;
import java.util.List;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.ScopeType;

/** Parses the command line, and turns failures into exit statuses. */
@Command(
    name = "iceberg-explorer",
    description =
        "Explore, query and diagnose Apache Iceberg tables. Read-only; every query is priced first.",
    mixinStandardHelpOptions = true,
    scope = ScopeType.INHERIT,
    footer = "%nExit status: 0 done, 1 failed, 2 bad usage or config, 3 stopped by the gate.",
    subcommands = {
      DemoCommand.class,
      ServeCommand.class,
      QueryCommand.class,
      CallCommand.class,
      // The commands that check a config.
      CheckCommand.class,
      // The command for the operator of a shared server.
      UsageCommand.class,

      // The commands that diagnose a table.
      CollectCommand.class,
      FindingsCommand.class,
      DiagnoseCommand.class,
      ReportCommand.class,
      AdviseCommand.class,

      // The commands that need no config.
      SandboxCommand.class,
    })
public final class Cli {
  private static final int STOPPED_BY_GATE = 3;

  private final Shell shell;

  private Cli(Shell shell) {
    this.shell = shell;
  }

  public static int run(List<String> args, Shell shell) {
    Cli cli = new Cli(shell);
    CommandLine line =
        new CommandLine(cli)
            .setOut(new PrintWriter(shell.out(), true, UTF_8))
            .setErr(new PrintWriter(shell.err(), true, UTF_8))
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setExpandAtFiles(false)
            .setUsageHelpWidth(100)
            .setExecutionExceptionHandler((failure, command, parsed) -> cli.report(failure));
    line.getCommandSpec().version("iceberg-explorer " + Version.NUMBER);
    line.getSubcommands()
        .values()
        .forEach(command -> command.getCommandSpec().version(line.getCommandSpec().version()));
    return line.execute(args.toArray(String[]::new));
  }

  Shell shell() {
    return shell;
  }

  private int report(Exception failure) {
    ExplorerException coded =
        failure instanceof SandboxException
            ? ErrorCode.INVALID_CONFIG.error(String.valueOf(failure.getMessage()))
            : ExplorerException.from(failure);
    shell.terminal().ifPresent(Terminal::clearBar);
    shell.err().println(Words.visible(coded.text()));
    if (coded.code().stoppedByGate()) {
      return STOPPED_BY_GATE;
    }
    return coded.code() == ErrorCode.INVALID_CONFIG || coded.code() == ErrorCode.INVALID_ARGUMENT
        ? ExitCode.USAGE
        : ExitCode.SOFTWARE;
  }
}
