package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.Caller.Answer;
import io.icebergexplorer.call.Cancellation;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ElicitFormRequest;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/**
 * One session's open questions to the person. The SDK's own way to ask can neither pick the stream
 * of the call that asks nor take a question back.
 */
final class Questions {

  private record Question(
      CompletableFuture<Answer> answer, ApprovalForm form, MessageSink sink, Cancellation call) {}

  private final Map<Object, Question> open = new ConcurrentHashMap<>();
  private final Cancellation noMoreAnswers = new Cancellation();

  /** The way back for one of the session's requests. */
  Backchannel backchannel(MessageSink sink, Cancellation call, ProgressReports reports) {
    return new Backchannel() {
      @Override
      public Answer ask(ApprovalForm form) {
        return Questions.this.ask(form, sink, call);
      }

      @Override
      public void progress(long bytes, long totalBytes) {
        reports.send(bytes, totalBytes);
      }

      @Override
      public boolean mayAbandonQuestions() {
        return false;
      }
    };
  }

  private Answer ask(ApprovalForm form, MessageSink sink, Cancellation call) {
    String id = UUID.randomUUID().toString();
    CompletableFuture<Answer> answer =
        new CompletableFuture<Answer>()
            .completeOnTimeout(
                Answer.UNANSWERED, ApprovalForm.TIME_TO_ANSWER.toSeconds(), TimeUnit.SECONDS);
    open.put(id, new Question(answer, form, sink, call));
    Cancellation.Scope scope = noMoreAnswers.onCancel(() -> answer.complete(Answer.UNANSWERED));
    try (scope) {
      sink.send(
          Messages.write(
              new JSONRPCRequest(
                  McpSchema.METHOD_ELICITATION_CREATE,
                  id,
                  ElicitFormRequest.builder(form.message(), form.schema()).build())));
      return call.await(answer);
    } finally {
      withdraw(call);
    }
  }

  /** Lets the client close a dialog whose answer no longer counts. */
  synchronized void withdraw(Cancellation call) {
    open.forEach(
        (id, question) -> {
          if (question.call().equals(call) && open.remove(id) != null) {
            question
                .sink()
                .send(
                    Messages.write(
                        new JSONRPCNotification(InFlight.CANCELLED, Map.of("requestId", id))));
          }
        });
  }

  /** Takes the first answer to an open question, and ignores any other. */
  void receive(JSONRPCResponse response) {
    Optional.ofNullable(response.id())
        .map(open::remove)
        .ifPresent(question -> question.answer().complete(read(response, question.form())));
  }

  /** Takes every open and later question as unanswered. */
  void stop() {
    noMoreAnswers.cancel();
  }

  private static Answer read(JSONRPCResponse response, ApprovalForm form) {
    if (response.error() != null) {
      return Objects.equals(response.error().code(), ErrorCodes.METHOD_NOT_FOUND)
          ? Answer.CANNOT_ASK
          : Answer.UNANSWERED;
    }
    return form.read(Messages.JSON.valueToTree(response.result()));
  }
}
