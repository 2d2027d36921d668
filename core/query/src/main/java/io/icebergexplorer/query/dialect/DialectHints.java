package io.icebergexplorer.query.dialect;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Lists;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.SqlToken;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/**
 * Adds to a query's error how DuckDB writes what it meant. SQL is offered only once it has been
 * seen to bind.
 */
public final class DialectHints {
  /** Stands between an error's advice and the SQL that ends it. */
  public static final String CORRECTED = "\nCorrected SQL:\n";

  private static final int LONGEST_CORRECTED = 8000;
  private static final int MOST_ROUNDS = 20;
  private static final int MOST_ADVICE = 8;
  private static final Set<ErrorCode> ABOUT_THE_TEXT =
      EnumSet.of(ErrorCode.INVALID_SQL, ErrorCode.NOT_FOUND, ErrorCode.NOT_READ_ONLY);

  private final Set<String> advice = new LinkedHashSet<>();

  private DialectHints() {}

  /** {@code plan} throws for SQL that cannot run, and reads no data. */
  public static ExplorerException addTo(
      ExplorerException failure, String sql, Consumer<String> plan) {
    return ABOUT_THE_TEXT.contains(failure.code())
        ? new DialectHints().explain(failure, sql, plan)
        : failure;
  }

  private ExplorerException explain(
      ExplorerException first, String written, Consumer<String> plan) {
    String sql = written;
    ExplorerException failure = first;
    for (int round = 0; round < MOST_ROUNDS; round++) {
      List<Habit> habits = habits(sql, failure);
      habits.forEach(habit -> advice.add(habit.advice()));
      if (habits.isEmpty()
          || habits.stream().anyMatch(habit -> habit.replacement().isEmpty())
          || !canCorrect(sql)) {
        break;
      }
      sql = corrected(sql, habits);
      try {
        plan.accept(sql);
        return ErrorCode.INVALID_SQL.error(advice() + CORRECTED + sql.strip(), first);
      } catch (ExplorerException e) {
        if (!ABOUT_THE_TEXT.contains(e.code())) {
          throw e;
        }
        failure = e;
      }
    }
    advice.remove(failure.getMessage());
    return advice.isEmpty() || failure.code() == ErrorCode.NOT_READ_ONLY
        ? failure
        : failure.code().error(failure.getMessage() + " " + advice(), first);
  }

  private String advice() {
    return advice.stream().limit(MOST_ADVICE).collect(joining(" "));
  }

  private static List<Habit> habits(String sql, ExplorerException failure) {
    Tokens tokens = new Tokens(sql);
    return failure.getCause() instanceof Misnaming name
        ? name.in(tokens, failure.getMessage())
        : IntStream.range(0, tokens.size())
            .boxed()
            .flatMap(
                i -> FunctionHabits.at(tokens, i).or(() -> ClauseHabits.at(tokens, i)).stream())
            .toList();
  }

  /** An error's text is masked, and only DuckDB reads {@code $$} and {@code E'} as quotes. */
  private static boolean canCorrect(String sql) {
    return sql.length() <= LONGEST_CORRECTED
        && Secrets.redact(sql).equals(sql)
        && SqlToken.split(sql, SqlToken.Dialect.DUCKDB).stream()
            .noneMatch(
                token -> token.kind() == SqlToken.Kind.STRING && !token.text().startsWith("'"));
  }

  /** Replaces the innermost habits. Those around them are found again in the next round. */
  private static String corrected(String sql, List<Habit> habits) {
    StringBuilder text = new StringBuilder(sql);
    int limit = sql.length();
    for (Habit habit : Lists.reverse(habits)) {
      if (habit.end() <= limit) {
        text.replace(habit.start(), habit.end(), habit.replacement().orElseThrow());
        limit = habit.start();
      }
    }
    return text.toString();
  }
}
