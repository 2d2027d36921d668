package io.icebergexplorer.config;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.common.base.CharMatcher;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLEncoder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** One JSON object of the config. It collects problems, so that one error can list them all. */
final class ConfigObject {
  /** {@code ${NAME}}, or {@code ${NAME:-default}} as in a shell. */
  private static final Pattern VARIABLE = Pattern.compile("\\$\\{([^}]*?)(?::-([^}]*))?}");

  private final JsonNode json;
  private final String path;
  private final Map<String, String> environment;
  private final boolean expandsVariables;
  private final List<String> problems;
  private final Set<String> knownKeys = new LinkedHashSet<>();
  private final List<ConfigObject> children = new ArrayList<>();

  ConfigObject(JsonNode json, Map<String, String> environment) {
    this(json, "", environment, true, new ArrayList<>());
  }

  private ConfigObject(
      JsonNode json,
      String path,
      Map<String, String> environment,
      boolean expandsVariables,
      List<String> problems) {
    this.expandsVariables = expandsVariables;
    this.json = json;
    this.path = path;
    this.environment = environment;
    this.problems = problems;
  }

  /** For settings from another program, in which a dollar sign means nothing. */
  static ConfigObject literal(JsonNode json, Map<String, String> environment) {
    return new ConfigObject(json, "", environment, false, new ArrayList<>());
  }

  Map<String, String> environment() {
    return environment;
  }

  List<String> keys() {
    return json.properties().stream().map(Map.Entry::getKey).toList();
  }

  boolean has(String key) {
    JsonNode value = get(key);
    // A variable without a default is a value even if blank, as released configs rely on.
    return value.isContainerNode()
        ? !value.isEmpty()
        : !expand(value.asText(""), name -> "${" + name + "}").isBlank();
  }

  /**
   * A list whose absence means "all". One that is written but comes to nothing could as well mean
   * "none", so it is a problem.
   */
  List<String> textsUnlessAll(String key) {
    int before = problems.size();
    List<String> texts = texts(key);
    if (json.has(key) && texts.isEmpty() && problems.size() == before) {
      problem(key, "is empty: give it an entry, or leave it out to mean all");
    }
    return texts;
  }

  boolean isObject(String key) {
    return get(key).isObject();
  }

  /** Accepts keys that this object may hold but that its other settings leave unused. */
  void allow(String... keys) {
    knownKeys.addAll(List.of(keys));
  }

  Optional<String> text(String key) {
    JsonNode value = get(key);
    if (value.isContainerNode()) {
      problem(key, "must be a single value, not a list or an object");
      return Optional.empty();
    }
    String text = expand(value.asText(""), name -> variable(key, name));
    if (text.contains("\0")) {
      problem(key, "holds a NUL character");
      return Optional.empty();
    }
    // Text copied from a web page can end in a space that strip() does not know.
    return Optional.of(CharMatcher.whitespace().trimFrom(text))
        .filter(stripped -> !stripped.isEmpty());
  }

  Optional<Path> path(String key, Path folder) {
    return text(key).map(text -> UserFolders.resolve(folder, text));
  }

  String required(String key, String why) {
    int before = problems.size();
    Optional<String> text = text(key);
    if (text.isEmpty() && problems.size() == before) {
      problem(key, "is missing: " + why);
    }
    return text.orElse("");
  }

  String secret(String key, String why) {
    String secret = required(key, why);
    Secrets.remember(secret);
    // A server that echoes a form it was sent has the secret in this spelling.
    Secrets.remember(URLEncoder.encode(secret, UTF_8));
    return secret;
  }

  /** An http or https address, without its trailing slashes. */
  Optional<URI> url(String key) {
    return text(key)
        .flatMap(
            text -> {
              try {
                URI url = new URI(text.replaceAll("/+$", "").replace("|", "%7C"));
                if (String.valueOf(url.getScheme()).matches("(?i)https?")
                    && url.getAuthority() != null) {
                  return Optional.of(url);
                }
                problem(key, "must start with https:// or http://");
              } catch (URISyntaxException e) {
                problem(key, "is not a URL: " + e.getReason());
              }
              return Optional.empty();
            });
  }

  <E extends Enum<E>> E choice(String key, E fallback) {
    return choice(key, fallback.getDeclaringClass()).orElse(fallback);
  }

  <E extends Enum<E>> Optional<E> choice(String key, Class<E> type) {
    Map<String, E> choices = new LinkedHashMap<>();
    EnumSet.allOf(type)
        .forEach(choice -> choices.put(choice.name().toLowerCase(Locale.ROOT), choice));
    return parsed(
        key,
        "one of " + String.join(", ", choices.keySet()),
        text -> Optional.ofNullable(choices.get(text.toLowerCase(Locale.ROOT).replace('-', '_'))));
  }

  long size(String key, long fallback, long least) {
    String expected =
        "a size such as 500MB or 2GiB"
            + (least > 0 ? ", and at least " + ByteSizes.format(least) : "");
    return parsed(
        key,
        fallback,
        expected,
        text ->
            number(text)
                .map(BigDecimal::toPlainString)
                .or(() -> Optional.of(text))
                .flatMap(
                    plain ->
                        ByteSizes.parse(plain).stream()
                            .filter(bytes -> bytes >= least)
                            .boxed()
                            .findFirst()));
  }

  int count(String key, int fallback, int least) {
    return parsed(
        key,
        fallback,
        "a whole number from " + least + " to " + Integer.MAX_VALUE,
        text ->
            number(text)
                .filter(
                    value ->
                        value.doubleValue() >= least && value.doubleValue() == value.intValue())
                .map(BigDecimal::intValue));
  }

  double decimal(String key, double fallback) {
    return parsed(
        key,
        fallback,
        "a number that is not negative",
        text -> number(text).filter(value -> value.signum() >= 0).map(BigDecimal::doubleValue));
  }

  <T> T parsed(String key, T fallback, String expected, Function<String, Optional<T>> parser) {
    return parsed(key, expected, parser).orElse(fallback);
  }

  private <T> Optional<T> parsed(
      String key, String expected, Function<String, Optional<T>> parser) {
    Optional<String> text = text(key);
    Optional<T> value = text.flatMap(parser);
    if (text.isPresent() && value.isEmpty()) {
      problem(key, "is \"" + Words.shorten(text.get(), 60) + "\", but must be " + expected);
    }
    return value;
  }

  ConfigObject object(String key) {
    return child(get(key), key);
  }

  List<ConfigObject> objects(String key) {
    JsonNode value = get(key);
    if (!value.isArray()) {
      problem(key, "must be a list in [ ]");
      return List.of();
    }
    return IntStream.range(0, value.size())
        .mapToObj(i -> child(value.get(i), key + "[" + i + "]"))
        .toList();
  }

  /** A list of single values. One value stands for a list of one. */
  List<String> texts(String key) {
    JsonNode value = get(key);
    return (value.isArray() ? value.valueStream() : Stream.of(value))
        .flatMap(
            item ->
                new ConfigObject(
                        JsonNodeFactory.instance.objectNode().set(key, item),
                        path,
                        environment,
                        expandsVariables,
                        problems)
                    .text(key).stream())
        .toList();
  }

  Map<String, String> textMap(String key) {
    ConfigObject object = object(key);
    Map<String, String> map = new LinkedHashMap<>();
    object
        .keys()
        .forEach(name -> object.text(name).ifPresent(value -> map.put(name.strip(), value)));
    return Collections.unmodifiableMap(map);
  }

  void problem(String key, String what) {
    problems.add(path + key + " " + what);
  }

  /** All problems, with the keys that nothing has asked for. Call it last, and once. */
  List<String> finish() {
    for (String key : keys()) {
      // Where JSON allows no comments, people write "_comment".
      if (!knownKeys.contains(key) && !key.startsWith("_")) {
        problem(
            key,
            "is not a known key"
                + Nearest.to(key, knownKeys)
                    .map(near -> " (did you mean " + near + "?)")
                    .orElse(""));
      }
    }
    children.forEach(ConfigObject::finish);
    return problems;
  }

  private ConfigObject child(JsonNode value, String key) {
    if (value.isArray() || !value.asText("").isBlank()) {
      problem(key, "must be an object in { }");
    }
    ConfigObject child =
        new ConfigObject(value, path + key + ".", environment, expandsVariables, problems);
    children.add(child);
    return child;
  }

  private JsonNode get(String key) {
    knownKeys.add(key);
    return json.path(key);
  }

  /** {@code required} gives the text for a variable that has no default. */
  private String expand(String written, UnaryOperator<String> required) {
    return expandsVariables
        ? VARIABLE
            .matcher(written)
            .replaceAll(
                variable ->
                    Matcher.quoteReplacement(
                        variable.group(2) == null
                            ? required.apply(variable.group(1))
                            : Optional.ofNullable(environment.get(variable.group(1)))
                                .filter(value -> !value.isBlank())
                                .orElse(variable.group(2))))
        : written;
  }

  private String variable(String key, String name) {
    String value = environment.get(name);
    if (value == null) {
      problem(key, "needs the environment variable " + name + ", which is not set");
    }
    return value == null ? "" : value;
  }

  private static Optional<BigDecimal> number(String text) {
    return text.matches("-?\\d{1,30}(\\.\\d{1,30})?([eE][-+]?\\d{1,2})?")
        ? Optional.of(new BigDecimal(text))
        : Optional.empty();
  }
}
