package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Question;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.text.ByteSizes;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.ProgressNotification;
import java.time.Duration;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reaches the person behind one request, through their client. */
final class McpCaller implements Caller {
  private static final long NANOS_BETWEEN_PROGRESS = Duration.ofMillis(100).toNanos();

  private final RequestContext context;
  private final boolean showsForms;
  private final boolean isClaudeCode;
  private final @Nullable Object progressToken;
  private final CallQueue calls;
  private long reportedBytes = -1;
  private long reportedAt = System.nanoTime() - NANOS_BETWEEN_PROGRESS;

  McpCaller(McpAsyncServerExchange exchange, @Nullable Object progressToken, CallQueue calls) {
    this.context = RequestContext.of(exchange);
    this.showsForms = showsForms(exchange.getClientCapabilities());
    this.isClaudeCode =
        exchange.getClientInfo() != null
            && ClaudeCodeDialog.CLIENT_NAME.equals(exchange.getClientInfo().name());
    this.progressToken = progressToken;
    this.calls = calls;
  }

  @Override
  public String name() {
    return context.identity().name();
  }

  @Override
  public Set<String> groups() {
    return context.identity().groups();
  }

  @Override
  public Optional<AccessToken> accessToken() {
    return context.identity().accessToken();
  }

  @Override
  public boolean isRemote() {
    return context.identity().isRemote();
  }

  @Override
  public Answer ask(String question) {
    return showsForms
        ? context.questions().ask(question, !isClaudeCode, context.sink(), context.cancellation())
        : Answer.CANNOT_ASK;
  }

  @Override
  public Answer ask(Question question) {
    return ask(isClaudeCode ? ClaudeCodeDialog.text(question) : question.text());
  }

  @Override
  public <T> T whileIdle(Supplier<T> waiting) {
    return calls.whileIdle(context.cancellation(), waiting);
  }

  /** Reports progress. MCP requires each figure to be higher than the one before. */
  @Override
  public synchronized void progress(long bytes, long totalBytes) {
    long now = System.nanoTime();
    if (progressToken == null
        || bytes <= reportedBytes
        || (bytes < totalBytes && now - reportedAt < NANOS_BETWEEN_PROGRESS)) {
      return;
    }
    reportedBytes = bytes;
    reportedAt = now;
    ProgressNotification progress =
        ProgressNotification.builder(progressToken, (double) bytes)
            .total((double) totalBytes)
            .message("Fetched " + ByteSizes.format(bytes) + " of " + ByteSizes.format(totalBytes))
            .build();
    context
        .sink()
        .send(
            Messages.write(
                new JSONRPCNotification(McpSchema.METHOD_NOTIFICATION_PROGRESS, progress)));
  }

  private static boolean showsForms(@Nullable ClientCapabilities client) {
    return client != null
        && client.elicitation() != null
        && (client.elicitation().form() != null || client.elicitation().url() == null);
  }
}
