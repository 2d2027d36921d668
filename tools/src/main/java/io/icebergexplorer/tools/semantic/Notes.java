package io.icebergexplorer.tools.semantic;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.tools.Description;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What a model's author says of a table, a column, a join or a metric. */
public record Notes(
    Optional<String> description,
    @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> synonyms,
    @Description("How the model's author wants it used.") Optional<String> instructions) {
  public static final Notes NONE = new Notes(Optional.empty(), List.of(), Optional.empty());

  Notes plus(Notes other) {
    return new Notes(
        join(description, other.description),
        Stream.concat(synonyms.stream(), other.synonyms.stream()).distinct().toList(),
        join(instructions, other.instructions));
  }

  /** With the model's name for the thing among the synonyms, unless that is its real name. */
  Notes alsoCalled(String name, String realName) {
    return name.equalsIgnoreCase(realName)
        ? this
        : plus(new Notes(Optional.empty(), List.of(name), Optional.empty()));
  }

  private static Optional<String> join(Optional<String> first, Optional<String> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().reduce((a, b) -> a + " " + b);
  }
}
