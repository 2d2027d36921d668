package io.icebergexplorer.tools.health;

import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.health.explore.SchemaChanges;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Page;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableMetadata;

/**
 * The schemas that a table had over a range of its history.
 *
 * @param newestFirst ends with the schema that the range starts with
 * @param last the schema that the range ends with
 * @param bounded whether the range is less than the table's whole life
 */
record SchemaHistory(
    TableMetadata metadata, List<Schema> newestFirst, Schema last, boolean bounded) {
  private static final int MOST_VERSIONS = 30;
  private static final int ROOM = 5000;

  /**
   * Schemas have no times, but their ids rise. A table that returns to an old schema takes its id
   * again.
   */
  static SchemaHistory of(
      TableMetadata metadata, Optional<TableVersion> from, TableVersion to, boolean endIsGiven) {
    boolean toNow = !endIsGiven && to.schema().schemaId() == metadata.currentSchemaId();
    int lowest =
        from.filter(start -> start.snapshot().isPresent())
            .map(start -> start.schema().schemaId())
            .orElse(0);
    int highest = toNow ? Integer.MAX_VALUE : to.schema().schemaId();
    List<Schema> schemas =
        from.isPresent() && lowest >= to.schema().schemaId()
            ? Stream.of(to.schema().schemaId(), lowest)
                .distinct()
                .map(metadata.schemasById()::get)
                .toList()
            : metadata.schemas().stream()
                .filter(schema -> schema.schemaId() >= lowest && schema.schemaId() <= highest)
                .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
                .toList();
    return new SchemaHistory(metadata, schemas, to.schema(), from.isPresent() || !toNow);
  }

  List<SchemaVersion> versions() {
    return Page.of(
            IntStream.range(0, Math.min(newestFirst.size() - 1, MOST_VERSIONS))
                .mapToObj(
                    i -> SchemaVersion.of(metadata, newestFirst.get(i + 1), newestFirst.get(i)))
                .toList(),
            Optional.empty(),
            ROOM)
        .items();
  }

  /** Sentences that each start with a space, or nothing if the schema did not change. */
  String note() {
    int changes = newestFirst.size() - 1;
    if (changes <= 0) {
      return "";
    }
    int shown = versions().size();
    return " Its schema changed "
        + Words.count(changes, "time")
        + (bounded ? " in this range" : "")
        + (shown < changes ? "; the latest " + shown + " are shown." : ".")
        + (newestFirst.get(0).schemaId() == last.schemaId()
            ? ""
            : " It has since returned to schema " + last.schemaId() + ".")
        + (newestFirst.stream()
                .anyMatch(schema -> SchemaChanges.dropsColumns(schema, metadata.schema()))
            ? " A rollback does not bring back a dropped column, but a query at an earlier snapshot still reads it."
            : "");
  }
}
