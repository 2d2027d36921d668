package io.icebergexplorer.query.dialect;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.io.Resources;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Other engines' functions, from {@code habits.txt}, which explains its own notation. */
public final class FunctionHabits {
  private static final Pattern LINE =
      Pattern.compile("([\\w|]+)\\((.*?)\\)(?: => (.*?))?(?: # (.*))?");
  private static final Pattern PLACE = Pattern.compile("\\{(\\w+)}|\\b[a-z_]+\\b");
  private static final Pattern ONE_OPERAND =
      Pattern.compile("[\\w.]++(\\([^()]*+\\))?|'[^']*+'|\"[^\"]*+\"");
  private static final Map<String, String> UNITS = units();
  private static final Map<String, List<Rule>> RULES = load();

  private record Rule(
      String name, List<String> parameters, Optional<String> template, Optional<String> remark) {
    String advice() {
      return Stream.concat(
              template
                  .map(
                      sql ->
                          "%s(%s) is written %s."
                              .formatted(name, String.join(", ", parameters), sql)
                              .replaceAll(
                                  "(?:bare|calendar|snowflake|spark|trino|bigquery)_(format|unit)\\b",
                                  "$1")
                              .replaceAll("[{}]", "")
                              .replace("args", "..."))
                  .stream(),
              remark.stream())
          .collect(joining(" "));
    }

    /** Each parameter's text, if the arguments are of its kinds. */
    Optional<Map<String, String>> bind(List<String> arguments) {
      if (parameters.equals(List.of("args"))) {
        return Optional.of(Map.of("args", String.join(", ", arguments)));
      }
      Map<String, String> bound = new HashMap<>();
      for (int i = 0; i < parameters.size() && parameters.size() == arguments.size(); i++) {
        String parameter = parameters.get(i);
        convert(parameter, arguments.get(i)).ifPresent(text -> bound.put(parameter, text));
      }
      return Optional.of(bound)
          .filter(
              any -> bound.size() == parameters.size() && parameters.size() == arguments.size());
    }

    Optional<String> rewrite(Map<String, String> bound) {
      return template.map(
          sql ->
              PLACE
                  .matcher(sql)
                  .replaceAll(
                      word -> {
                        String value =
                            bound.getOrDefault(
                                word.group(1) == null ? word.group() : word.group(1), word.group());
                        return Matcher.quoteReplacement(
                            word.group(1) == null || ONE_OPERAND.matcher(value).matches()
                                ? value
                                : "(" + value + ")");
                      }));
    }
  }

  private FunctionHabits() {}

  /** Whether another engine has a function of this name. */
  public static boolean knows(String name) {
    return RULES.containsKey(name);
  }

  /** The habit in the call that starts at an index, if there is one. */
  static Optional<Habit> at(Tokens tokens, int index) {
    List<Rule> rules = RULES.get(tokens.get(index).text().toLowerCase(Locale.ROOT));
    if (rules == null || !tokens.get(index + 1).is("(") || tokens.get(index - 1).is(".")) {
      return Optional.empty();
    }
    List<String> arguments = tokens.arguments(index + 1);
    Map<String, Rule> byRewrite = new LinkedHashMap<>();
    Optional<Rule> fallback = Optional.empty();
    for (Rule rule : rules) {
      Optional<Map<String, String>> bound = rule.bind(arguments);
      bound.flatMap(rule::rewrite).ifPresent(sql -> byRewrite.putIfAbsent(sql, rule));
      fallback = fallback.or(() -> bound.filter(any -> rule.template().isEmpty()).map(any -> rule));
    }
    int end = tokens.after(index + 1);
    if (byRewrite.isEmpty()) {
      return fallback.map(
          rule -> tokens.habit(index, end, rule.name() + ": " + rule.advice(), Optional.empty()));
    }
    return Optional.of(
        tokens.habit(
            index,
            end,
            byRewrite.values().stream().map(Rule::advice).distinct().collect(joining(" ")),
            byRewrite.keySet().stream().findFirst().filter(any -> byRewrite.size() == 1)));
  }

  private static Optional<String> convert(String parameter, String argument) {
    String word = argument.toLowerCase(Locale.ROOT);
    Optional<String> bare = Optional.ofNullable(UNITS.get(word));
    Optional<String> quoted =
        Optional.of(word)
            .filter(text -> text.matches("'\\w+'"))
            .map(text -> UNITS.get(text.substring(1, text.length() - 1)));
    boolean interval = word.matches("(?s)interval\\b.*");
    if (parameter.endsWith("_format")) {
      return TimeFormats.valueOf(parameter.replace("_format", "").toUpperCase(Locale.ROOT))
          .translate(argument);
    }
    return switch (parameter) {
      case "unit" -> bare.or(() -> quoted);
      case "bare_unit" -> bare.filter(unit -> !unit.equals("week"));
      case "calendar_unit" -> bare.filter(unit -> !unit.matches("week|.*second"));
      case "week" -> bare.filter("week"::equals);
      case "interval" -> Optional.of(argument).filter(any -> interval);
      // A quoted unit marks DuckDB's own call, as in date_trunc('month', day).
      default ->
          Optional.of(argument)
              .filter(any -> quoted.isEmpty() || !parameter.matches("time|start|end"))
              .filter(any -> !interval || !parameter.equals("n"));
    };
  }

  private static Map<String, String> units() {
    Map<String, String> units =
        new HashMap<>(
            Map.of(
                "yy", "year", "yyyy", "year", "qtr", "quarter", "mm", "month", "mon", "month", "wk",
                "week", "dd", "day", "hh", "hour", "mi", "minute", "ss", "second"));
    for (String unit :
        List.of(
            "year",
            "quarter",
            "month",
            "week",
            "day",
            "hour",
            "minute",
            "second",
            "millisecond",
            "microsecond")) {
      units.put(unit, unit);
      units.put(unit + "s", unit);
    }
    return units;
  }

  private static Map<String, List<Rule>> load() {
    Map<String, List<Rule>> rules = new HashMap<>();
    try {
      for (String text :
          Resources.readLines(Resources.getResource(FunctionHabits.class, "habits.txt"), UTF_8)) {
        Matcher line = LINE.matcher(text);
        if (line.matches()) {
          for (String name : Splitter.on('|').split(line.group(1))) {
            rules
                .computeIfAbsent(name, any -> new ArrayList<>())
                .add(
                    new Rule(
                        name,
                        Splitter.on(", ").omitEmptyStrings().splitToList(line.group(2)),
                        Optional.ofNullable(line.group(3)),
                        Optional.ofNullable(line.group(4))));
          }
        } else if (!text.isBlank() && !text.startsWith("#")) {
          throw new IllegalStateException("habits.txt cannot be read at: " + text);
        }
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return rules;
  }
}
