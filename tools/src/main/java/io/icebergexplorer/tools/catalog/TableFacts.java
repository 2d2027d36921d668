package io.icebergexplorer.tools.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.tools.Description;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.SnapshotRef;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.transforms.Transform;

/** What {@code load_table} says of a table and not of a view. */
record TableFacts(
    int formatVersion,
    Optional<String> snapshotId,
    @Description("How new data is partitioned.") List<String> partitioning,
    @Description("Other specs, which older files may still have.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<List<String>> earlierPartitioning,
    List<String> sortOrder,
    @Description("The declared key, which Iceberg does not enforce.")
        @JsonInclude(JsonInclude.Include.NON_EMPTY)
        List<String> identifierColumns,
    Totals totals,
    Freshness freshness,
    int snapshotCount,
    int schemaCount,
    List<Ref> refs) {

  static final int MOST_REFS = 25;
  private static final int MOST_SPECS = 10;
  private static final Pattern WITH_WIDTH = Pattern.compile("(\\w+)\\[(\\d+)]");

  /** A branch or a tag. Retention that it does not set comes from the table's properties. */
  record Ref(
      String name,
      String type,
      String snapshotId,
      Instant committedAt,
      Optional<Long> maxRefAgeMs,
      Optional<Long> maxSnapshotAgeMs,
      Optional<Integer> minSnapshotsToKeep) {}

  static TableFacts of(TableVersion version, Totals totals) {
    TableMetadata metadata = version.table().metadata();
    return new TableFacts(
        metadata.formatVersion(),
        version.snapshot().map(snapshot -> String.valueOf(snapshot.snapshotId())),
        partitioning(version.table(), metadata.defaultSpecId()),
        metadata.specs().stream()
            .filter(spec -> spec.specId() != metadata.defaultSpecId())
            .limit(MOST_SPECS)
            .map(spec -> partitioning(version.table(), spec.specId()))
            .toList(),
        metadata.sortOrder().fields().stream()
            .map(
                field ->
                    term(field.transform(), metadata.schema(), field.sourceId())
                        + " "
                        + field.direction()
                        + " "
                        + field.nullOrder())
            .toList(),
        version.schema().identifierFieldNames().stream().sorted().toList(),
        totals,
        Freshness.of(version),
        metadata.snapshots().size(),
        metadata.schemas().size(),
        refs(metadata));
  }

  private static List<Ref> refs(TableMetadata metadata) {
    return metadata.refs().entrySet().stream()
        .map(entry -> ref(entry.getKey(), entry.getValue(), metadata))
        .sorted(
            Comparator.comparing((Ref ref) -> !ref.name().equals(SnapshotRef.MAIN_BRANCH))
                .thenComparing(Ref::committedAt, Comparator.reverseOrder())
                .thenComparing(Ref::name))
        .limit(MOST_REFS)
        .toList();
  }

  private static Ref ref(String name, SnapshotRef ref, TableMetadata metadata) {
    return new Ref(
        name,
        ref.isBranch() ? "branch" : "tag",
        String.valueOf(ref.snapshotId()),
        Freshness.time(metadata.snapshot(ref.snapshotId())),
        Optional.ofNullable(ref.maxRefAgeMs()),
        Optional.ofNullable(ref.maxSnapshotAgeMs()),
        Optional.ofNullable(ref.minSnapshotsToKeep()));
  }

  private static List<String> partitioning(LoadedTable table, int specId) {
    PartitionSpec spec = table.spec(specId);
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field ->
                table.hidden().contains(field.sourceId())
                    ? "(a hidden column)"
                    : term(field.transform(), spec.schema(), field.sourceId()))
        .toList();
  }

  private static String term(Transform<?, ?> transform, Schema schema, int sourceId) {
    String column =
        Objects.requireNonNullElse(schema.findColumnName(sourceId), "dropped column " + sourceId);
    Matcher width = WITH_WIDTH.matcher(transform.toString());
    if (width.matches()) {
      return width.group(1) + "(" + width.group(2) + ", " + column + ")";
    }
    return transform.isIdentity() ? column : transform + "(" + column + ")";
  }
}
