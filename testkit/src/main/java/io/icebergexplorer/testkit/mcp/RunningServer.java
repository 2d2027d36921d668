package io.icebergexplorer.testkit.mcp;

import io.modelcontextprotocol.client.transport.HttpClientSseClientTransport;
import io.modelcontextprotocol.client.transport.HttpClientStreamableHttpTransport;
import io.modelcontextprotocol.spec.McpClientTransport;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.net.URI;
import java.net.http.HttpRequest;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** {@code serve --http} on a free loopback port, inside this process. */
public final class RunningServer implements AutoCloseable {
  /** The ways to reach it. */
  public enum Transport {
    STREAMABLE,
    SSE;

    @SuppressWarnings(
        "deprecation") // The protocol has moved on from SSE, but not every client has.
    public McpClientTransport to(URI server, String token) {
      String base = "http://" + server.getAuthority();
      HttpRequest.Builder request =
          HttpRequest.newBuilder().header("Authorization", "Bearer " + token);
      return switch (this) {
        case STREAMABLE ->
            HttpClientStreamableHttpTransport.builder(base).requestBuilder(request).build();
        case SSE -> HttpClientSseClientTransport.builder(base).requestBuilder(request).build();
      };
    }
  }

  private final Thread thread;
  private final URI uri;

  private RunningServer(Thread thread, URI uri) {
    this.thread = thread;
    this.uri = uri;
  }

  /** Starts the server with more arguments, which may be paths. */
  public static RunningServer start(Program program, Object... args) {
    CompletableFuture<URI> listening = new CompletableFuture<>();
    PrintStream out =
        new PrintStream(OutputStream.nullOutputStream()) {
          @Override
          public void println(String line) {
            listening.complete(address(line));
          }
        };
    List<String> command =
        Stream.concat(Stream.of("serve", "--http", "0"), Stream.of(args).map(String::valueOf))
            .toList();
    Thread thread =
        new Thread(
            () -> {
              int status =
                  program.run(
                      command,
                      CommandRun.ENVIRONMENT,
                      InputStream.nullInputStream(),
                      out,
                      System.err);
              listening.completeExceptionally(
                  new AssertionError("The server ended with status " + status));
            },
            "test-http-server");
    thread.setDaemon(true);
    thread.start();
    return new RunningServer(thread, listening.join());
  }

  /** The address of Streamable HTTP. */
  public URI uri() {
    return uri;
  }

  public McpTestClient connect(Transport transport, String token) {
    return McpTestClient.builder().connect(transport.to(uri, token));
  }

  /** Reads the line with which a server says that it listens. */
  public static URI address(String line) {
    return URI.create(line.substring(line.indexOf("http")));
  }

  @Override
  public void close() {
    thread.interrupt();
    try {
      thread.join();
    } catch (InterruptedException e) {
      throw new AssertionError(e);
    }
  }
}
