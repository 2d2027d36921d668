package io.icebergexplorer.query.dialect;

import io.icebergexplorer.text.SqlToken;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** SQL as tokens, without its comments. Past either end lies a token that matches nothing. */
final class Tokens {
  private final String sql;
  private final List<SqlToken> tokens;

  Tokens(String sql) {
    this.sql = sql;
    this.tokens =
        SqlToken.split(sql, SqlToken.Dialect.OTHERS).stream()
            .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
            .toList();
  }

  int size() {
    return tokens.size();
  }

  SqlToken get(int index) {
    return index >= 0 && index < tokens.size()
        ? tokens.get(index)
        : new SqlToken(SqlToken.Kind.SYMBOL, "", sql.length());
  }

  /**
   * Whether these words follow each other from an index on. Each may list choices, as in {@code
   * A|B}.
   */
  boolean match(int from, String... words) {
    return IntStream.range(0, words.length).allMatch(i -> get(from + i).is(words[i].split("\\|")));
  }

  boolean has(String word) {
    return tokens.stream().anyMatch(token -> token.is(word));
  }

  boolean isName(int index) {
    return get(index).kind() == SqlToken.Kind.WORD
        || get(index).kind() == SqlToken.Kind.QUOTED_NAME;
  }

  /** The index after a token, or after the whole bracket that it opens. */
  int after(int index) {
    int depth = 0;
    int next = index;
    do {
      depth += get(next++).depthChange();
    } while (depth > 0 && next < size());
    return next;
  }

  /** The index after a dotted name. */
  int afterPath(int index) {
    int next = index + 1;
    while (get(next).is(".") && isName(next + 1)) {
      next += 2;
    }
    return next;
  }

  /** The text of the tokens from one index up to another. */
  String text(int from, int to) {
    return from >= to ? "" : sql.substring(get(from).start(), get(to - 1).end());
  }

  /** The arguments in the bracket that opens at an index. */
  List<String> arguments(int open) {
    List<String> arguments = new ArrayList<>();
    int close = after(open) - 1;
    int start = open + 1;
    for (int i = start; i <= close && close > open + 1; i = after(i)) {
      if (i == close || get(i).is(",")) {
        arguments.add(text(start, i));
        start = i + 1;
      }
    }
    return arguments;
  }

  Habit habit(int from, int to, String advice, Optional<String> replacement) {
    return new Habit(get(from).start(), get(to - 1).end(), advice, replacement);
  }
}
