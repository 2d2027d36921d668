package io.icebergexplorer.config;

import static java.util.stream.Collectors.toUnmodifiableSet;

import java.util.Collections;
import java.util.List;
import java.util.Set;

/**
 * The callers to whom a part of the config applies. One that names nobody applies to everyone, but
 * for its exceptions.
 */
public record Audience(
    Set<String> callers, Set<String> groups, Set<String> exceptCallers, Set<String> exceptGroups) {
  public static final Audience EVERYONE = new Audience(Set.of(), Set.of(), Set.of(), Set.of());

  /** Reads the keys callers, groups, except_callers and except_groups. */
  static Audience read(ConfigObject json) {
    return new Audience(
        callers(json.textsUnlessAll("callers")),
        Set.copyOf(json.textsUnlessAll("groups")),
        callers(json.texts("except_callers")),
        Set.copyOf(json.texts("except_groups")));
  }

  public boolean includes(String caller, Set<String> memberships) {
    boolean named =
        (callers.isEmpty() && groups.isEmpty())
            || callers.contains(caller)
            || !Collections.disjoint(groups, memberships);
    return named
        && !exceptCallers.contains(caller)
        && Collections.disjoint(exceptGroups, memberships);
  }

  private static Set<String> callers(List<String> names) {
    return names.stream().map(CallerNames::of).collect(toUnmodifiableSet());
  }
}
