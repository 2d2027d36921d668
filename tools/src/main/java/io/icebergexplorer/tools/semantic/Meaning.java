package io.icebergexplorer.tools.semantic;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.tools.Description;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** What the semantic models say of one table. All its SQL is over the tables' real columns. */
public record Meaning(
    Notes notes,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    Map<Integer, Notes> columnsById,
    List<Formula> fields,
    List<Join> relationships,
    List<Formula> metrics) {
  public static final Meaning NONE =
      new Meaning(Notes.NONE, List.of(), List.of(), Map.of(), List.of(), List.of(), List.of());

  /** A computed field or a metric. */
  public record Formula(
      String name,
      String sql,
      @Description("Set if sql is written for another engine.") Optional<String> dialect,
      @Description("A metric's tables, as written after FROM.")
          @JsonInclude(JsonInclude.Include.NON_EMPTY)
          List<String> tables,
      @JsonUnwrapped Notes notes) {}

  public record Join(
      String name,
      String many,
      @Description("The join repeats this table's rows, so its sums would count twice.") String one,
      String on,
      @JsonUnwrapped Notes notes) {}

  public Notes ofColumn(int fieldId) {
    return columnsById.getOrDefault(fieldId, Notes.NONE);
  }

  /** For a table that several datasets describe. */
  Meaning plus(Meaning other) {
    Map<Integer, Notes> columns = new HashMap<>(columnsById);
    other.columnsById.forEach((id, more) -> columns.merge(id, more, Notes::plus));
    return new Meaning(
        notes.plus(other.notes),
        primaryKey.isEmpty() ? other.primaryKey : primaryKey,
        union(uniqueKeys, other.uniqueKeys),
        columns,
        union(fields, other.fields),
        union(relationships, other.relationships),
        union(metrics, other.metrics));
  }

  private static <T> List<T> union(List<T> first, List<T> second) {
    return Stream.concat(first.stream(), second.stream()).distinct().toList();
  }
}
