package io.icebergexplorer.catalog;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.cache.CacheKey;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.AccessConfig;
import io.icebergexplorer.config.AccessPattern;
import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * The config's access rules that apply to one caller.
 *
 * @param allow absent if every table is allowed
 */
record CallerAccess(
    Optional<List<AccessPattern>> allow,
    List<AccessPattern> deny,
    List<AccessPattern> hiddenColumns) {
  static final CallerAccess EVERYTHING = new CallerAccess(Optional.empty(), List.of(), List.of());

  /** Once any rule has an allow list, a caller who is on none sees nothing. */
  static CallerAccess of(AccessConfig config, Caller caller) {
    List<AccessConfig.Rule> own =
        config.rules().stream()
            .filter(rule -> rule.audience().includes(caller.name(), caller.groups()))
            .toList();
    List<AccessPattern> allowed =
        own.stream().flatMap(rule -> rule.allow().orElse(List.of()).stream()).toList();
    boolean allowsAll =
        config.rules().stream().allMatch(rule -> rule.allow().isEmpty())
            || allowed.stream()
                .anyMatch(
                    pattern ->
                        pattern.parts().stream().allMatch("*"::equals)
                            && pattern.parts().size() <= 2);
    return new CallerAccess(
        allowsAll ? Optional.empty() : Optional.of(allowed),
        own.stream().flatMap(rule -> rule.deny().stream()).toList(),
        own.stream().flatMap(rule -> rule.hiddenColumns().stream()).toList());
  }

  boolean isLimited() {
    return !equals(EVERYTHING);
  }

  boolean hidesTables() {
    return allow.isPresent() || !deny.isEmpty();
  }

  boolean showsTable(String catalog, List<String> path) {
    return allows(pattern -> pattern.matches(catalog, path))
        && deny.stream().noneMatch(pattern -> pattern.matches(catalog, path));
  }

  /** A namespace shows if a table in it or below it could. */
  boolean showsNamespace(String catalog, List<String> levels) {
    return levels.isEmpty()
        || (allows(pattern -> pattern.mayMatchBelow(catalog, levels))
            && deny.stream().noneMatch(pattern -> pattern.matchesAllBelow(catalog, levels)));
  }

  boolean mayHideColumnsOf(String catalog, List<String> table) {
    return hiddenColumns.stream().anyMatch(pattern -> pattern.mayMatchBelow(catalog, table));
  }

  boolean hidesColumn(String catalog, List<String> table, String column) {
    return hiddenColumns.stream()
        .anyMatch(pattern -> pattern.matchesColumn(catalog, table, column));
  }

  /** Differs between callers who may see different things, and names none of those. */
  String fingerprint() {
    return CacheKey.of(allow.map(CallerAccess::text).orElse("*"), text(deny), text(hiddenColumns))
        .hash();
  }

  private boolean allows(Predicate<AccessPattern> test) {
    return allow.map(patterns -> patterns.stream().anyMatch(test)).orElse(true);
  }

  private static String text(List<AccessPattern> patterns) {
    return patterns.stream()
        .map(pattern -> Sql.path(pattern.parts()))
        .sorted()
        .distinct()
        .collect(joining(","));
  }
}
