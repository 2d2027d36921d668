package io.icebergexplorer.config;

import com.google.common.base.Splitter;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Which tables and columns callers may see. */
public record AccessConfig(List<Rule> rules) {
  /**
   * @param allow absent if the rule has no such key
   */
  public record Rule(
      Audience audience,
      Optional<List<AccessPattern>> allow,
      List<AccessPattern> deny,
      List<AccessPattern> hiddenColumns) {}

  static AccessConfig read(ConfigObject access) {
    List<Rule> rules = new ArrayList<>(List.of(rule(access, Audience.EVERYONE, "access.")));
    if (access.has("rules")) {
      List<ConfigObject> entries = access.objects("rules");
      for (int i = 0; i < entries.size(); i++) {
        rules.add(rule(entries.get(i), Audience.read(entries.get(i)), "access.rules[" + i + "]."));
      }
    }
    return new AccessConfig(List.copyOf(rules));
  }

  private static Rule rule(ConfigObject json, Audience audience, String path) {
    // Each could mean all or none, and the wrong guess would show too much.
    Stream.of("allow", "callers", "groups")
        .filter(key -> json.keys().contains(key) && json.isEmptyList(key))
        .forEach(
            key -> json.problem(key, "is empty: give it an entry, or leave it out to mean all"));
    return new Rule(
        audience,
        Optional.of(patterns(json, path, "allow", "namespace.table"))
            .filter(any -> json.has("allow")),
        patterns(json, path, "deny", "namespace.table"),
        patterns(json, path, "hidden_columns", "namespace.table.column"));
  }

  private static List<AccessPattern> patterns(
      ConfigObject json, String path, String key, String shape) {
    int leastParts = Splitter.on('.').splitToList(shape).size();
    List<AccessPattern> patterns = new ArrayList<>();
    for (String text : json.texts(key)) {
      // A list written as one text would match nothing, and so hide nothing.
      boolean isList = text.replaceAll("\"[^\"]*\"", "").matches("(?s).*[,;\\n].*");
      AccessPattern.parse(path + key, text)
          .filter(
              pattern -> !isList && (text.contains("*") || pattern.parts().size() >= leastParts))
          .ifPresentOrElse(
              patterns::add,
              () ->
                  json.problem(
                      key,
                      "holds \"%s\", but each entry must be one %s, in which * stands for any text"
                          .formatted(Words.shorten(text, 60), shape)));
    }
    return List.copyOf(patterns);
  }
}
