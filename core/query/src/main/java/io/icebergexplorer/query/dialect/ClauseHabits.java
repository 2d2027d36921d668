package io.icebergexplorer.query.dialect;

import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Other engines' clauses and types. */
final class ClauseHabits {
  private static final String TIME_TRAVEL =
      "Time travel is written t alias AT (VERSION => id or 'tag') or t alias AT (TIMESTAMP => time), with any alias first.";
  private static final Map<String, String> TYPES =
      Map.of(
          "float64",
          "DOUBLE",
          "timestamp_ntz",
          "TIMESTAMP",
          "timestamp_ltz",
          "TIMESTAMPTZ",
          "bytes",
          "BLOB");

  private ClauseHabits() {}

  /** The habit that starts at an index, if there is one. */
  static Optional<Habit> at(Tokens tokens, int i) {
    return top(tokens, i)
        .or(() -> asOf(tokens, i))
        .or(() -> aliasAfterAt(tokens, i))
        .or(() -> type(tokens, i))
        .or(() -> list(tokens, i))
        .or(() -> withinGroup(tokens, i))
        .or(() -> i == 0 ? show(tokens) : Optional.empty())
        .or(() -> word(tokens, i));
  }

  private static Optional<Habit> top(Tokens tokens, int i) {
    int top = tokens.match(i + 1, "DISTINCT") ? i + 2 : i + 1;
    if (!tokens.match(i, "SELECT")
        || !tokens.match(top, "TOP")
        || !tokens.text(top + 1, tokens.after(top + 1)).matches("\\d+|\\(\\s*\\d+\\s*\\)")) {
      return Optional.empty();
    }
    int list = tokens.after(top + 1);
    int end = list;
    boolean certain =
        !tokens.match(list, "PERCENT|WITH") && !tokens.match(i - 1, "UNION|ALL|EXCEPT|INTERSECT");
    for (; end < tokens.size() && !tokens.match(end, ")|;"); end = tokens.after(end)) {
      certain &= !tokens.match(end, "UNION|EXCEPT|INTERSECT|LIMIT");
    }
    String limit = tokens.text(top + 1, list).replaceAll("\\D", "");
    return Optional.of(
        tokens.habit(
            top,
            end,
            "TOP n is written LIMIT n, at the end of the SELECT.",
            certain ? Optional.of(tokens.text(list, end) + " LIMIT " + limit) : Optional.empty()));
  }

  private static Optional<Habit> asOf(Tokens tokens, int i) {
    int unit = tokens.match(i, "FOR") ? i + 1 : i;
    if (tokens.match(i - 1, "FOR")
        || !tokens.match(unit, "VERSION|SYSTEM_VERSION|TIMESTAMP|SYSTEM_TIME", "AS", "OF")) {
      return Optional.empty();
    }
    int value = unit + 3;
    int end = afterOperand(tokens, value);
    while (tokens.match(end, "+|-")) {
      end = afterOperand(tokens, end + 1);
    }
    boolean version = tokens.match(unit, "VERSION|SYSTEM_VERSION");
    String at =
        "AT (" + (version ? "VERSION" : "TIMESTAMP") + " => " + tokens.text(value, end) + ")";
    int alias = afterAlias(tokens, end);
    return Optional.of(
        tokens.habit(
            i, alias, TIME_TRAVEL, Optional.of((tokens.text(end, alias) + " " + at).strip())));
  }

  /** A constant, with its type or unit if it has one, or a call, or a bracket. */
  private static int afterOperand(Tokens tokens, int i) {
    if (tokens.match(i, "INTERVAL")) {
      int end = tokens.after(i + 1);
      return tokens.get(end).text().matches("(?i)(year|month|week|day|hour|minute|second)s?")
          ? end + 1
          : end;
    }
    return tokens.match(i, "TIMESTAMP|TIMESTAMPTZ|DATE")
            || (tokens.isName(i) && tokens.match(i + 1, "("))
        ? tokens.after(i + 1)
        : tokens.after(i);
  }

  private static Optional<Habit> aliasAfterAt(Tokens tokens, int i) {
    if (!tokens.match(i, "AT", "(", "VERSION|TIMESTAMP")) {
      return Optional.empty();
    }
    int end = tokens.after(i + 1);
    int alias = afterAlias(tokens, end);
    return Optional.of(
            tokens.habit(
                i,
                alias,
                TIME_TRAVEL,
                Optional.of(tokens.text(end, alias) + " " + tokens.text(i, end))))
        .filter(any -> alias > end);
  }

  /** The index itself if no alias starts there. */
  private static int afterAlias(Tokens tokens, int i) {
    int name = tokens.match(i, "AS") ? i + 1 : i;
    String text = tokens.get(name).text();
    boolean isAlias =
        tokens.get(name).kind() == SqlToken.Kind.QUOTED_NAME
            || (tokens.isName(name) && Sql.name(text).equals(text) && !tokens.match(name, "MINUS"));
    return isAlias ? name + 1 : i;
  }

  private static Optional<Habit> type(Tokens tokens, int i) {
    if (!tokens.match(i - 2, ":", ":") && !(tokens.match(i - 1, "AS") && isInCast(tokens, i))) {
      return Optional.empty();
    } else if (tokens.match(i, "NUMBER")) {
      return Optional.of(
          tokens.habit(
              i,
              i + 1,
              "The type NUMBER is DECIMAL.",
              Optional.of(tokens.match(i + 1, "(") ? "DECIMAL" : "DECIMAL(38, 0)")));
    }
    String name = tokens.get(i).text();
    return Optional.ofNullable(TYPES.get(name.toLowerCase(Locale.ROOT)))
        .map(
            type ->
                tokens.habit(
                    i, i + 1, "The type " + name + " is " + type + ".", Optional.of(type)));
  }

  private static boolean isInCast(Tokens tokens, int i) {
    if (!tokens.match(tokens.match(i + 1, "(") ? tokens.after(i + 1) : i + 1, ")")) {
      return false;
    }
    int open = i;
    for (int depth = 0; open >= 0 && depth <= 0; depth += tokens.get(open).depthChange()) {
      open--;
    }
    return tokens.match(open - 1, "CAST|TRY_CAST|SAFE_CAST");
  }

  private static Optional<Habit> list(Tokens tokens, int i) {
    if (tokens.match(i, "ARRAY", "(") && !tokens.match(i + 2, "SELECT|FROM|WITH|(")) {
      int end = tokens.after(i + 1);
      return Optional.of(
          tokens.habit(
              i,
              end,
              "array(a, b) is written [a, b].",
              Optional.of("[" + tokens.text(i + 2, end - 1) + "]")));
    } else if (tokens.match(i - 1, "[", "OFFSET|SAFE_OFFSET|ORDINAL|SAFE_ORDINAL", "(")) {
      int end = tokens.after(i + 1);
      return Optional.of(
          tokens.habit(
              i,
              end,
              "A list's first item is items[1].",
              Optional.of(
                  tokens.text(i + 1, end)
                      + (tokens.match(i, "OFFSET|SAFE_OFFSET") ? " + 1" : ""))));
    }
    return Optional.empty();
  }

  private static Optional<Habit> withinGroup(Tokens tokens, int i) {
    if (!tokens.match(i, "LISTAGG|STRING_AGG|ARRAY_AGG", "(")) {
      return Optional.empty();
    }
    int within = tokens.after(i + 1);
    if (!tokens.match(within, "WITHIN", "GROUP", "(")) {
      return Optional.empty();
    }
    int end = tokens.after(within + 2);
    // Without a separator DuckDB puts a comma, and the others nothing. Snowflake's lists drop
    // nulls.
    boolean certain = tokens.arguments(i + 1).size() == 2;
    return Optional.of(
        tokens.habit(
            i,
            end,
            "The order goes inside the call, as in string_agg(x, ', ' ORDER BY y).",
            Optional.of(tokens.text(i, within - 1) + " " + tokens.text(within + 3, end))
                .filter(any -> certain)));
  }

  private static Optional<Habit> show(Tokens tokens) {
    if (tokens.match(0, "SHOW", "TABLES", "IN")) {
      return Optional.of(tokens.habit(2, 3, "SHOW TABLES takes FROM.", Optional.of("FROM")));
    } else if (tokens.match(0, "SHOW", "COLUMNS", "FROM|IN")) {
      return Optional.of(
          tokens.habit(0, 3, "DESCRIBE lists a table's columns.", Optional.of("DESCRIBE")));
    } else if (tokens.match(0, "SHOW", "TABLES", "LIKE")) {
      return advice(
          tokens, 0, "Filter information_schema.tables on table_name, or call list_tables.");
    } else if (tokens.match(0, "SHOW", "PARTITIONS") && tokens.isName(2)) {
      return advice(tokens, 0, "Call list_partitions, or query the table's $partitions.");
    }
    return tokens.isName(2)
            && (tokens.match(0, "SHOW", "CREATE|TBLPROPERTIES")
                || tokens.match(0, "DESCRIBE|DESC", "EXTENDED|FORMATTED|DETAIL|HISTORY"))
        ? advice(
            tokens,
            0,
            "load_table gives a table's definition and properties, and table_history its commits.")
        : Optional.empty();
  }

  private static Optional<Habit> word(Tokens tokens, int i) {
    SqlToken token = tokens.get(i);
    if (tokens.match(i - 1, "*", "EXCEPT", "(") && !tokens.match(i + 2, "SELECT|FROM|WITH")) {
      return Optional.of(
          tokens.habit(i, i + 1, "* EXCEPT is written * EXCLUDE.", Optional.of("EXCLUDE")));
    } else if (tokens.match(i - 1, "FROM|JOIN") && token.text().matches("`[^`]+\\.[^`]+`")) {
      return Optional.of(
          tokens.habit(
              i,
              i + 1,
              "Each part of a table's name is quoted by itself.",
              Sql.parsePath(token.text().replace("`", "")).map(Sql::path)));
    } else if (tokens.match(i, "R")
        && tokens.get(i + 1).text().startsWith("'")
        && tokens.get(i + 1).start() == token.end()) {
      return Optional.of(
          tokens.habit(
              i,
              i + 1,
              "Text needs no r before it: a backslash is never an escape.",
              Optional.of("")));
    } else if (tokens.match(i, "DIV") && tokens.get(i + 1).text().matches("\\d+")) {
      return advice(tokens, i, "For a DIV b on whole numbers, write a // b.");
    } else if (tokens.match(i, "TIMESTAMP", "(")
        && !tokens.get(i + 2).text().matches("\\d+")
        && !tokens.match(i - 1, "AT|OF")) {
      return advice(
          tokens,
          i,
          "For TIMESTAMP(x), write CAST(x AS TIMESTAMP), or AS TIMESTAMPTZ for an instant.");
    } else if (tokens.match(i, "<", "=", ">")) {
      return advice(tokens, i, "For a <=> b, write a IS NOT DISTINCT FROM b.");
    } else if (tokens.match(i, ")", "IGNORE|RESPECT", "NULLS")) {
      return Optional.of(
          tokens.habit(
              i,
              i + 3,
              "IGNORE NULLS goes inside the call's brackets.",
              Optional.of(" " + tokens.text(i + 1, i + 3) + ")")));
    } else if (tokens.match(i, "MINUS", "SELECT")) {
      return Optional.of(tokens.habit(i, i + 1, "MINUS is written EXCEPT.", Optional.of("EXCEPT")));
    } else if (tokens.match(i, "LATERAL", "VIEW|FLATTEN")) {
      return advice(
          tokens,
          i,
          "To give each item of a list a row, write FROM t, unnest(t.items) AS u(item).");
    } else if (tokens.match(i, "IN", "(", "ANY")
        || (tokens.match(i - 1, ")", "FOR")
            && tokens.get(i + 1).text().matches("[\\p{L}\"].*")
            && tokens.match(i + 2, ")")
            && tokens.has("PIVOT"))) {
      return advice(
          tokens,
          i,
          "To pivot on every value, write PIVOT t ON column USING sum(x) GROUP BY other.");
    }
    return tokens.match(i, "RLIKE|REGEXP") && tokens.get(i + 1).kind() == SqlToken.Kind.STRING
        ? advice(
            tokens,
            i,
            "For RLIKE, regexp_matches(text, pattern) finds the pattern anywhere, as Spark does; regexp_full_match matches the whole text, as Snowflake does.")
        : Optional.empty();
  }

  private static Optional<Habit> advice(Tokens tokens, int i, String advice) {
    return Optional.of(tokens.habit(i, i + 1, advice, Optional.empty()));
  }
}
