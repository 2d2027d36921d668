package io.icebergexplorer.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.config.HttpConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.server.http.HttpServer;
import io.icebergexplorer.server.mcp.McpService;
import io.icebergexplorer.server.mcp.StdioServer;
import io.icebergexplorer.server.mcp.Version;
import io.icebergexplorer.server.telemetry.Telemetry;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    name = "serve",
    description = "Run the MCP server, on standard input and output or over HTTP.")
final class ServeCommand extends Subcommand {
  private static final Logger LOG = LoggerFactory.getLogger(ServeCommand.class);
  private static final String NO_SETTINGS =
      "{\"catalog_uri\": \"http://127.0.0.1\", \"auth_type\": \"none\"}";
  private static final String TOKEN_VARIABLE = "ICEBERG_EXPLORER_HTTP_TOKEN";
  private static final int RUNNING_ON_STDIO = 8;
  private static final int QUEUED_ON_STDIO = 10_000;

  @Mixin private ConfigOptions options = new ConfigOptions();
  @Mixin private PluginOptions plugins = new PluginOptions();

  @Option(
      names = "--http",
      paramLabel = "PORT",
      description =
          "Serve Streamable HTTP at /mcp and SSE at /sse; 0 takes any free port. Callers sign in as http.oidc says, or need a token from http.tokens in the config, or the one in "
              + TOKEN_VARIABLE
              + ".")
  private @Nullable Integer port;

  @Option(
      names = "--host",
      paramLabel = "ADDRESS",
      description = "With --http, where to listen. Default: 127.0.0.1.")
  private @Nullable String host;

  @Override
  int run(Shell shell) throws IOException {
    if (port == null ? host != null : port < 0 || port > 65_535) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give --http a port from 0 to 65535.");
    }
    try (Connection connection = options.open(shell)) {
      if (port == null) {
        serveStdio(connection, shell);
      } else {
        serveHttp(connection, port, shell);
      }
    }
    return 0;
  }

  private void serveStdio(Connection connection, Shell shell) throws IOException {
    Config settings = settings(connection, shell);
    try (Telemetry telemetry = telemetry(settings, connection);
        McpService service =
            new McpService(
                plugins.toolbox(connection, settings, shell),
                RUNNING_ON_STDIO,
                QUEUED_ON_STDIO,
                settings.limits().timeout(),
                telemetry)) {
      ShutdownHook hook =
          new ShutdownHook(
              () -> {
                service.close();
                connection.close();
                telemetry.close();
              });
      try (hook) {
        StdioServer.serve(service, shell.in(), shell.out());
      }
    }
  }

  private void serveHttp(Connection connection, int port, Shell shell) {
    HttpConfig http = withOwner(connection.preview().server().http(), shell);
    try (Telemetry telemetry = telemetry(connection.config(), connection);
        McpService service =
            new McpService(
                plugins.toolbox(connection, connection.config(), shell),
                http.runningCalls(),
                http.queuedCalls(),
                connection.config().limits().timeout(),
                telemetry);
        HttpServer server =
            HttpServer.start(
                service,
                http,
                connection.config().server().tls(),
                Objects.requireNonNullElse(host, "127.0.0.1"),
                port)) {
      ShutdownHook hook =
          new ShutdownHook(
              () -> {
                server.close();
                connection.close();
                telemetry.close();
              });
      try (hook) {
        shell.out().println("Serving MCP at " + server.uri().resolve("/mcp"));
        shell
            .err()
            .println(
                http.oidc().map(oidc -> "People sign in at " + oidc.issuer() + ". ").orElse("")
                    + (http.callers().isEmpty()
                        ? ""
                        : "Tokens are set for "
                            + Words.list(new TreeSet<>(http.callers().values()), 10)
                            + ". ")
                    + "Ctrl-C stops the server.");
        server.join();
      } catch (InterruptedException e) {
        LOG.debug("Stopped by the program that runs this one", e);
      }
    }
  }

  private static Telemetry telemetry(Config config, Connection connection) {
    Telemetry telemetry = Telemetry.start(config.server().telemetry(), Version.NUMBER);
    telemetry.watch(
        "workers", "Queries that have a DuckDB worker, or wait for one", connection::workers);
    return telemetry;
  }

  /** Any caller can claim to have asked its person, so nobody comes in without a token. */
  private static HttpConfig withOwner(HttpConfig http, Shell shell) {
    String token = shell.environment().getOrDefault(TOKEN_VARIABLE, "").strip();
    if (token.isEmpty() && (!http.callers().isEmpty() || http.oidc().isPresent())) {
      return http;
    } else if (!HttpConfig.isUsableToken(token)) {
      throw ErrorCode.INVALID_CONFIG.error(
          "Over HTTP every caller needs a token. Set %s to %s, or give each caller one under http.tokens in the config, or have them sign in with http.oidc."
              .formatted(TOKEN_VARIABLE, HttpConfig.TOKEN_RULE));
    }
    return http.withCaller(HttpConfig.OWNER, token);
  }

  /** Without a usable config the server still starts, so that its tools can say what to fix. */
  private Config settings(Connection connection, Shell shell) {
    try {
      return connection.preview();
    } catch (ExplorerException e) {
      LOG.warn("{}", e.text());
      return new ConfigLoader(shell.environment())
          .parse(NO_SETTINGS.getBytes(UTF_8), options.file(shell));
    }
  }
}
