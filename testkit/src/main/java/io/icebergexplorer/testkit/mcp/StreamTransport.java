package io.icebergexplorer.testkit.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.TypeRef;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpClientTransport;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import reactor.core.publisher.Mono;

/** The client's end of stdio, over any two streams. */
final class StreamTransport implements McpClientTransport {
  private static final McpJsonMapper JSON = new JacksonMcpJsonMapper(new ObjectMapper());

  private final InputStream fromServer;
  private final PrintStream toServer;

  // The SDK can interrupt a thread that is sending, and a pipe closes when its writer is
  // interrupted. So a thread of our own writes, and ends when it is idle.
  private final Executor writer =
      new ThreadPoolExecutor(0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>());

  private volatile Object lastCallId;

  StreamTransport(InputStream fromServer, OutputStream toServer) {
    this.fromServer = fromServer;
    this.toServer = new PrintStream(toServer, true, UTF_8);
  }

  @Override
  public Mono<Void> connect(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    return Mono.fromRunnable(
        () -> {
          Thread reader = new Thread(() -> read(handler), "test-client-reader");
          reader.setDaemon(true);
          reader.start();
        });
  }

  @Override
  public Mono<Void> sendMessage(JSONRPCMessage message) {
    return Mono.fromCallable(
            () -> {
              if (message instanceof JSONRPCRequest request
                  && request.method().equals(McpSchema.METHOD_TOOLS_CALL)) {
                lastCallId = request.id();
              }
              String line = JSON.writeValueAsString(message);
              writer.execute(() -> toServer.println(line));
              return true;
            })
        .then();
  }

  /** The SDK's client has no way to cancel. */
  void cancelLastCall() {
    sendMessage(
            new McpSchema.JSONRPCNotification(
                "notifications/cancelled", Map.of("requestId", lastCallId)))
        .subscribe();
  }

  @Override
  public List<String> protocolVersions() {
    return List.of("2025-11-25");
  }

  @Override
  public <T> T unmarshalFrom(Object data, TypeRef<T> type) {
    return JSON.convertValue(data, type);
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.fromRunnable(() -> writer.execute(toServer::close));
  }

  private void read(Function<Mono<JSONRPCMessage>, Mono<JSONRPCMessage>> handler) {
    try (BufferedReader lines = new BufferedReader(new InputStreamReader(fromServer, UTF_8))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        handler.apply(Mono.just(McpSchema.deserializeJsonRpcMessage(JSON, line))).subscribe();
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
