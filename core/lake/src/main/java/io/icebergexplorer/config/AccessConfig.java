package io.icebergexplorer.config;

import com.google.common.base.Splitter;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Which tables and columns callers may see. */
public record AccessConfig(List<Rule> rules) {
  private static final String TABLE = "namespace.table";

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
    List<String> allowed = json.textsUnlessAll("allow");
    return new Rule(
        audience,
        Optional.of(patterns(json, path, "allow", allowed, TABLE))
            .filter(any -> !allowed.isEmpty()),
        patterns(json, path, "deny", json.texts("deny"), TABLE),
        patterns(json, path, "hidden_columns", json.texts("hidden_columns"), TABLE + ".column"));
  }

  private static List<AccessPattern> patterns(
      ConfigObject json, String path, String key, List<String> texts, String shape) {
    int leastParts = Splitter.on('.').splitToList(shape).size();
    List<AccessPattern> patterns = new ArrayList<>();
    for (String text : texts) {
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
