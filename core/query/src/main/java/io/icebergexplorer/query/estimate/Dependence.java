package io.icebergexplorer.query.estimate;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.OptionalInt;
import java.util.Set;

/**
 * How a column of the result depends on the sample.
 *
 * @param aggregates the indexes of those that it is computed from
 * @param acrossGroups whether a window brings other groups into it
 * @param smooth whether a small change in an aggregate changes it only a little, which an interval
 *     needs
 * @param bare whether it is one aggregate, with no arithmetic on top
 * @param digits the decimals that it is rounded to last
 */
record Dependence(
    Set<Integer> aggregates,
    boolean acrossGroups,
    boolean smooth,
    boolean bare,
    OptionalInt digits) {
  static final Dependence NONE = new Dependence(Set.of(), false, true, false, OptionalInt.empty());

  static Dependence on(int aggregate) {
    return new Dependence(Set.of(aggregate), false, true, true, OptionalInt.empty());
  }

  /** Of a function of these arguments. */
  static Dependence of(List<Dependence> arguments) {
    return new Dependence(
        arguments.stream().flatMap(argument -> argument.aggregates.stream()).collect(toSet()),
        arguments.stream().anyMatch(Dependence::acrossGroups),
        arguments.stream().allMatch(Dependence::smooth),
        false,
        OptionalInt.empty());
  }

  boolean isEstimated() {
    return acrossGroups || !aggregates.isEmpty();
  }

  Dependence smoothIf(boolean condition) {
    return isEstimated()
        ? new Dependence(aggregates, acrossGroups, smooth && condition, bare, digits)
        : this;
  }

  Dependence inWindow() {
    return new Dependence(aggregates, true, smooth, false, OptionalInt.empty());
  }

  Dependence rounded(int to) {
    return new Dependence(aggregates, acrossGroups, smooth, bare, OptionalInt.of(to));
  }
}
