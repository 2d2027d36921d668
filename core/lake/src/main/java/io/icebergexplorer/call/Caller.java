package io.icebergexplorer.call;

import io.icebergexplorer.config.HttpConfig;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;

/** Whoever made a call, and the ways to reach the person behind it. */
public interface Caller {
  /** The name under which the user of this machine spends. */
  String LOCAL = HttpConfig.LOCAL_CALLER;

  /** What came of asking the person. */
  enum Answer {
    APPROVED,
    DECLINED,
    CANNOT_ASK,
    /** The question was closed, or its time ran out, with neither a yes nor a no. */
    UNANSWERED,
    /** The form was accepted without the field that approves. */
    NOT_TICKED
  }

  /** Plans, approvals and budgets belong to this name. */
  default String name() {
    return LOCAL;
  }

  /** The groups that the identity provider puts the person in. */
  default Set<String> groups() {
    return Set.of();
  }

  /** Present if the person signed in at the identity provider. */
  default Optional<AccessToken> accessToken() {
    return Optional.empty();
  }

  /** Puts a question to the person, never to the model, and waits for the answer. */
  default Answer ask(String question) {
    return Answer.CANNOT_ASK;
  }

  /** The same for a client that may have to shorten the question. */
  default Answer ask(Question question) {
    return ask(question.text());
  }

  /**
   * Whether a question can be dropped without the server hearing of it. No other call may then wait
   * for its answer.
   */
  default boolean mayAbandonQuestions() {
    return false;
  }

  /** Lets other calls run in this one's place while it waits for a person. */
  default <T> T whileIdle(Supplier<T> waiting) {
    return waiting.get();
  }

  /** Told, from any thread, how many of a fetch's bytes have arrived. */
  default void progress(long bytes, long totalBytes) {}

  /** Whether the caller is on another machine, and so may not name files on this one. */
  default boolean isRemote() {
    return false;
  }

  /** Whatever measures the caller's call for the server's operator. */
  default CallObserver observer() {
    return CallObserver.NONE;
  }
}
