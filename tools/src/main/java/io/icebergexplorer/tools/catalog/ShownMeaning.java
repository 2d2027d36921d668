package io.icebergexplorer.tools.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.semantic.Meaning;
import io.icebergexplorer.tools.semantic.Notes;
import java.util.List;
import java.util.Optional;

/** As much of a table's meaning as fits beside its columns. */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
record ShownMeaning(
    @JsonUnwrapped Notes notes,
    List<String> primaryKey,
    List<List<String>> uniqueKeys,
    @Description("Computed from the columns.") List<Meaning.Formula> fields,
    List<Meaning.Join> relationships,
    List<Meaning.Formula> metrics) {
  private static final int ROOM_FOR_FIELDS = 1500;
  private static final int ROOM_FOR_JOINS = 2000;
  private static final int ROOM_FOR_METRICS = 3500;

  static Optional<ShownMeaning> of(Meaning meaning) {
    return Optional.of(meaning)
        .filter(any -> !meaning.equals(Meaning.NONE))
        .map(
            any ->
                new ShownMeaning(
                    meaning.notes(),
                    meaning.primaryKey(),
                    meaning.uniqueKeys(),
                    Page.of(meaning.fields(), Optional.empty(), ROOM_FOR_FIELDS).items(),
                    Page.of(meaning.relationships(), Optional.empty(), ROOM_FOR_JOINS).items(),
                    Page.of(meaning.metrics(), Optional.empty(), ROOM_FOR_METRICS).items()));
  }

  /** For a summary. Each sentence starts with a space. */
  String note(Meaning whole) {
    int left =
        whole.fields().size()
            - fields.size()
            + whole.relationships().size()
            - relationships.size()
            + whole.metrics().size()
            - metrics.size();
    return (metrics.isEmpty()
            ? ""
            : " The business defines "
                + Words.list(whole.metrics().stream().map(Meaning.Formula::name).toList(), 12)
                + ": use their SQL in meaning.")
        + (left == 0
            ? ""
            : " meaning leaves out "
                + Words.count(left, "definition")
                + "; list_tables with search gives a metric or field by its name.");
  }
}
