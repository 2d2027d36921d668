package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.call.CallObserver;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Question;
import io.icebergexplorer.query.Answer;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.spec.McpSchema.ClientCapabilities;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Reaches the person behind one request, through their client. */
final class McpCaller implements Caller {

  private final RequestContext context;
  private final boolean showsForms;
  private final boolean isClaudeCode;

  private final Optional<CallQueue> calls;

  McpCaller(McpAsyncServerExchange exchange, CallQueue calls) {
    this.context = RequestContext.of(exchange);
    this.showsForms = showsForms(exchange.getClientCapabilities());
    this.isClaudeCode =
        exchange.getClientInfo() != null
            && ClaudeCodeDialog.CLIENT_NAME.equals(exchange.getClientInfo().name());

    this.calls = Optional.of(calls);
  }

  /** One who cannot be asked. */
  McpCaller(RequestContext context) {
    this.context = context;
    this.showsForms = false;
    this.isClaudeCode = false;
    this.calls = Optional.empty();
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
        ? context
            .trace()
            .whileAsking(() -> context.client().ask(new ApprovalForm(question, !isClaudeCode)))
        : Answer.CANNOT_ASK;
  }

  @Override
  public Answer ask(Question question) {
    return ask(isClaudeCode ? ClaudeCodeDialog.text(question) : question.text());
  }

  @Override
  public <T> T whileIdle(Supplier<T> waiting) {
    return calls.isPresent()
        ? calls.get().whileIdle(context.cancellation(), waiting)
        : waiting.get();
  }

  @Override
  public boolean mayAbandonQuestions() {
    return context.client().mayAbandonQuestions();
  }

  @Override
  public void progress(long bytes, long totalBytes) {
    context.client().progress(bytes, totalBytes);
  }

  @Override
  public CallObserver observer() {
    return context.trace();
  }

  private static boolean showsForms(@Nullable ClientCapabilities client) {
    return client != null
        && client.elicitation() != null
        && (client.elicitation().form() != null || client.elicitation().url() == null);
  }
}
