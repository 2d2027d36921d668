package io.icebergexplorer.config;

import com.google.common.collect.Sets;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Finds the callers and groups that the config has rules for, but that nobody can be. Such a rule
 * does nothing.
 */
public final class UnknownCallers {
  private UnknownCallers() {}

  /** A sentence for each. There are none with an identity provider, which may know any name. */
  public static List<String> in(Config config) {
    HttpConfig http = config.server().http();
    if (http.oidc().isPresent()) {
      return List.of();
    }
    Set<String> known = new TreeSet<>(http.callers().values());
    known.addAll(List.of(HttpConfig.LOCAL_CALLER, HttpConfig.OWNER));
    return Stream.of(
            problems("limits.overrides", audiences(config.limits().overrides()), known),
            problems(
                "engines.trino.limits.overrides",
                config.engines().trino().stream()
                    .flatMap(trino -> audiences(trino.limits().overrides())),
                known),
            problems(
                "access.rules",
                config.access().rules().stream().map(AccessConfig.Rule::audience),
                known))
        .flatMap(Function.identity())
        .distinct()
        .toList();
  }

  private static Stream<Audience> audiences(LimitOverrides overrides) {
    return overrides.entries().stream().map(LimitOverrides.Entry::audience);
  }

  private static Stream<String> problems(
      String key, Stream<Audience> audiences, Set<String> known) {
    return audiences.flatMap(
        audience ->
            Stream.concat(
                Sets.union(audience.callers(), audience.exceptCallers()).stream()
                    .filter(name -> !known.contains(name))
                    .sorted()
                    .map(
                        name ->
                            "%s names the caller %s, who has no token. Write it exactly as one of: %s."
                                .formatted(key, name, Words.list(known, 20))),
                Sets.union(audience.groups(), audience.exceptGroups()).stream()
                    .sorted()
                    .map(
                        group ->
                            "%s names the group %s, but only http.oidc gives callers groups. Name its members under callers."
                                .formatted(key, group))));
  }
}
