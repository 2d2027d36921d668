package io.icebergexplorer.query.gate;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Question;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * Asks the person about queries. While one is put to them or runs on their yes, the same SQL from
 * the same caller waits: it then finds the data cached, or gets the same no.
 */
public final class Approvals {
  private record Subject(String caller, String engine, String sql) {}

  private final Map<Subject, Run> open = new ConcurrentHashMap<>();

  /** The questions about one run of one query. */
  final class Run implements AutoCloseable {
    private final Call call;
    private final Subject subject;
    private final CompletableFuture<Caller.Answer> outcome = new CompletableFuture<>();

    private Run(Call call, Subject subject) {
      this.call = call;
      this.subject = subject;
    }

    /** Empty if another run of this SQL has ended meanwhile, so that it should be priced again. */
    Optional<Caller.Answer> ask(Supplier<Question> question) {
      Run first =
          call.caller().mayAbandonQuestions()
              ? open.getOrDefault(subject, this)
              : open.computeIfAbsent(subject, same -> this);
      if (!first.equals(this)) {
        return Optional.of(
                call.waitForPerson(() -> call.cancellation().await(first.outcome.copy())))
            // Such a run has no answer to pass on: a yes holds for it alone.
            .filter(answer -> answer != Caller.Answer.CANNOT_ASK);
      }
      Question asked = question.get();
      Caller.Answer answer = call.waitForPerson(() -> call.caller().ask(asked));
      if (answer != Caller.Answer.APPROVED) {
        end(answer);
      }
      return Optional.of(answer);
    }

    @Override
    public void close() {
      end(Caller.Answer.CANNOT_ASK);
    }

    private void end(Caller.Answer answer) {
      open.remove(subject, this);
      outcome.complete(answer);
    }
  }

  Run forRun(Call call, String engine, String sql) {
    return new Run(call, new Subject(call.caller().name(), engine, sql.strip()));
  }
}
