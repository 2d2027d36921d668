package io.icebergexplorer.server.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Caller.Answer;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.ExplorerException;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * A call that can outlive its request. In the stateless revision a question ends the request, and
 * the answer comes in a repeat of it. The call waits here meanwhile, with its plan and its price,
 * so a yes can reach nothing but the very run that the person was shown.
 */
final class ResumableCall implements Backchannel {
  /** How far the call got in one request. */
  sealed interface Step {}

  /** The call waits, under the name {@code state}, for the answer to this form. */
  record Asking(ApprovalForm form, String state) implements Step {}

  record Ended(JSONRPCResponse response) implements Step {}

  private record OpenQuestion(ApprovalForm form, CompletableFuture<Answer> answer) {}

  /** A request that waits for the call's next step, and can cancel the call until then. */
  private record Round(
      StatelessRequest request, CompletableFuture<Step> step, Cancellation.Scope link) {}

  private final StatelessRequest first;
  private final SuspendedCalls suspended;
  private final Cancellation cancellation = new Cancellation();
  private final CompletableFuture<JSONRPCResponse> response = new CompletableFuture<>();
  private final AtomicReference<@Nullable Round> round = new AtomicReference<>();
  private volatile @Nullable OpenQuestion question;

  ResumableCall(StatelessRequest first, SuspendedCalls suspended) {
    this.first = first;
    this.suspended = suspended;
  }

  CompletableFuture<Step> start(Function<Cancellation, Mono<JSONRPCResponse>> work) {
    CompletableFuture<Step> step = openRound(first);
    work.apply(cancellation)
        .onErrorResume(failure -> Mono.just(Messages.failed(first.message(), failure)))
        .subscribe(response::complete);
    return step;
  }

  /** Goes on with the person's answer. A repeat that lacks one gets the question again. */
  CompletableFuture<Step> resume(StatelessRequest repeat, JsonNode result) {
    OpenQuestion open = requireNonNull(question);
    CompletableFuture<Step> step = openRound(repeat);
    if (result.isMissingNode()) {
      suspend(open.form());
    } else {
      open.answer().complete(open.form().read(result));
    }
    return step;
  }

  /** Whether a request is this call again. Groups count, since they decide what may be read. */
  boolean isRepeatedBy(StatelessRequest other) {
    return other.caller().name().equals(caller())
        && other.caller().groups().equals(first.caller().groups())
        && other.param("name").equals(first.param("name"))
        && other.param("arguments").equals(first.param("arguments"));
  }

  String caller() {
    return first.caller().name();
  }

  /** Ends a call whose question will get no answer. */
  void abandon() {
    cancellation.cancel();
  }

  /** Questions take turns, so that an answer can belong to only one. */
  @Override
  public synchronized Answer ask(ApprovalForm form) {
    OpenQuestion open = new OpenQuestion(form, new CompletableFuture<>());
    question = open;
    Cancellation.Scope timer =
        cancellation.cancelAfter(ApprovalForm.TIME_TO_ANSWER, ExplorerException::cancellation);
    try (timer) {
      suspend(form);
      return cancellation.await(open.answer());
    } finally {
      suspended.forget(this);
    }
  }

  @Override
  public void progress(long bytes, long totalBytes) {
    Optional.ofNullable(round.get())
        .ifPresent(open -> open.request().progress().send(bytes, totalBytes));
  }

  @Override
  public boolean mayAbandonQuestions() {
    return true;
  }

  @SuppressWarnings("FutureReturnValueIgnored") // Closing a round does not fail.
  private CompletableFuture<Step> openRound(StatelessRequest request) {
    CompletableFuture<Step> step = new CompletableFuture<>();
    round.set(new Round(request, step, request.cancellation().onCancel(cancellation::cancel)));
    response.thenAccept(last -> closeRound(() -> new Ended(last)));
    return step;
  }

  private void suspend(ApprovalForm form) {
    closeRound(() -> new Asking(form, suspended.add(this)));
  }

  private void closeRound(Supplier<Step> step) {
    Round open = round.getAndSet(null);
    if (open != null) {
      open.link().close();
      open.step().complete(step.get());
    }
  }
}
