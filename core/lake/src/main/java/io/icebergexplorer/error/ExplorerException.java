package io.icebergexplorer.error;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.text.Words;
import java.util.Optional;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A failure whose message names the cause and the next step. Make one with {@link ErrorCode}. */
public final class ExplorerException extends RuntimeException {
  private static final long serialVersionUID = 1;
  private static final Logger LOG = LoggerFactory.getLogger(ExplorerException.class);

  /** Why there is a failure, where its released code cannot tell. */
  enum Origin {
    REPORTED,
    CANCELLATION,
    BUG
  }

  private final ErrorCode code;
  private final Origin origin;

  ExplorerException(ErrorCode code, Origin origin, String message, @Nullable Throwable cause) {
    super(Secrets.redact(message), cause);
    this.code = code;
    this.origin = origin;
  }

  /** The failure of a call that its client has cancelled. */
  public static ExplorerException cancellation() {
    return new ExplorerException(
        ErrorCode.DECLINED,
        Origin.CANCELLATION,
        "The call was cancelled, and its reading has stopped.",
        null);
  }

  /** Gives any failure a code. One that has none is a bug, and is logged as such. */
  public static ExplorerException from(Throwable failure) {
    return within(failure)
        .orElseGet(
            () -> {
              if (failure instanceof OutOfMemoryError || failure instanceof StackOverflowError) {
                return ErrorCode.LIMIT_EXCEEDED.error(
                    "The server ran out of memory for this call. Ask for less at a time.", failure);
              }
              LOG.error("Internal error", failure);
              return new ExplorerException(
                  ErrorCode.UNAVAILABLE,
                  Origin.BUG,
                  "Internal error ("
                      + failure
                      + "). The server's log has the details; please report it.",
                  failure);
            });
  }

  /** Finds a coded failure that a library has wrapped. */
  public static Optional<ExplorerException> within(Throwable failure) {
    for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
      if (cause instanceof ExplorerException coded) {
        return Optional.of(coded);
      }
    }
    return Optional.empty();
  }

  /** The innermost cause's message as a clause. It is usually the one that says what happened. */
  public static String rootMessage(Throwable failure) {
    Throwable root = failure;
    while (root.getCause() != null) {
      root = root.getCause();
    }
    String message = root.getMessage();
    return message == null || message.isBlank()
        ? root.getClass().getSimpleName()
        : Words.shorten(Words.clause(message), 300);
  }

  /** The same failure in other words. */
  public ExplorerException reworded(UnaryOperator<String> change) {
    return new ExplorerException(code, origin, change.apply(getMessage()), getCause());
  }

  public ErrorCode code() {
    return code;
  }

  /** Tells a cancelled call from a person's no. Both are coded {@code declined}. */
  public boolean isCancellation() {
    return origin == Origin.CANCELLATION;
  }

  /** Tells a bug of ours from an outage. Both are coded {@code unavailable}. */
  public boolean isBug() {
    return origin == Origin.BUG;
  }

  @Override
  public String getMessage() {
    return requireNonNull(super.getMessage());
  }

  /** The code, a colon and the message. */
  public String text() {
    return code.text() + ": " + getMessage();
  }
}
