package io.icebergexplorer.server.mcp;

import io.icebergexplorer.text.ByteSizes;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import java.time.Duration;
import java.util.Optional;

/** The progress notifications of one request, which has asked for them if it has a token. */
final class ProgressReports {
  private static final long NANOS_BETWEEN_REPORTS = Duration.ofMillis(100).toNanos();

  private final Optional<Object> token;
  private final MessageSink sink;
  private long reportedBytes = -1;
  private long reportedAt = System.nanoTime() - NANOS_BETWEEN_REPORTS;

  ProgressReports(JSONRPCRequest request, MessageSink sink) {
    this.token = Messages.meta(request, "progressToken");
    this.sink = sink;
  }

  /** MCP requires each figure to be higher than the one before. */
  synchronized void send(long bytes, long totalBytes) {
    long now = System.nanoTime();
    if (token.isEmpty()
        || bytes <= reportedBytes
        || (bytes < totalBytes && now - reportedAt < NANOS_BETWEEN_REPORTS)) {
      return;
    }
    reportedBytes = bytes;
    reportedAt = now;
    ProgressNotification progress =
        ProgressNotification.builder(token.get(), (double) bytes)
            .total((double) totalBytes)
            .message("Fetched " + ByteSizes.format(bytes) + " of " + ByteSizes.format(totalBytes))
            .build();
    sink.send(
        Messages.write(new JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_PROGRESS, progress)));
  }
}
