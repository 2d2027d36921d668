package io.icebergexplorer.config;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The limits that some callers have in place of the general ones. */
public record LimitOverrides(List<Entry> entries) {
  public static final LimitOverrides NONE = new LimitOverrides(List.of());

  /**
   * One item of {@code overrides}.
   *
   * @param values only those that it sets, by key
   */
  public record Entry(int index, Audience audience, Map<String, Long> values) {}

  /** The overrides that apply to one caller. For each key, the last one that sets it holds. */
  public record OfCaller(List<Entry> lastFirst) {
    /** Where the config holds this caller's limit, for messages. */
    public String path(String section, String key) {
      return section
          + "."
          + setting(key).map(entry -> "overrides[" + entry.index() + "].").orElse("")
          + key;
    }

    long value(String key, long general) {
      return setting(key).map(entry -> entry.values().get(key)).orElse(general);
    }

    private Optional<Entry> setting(String key) {
      return lastFirst.stream().filter(entry -> entry.values().containsKey(key)).findFirst();
    }
  }

  public OfCaller of(String caller, Set<String> groups) {
    return new OfCaller(
        Lists.reverse(entries).stream()
            .filter(entry -> entry.audience().includes(caller, groups))
            .toList());
  }

  /**
   * Reads the list {@code overrides}.
   *
   * @param reader checks an item as it does the general limits, and gives the values that can
   *     differ between callers
   */
  static LimitOverrides read(
      ConfigObject limits, Function<ConfigObject, Map<String, Long>> reader) {
    List<Entry> entries = new ArrayList<>();
    for (ConfigObject item :
        limits.has("overrides") ? limits.objects("overrides") : List.<ConfigObject>of()) {
      Audience audience = Audience.read(item);
      if (audience.equals(Audience.EVERYONE)) {
        item.problem("callers", "is missing: name the callers or groups who get these limits");
      }
      entries.add(
          new Entry(
              entries.size(),
              audience,
              Map.copyOf(Maps.filterKeys(reader.apply(item), key -> item.text(key).isPresent()))));
    }
    return new LimitOverrides(List.copyOf(entries));
  }
}
