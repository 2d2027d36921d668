package io.icebergexplorer.server.http;

import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.config.HttpConfig;
import io.icebergexplorer.config.TlsConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.server.mcp.McpService;
import io.modelcontextprotocol.modern.McpHttp;
import java.net.InetAddress;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.eclipse.jetty.server.Handler;
import org.eclipse.jetty.server.HttpConfiguration;
import org.eclipse.jetty.server.HttpConnectionFactory;
import org.eclipse.jetty.server.SecureRequestCustomizer;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.server.ServerConnector;
import org.eclipse.jetty.server.handler.CrossOriginHandler;
import org.eclipse.jetty.server.handler.GracefulHandler;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Serves MCP to the holders of tokens. */
public final class HttpServer implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(HttpServer.class);
  private static final int THREADS = 64;
  private static final Duration TIME_TO_FLUSH = Duration.ofSeconds(3);

  private final McpService service;
  private final Sessions sessions;
  private final Routes routes;
  private final Server jetty = new Server(new QueuedThreadPool(THREADS));
  private final ServerConnector connector;

  private HttpServer(McpService service, HttpConfig config, Optional<TlsConfig> tls) {
    this.service = service;
    this.sessions = new Sessions(service);
    this.routes = new Routes(config, sessions);
    HttpConfiguration http = new HttpConfiguration();
    http.setSendServerVersion(false);
    // Otherwise Jetty takes a token for an earlier one of the connection that differs only in case.
    http.setHeaderCacheCaseSensitive(true);
    HttpConnectionFactory plain = new HttpConnectionFactory(http);
    if (tls.isPresent()) {
      // Admission checks the host. Jetty's own check would turn away a health check by address.
      http.addCustomizer(new SecureRequestCustomizer(/* sniHostCheck= */ false));
      this.connector = new ServerConnector(jetty, new TlsConnections(tls.get()), plain);
    } else {
      this.connector = new ServerConnector(jetty, plain);
    }
    connector.setShutdownIdleTimeout(100);
    jetty.addConnector(connector);
    jetty.setHandler(new GracefulHandler(forBrowsers(routes, config.allowedOrigins())));
    jetty.setStopTimeout(TIME_TO_FLUSH.toMillis());
  }

  /** Listens on {@code host}. Port 0 takes any free one. */
  public static HttpServer start(
      McpService service, HttpConfig config, Optional<TlsConfig> tls, String host, int port) {
    HttpServer server = new HttpServer(service, config, tls);
    try {
      if (!InetAddress.getByName(host).isLoopbackAddress() && config.allowedHosts().isEmpty()) {
        throw ErrorCode.INVALID_CONFIG.error(
            "To listen on "
                + host
                + ", list the names that clients will use under http.allowed_hosts.");
      }
      server.connector.setHost(host);
      server.connector.setPort(port);
      server.jetty.start();
      return server;
    } catch (Exception e) {
      server.close();
      throw ExplorerException.within(e)
          .orElseGet(
              () ->
                  ErrorCode.UNAVAILABLE.error(
                      "Cannot listen on %s port %s (%s). Choose another port or address."
                          .formatted(host, port, ExplorerException.rootMessage(e)),
                      e));
    }
  }

  public URI uri() {
    return jetty.getURI();
  }

  public void join() throws InterruptedException {
    jetty.join();
  }

  /** Stops the calls under way, tells their clients so, and hangs up. */
  @Override
  public synchronized void close() {
    routes.refuseNewRequests();
    service.close();
    sessions.closeAll();
    try {
      jetty.stop();
    } catch (Exception e) {
      LOG.debug("Some clients were cut off", e);
    }
  }

  private static Handler forBrowsers(Handler routes, Set<String> origins) {
    if (origins.isEmpty()) {
      return routes;
    }
    CrossOriginHandler browsers = new CrossOriginHandler();
    browsers.setAllowedOriginPatterns(origins.stream().map(Pattern::quote).collect(toSet()));
    browsers.setAllowedMethods(Set.of("GET", "POST", "DELETE"));
    browsers.setAllowedHeaders(
        Set.of(
            "Authorization",
            "Content-Type",
            StreamableTransport.SESSION_HEADER,
            StreamableTransport.REVISION_HEADER,
            McpHttp.Headers.MCP_METHOD,
            McpHttp.Headers.MCP_NAME));
    browsers.setExposedHeaders(Set.of(StreamableTransport.SESSION_HEADER, "WWW-Authenticate"));
    browsers.setHandler(routes);
    return browsers;
  }
}
