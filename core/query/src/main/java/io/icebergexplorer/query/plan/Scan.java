package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Sets;
import io.icebergexplorer.query.draw.DrawnStrips;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.Pruning;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Filter;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What one table reference needs.
 *
 * @param columns the top-level columns that are read, in the table's order
 * @param files those that must be opened
 * @param summary what manifests say in place of the other matching files
 */
public record Scan(
    Source source,
    List<NestedField> columns,
    FieldChoice fields,
    SettledColumns settled,
    Filter filter,
    Optional<RowLimit> limit,
    Optional<RowList> list,
    List<PlannedFile> files,
    Pruning pruning,
    Optional<Summary> summary,
    ReadScope scope) {
  /** In the files that must be opened, before filters and deletes. */
  public long rows() {
    return files.stream().mapToLong(file -> Math.max(0, file.file().recordCount())).sum();
  }

  public Scan only(List<PlannedFile> some, ReadScope part) {
    return new Scan(
        source, columns, fields, settled, filter, limit, list, some, pruning, summary, part);
  }

  /** None unless it is a sample of large row groups. */
  public DrawnStrips strips() {
    return scope instanceof ReadScope.Sample sample
        ? sample.strips()
        : scope instanceof ReadScope.OnlyStrips only ? only.strips() : DrawnStrips.NONE;
  }

  /** The columns that are fetched from one of its files. */
  public List<NestedField> columnsOf(PlannedFile file) {
    Set<NestedField> skipped = settled.in(file);
    return skipped.isEmpty()
        ? columns
        : columns.stream().filter(column -> !skipped.contains(column)).toList();
  }

  /** Only these fields of the files' rows, and where each row lies. */
  public Scan positions(Collection<NestedField> wanted) {
    FieldChoice choice =
        FieldChoice.of(source, wanted.stream().map(NestedField::fieldId).collect(toSet()));
    return new Scan(
        source,
        columns.stream().filter(column -> choice.includes(column.fieldId())).toList(),
        choice,
        settled,
        filter,
        limit,
        list,
        files,
        pruning,
        Optional.empty(),
        new ReadScope.Positions());
  }

  /** The scan once it is known that only these rows can change the answer. */
  public Scan narrowed(ReadScope.Rows rows) {
    List<PlannedFile> kept =
        files.stream()
            .filter(file -> rows.byLocation().containsKey(file.file().location()))
            .toList();
    return new Scan(
        source,
        columns,
        fields,
        settled,
        filter,
        Optional.empty(),
        Optional.empty(),
        kept,
        without(kept),
        summary,
        rows);
  }

  /** The scan once it is known that no row outside {@code needed} can change the answer. */
  public Scan narrowed(Filter needed) {
    List<PlannedFile> kept =
        files.stream().filter(file -> needed.mayMatch(file.facts(source.schema()))).toList();
    return new Scan(
        source,
        columns,
        fields,
        settled,
        Filter.and(List.of(filter, new Filter.Implied(needed))),
        limit,
        list,
        kept,
        without(kept),
        summary,
        scope);
  }

  /** How many live rows of a part of a file surely count toward the limit. */
  public long sureRows(PlannedFile file, Facts facts, long rows) {
    return limit.isPresent() && (file.matchesWhole() || filter.matchesAll(facts))
        ? file.leastLive(rows)
        : 0;
  }

  /** The parts that the limit leaves, and of those the ones that the scope takes. */
  public <T> List<T> withinLimit(
      List<T> parts, ToLongFunction<T> sureRows, ToLongFunction<T> rows, Function<T, Facts> facts) {
    if (limit.isEmpty()) {
      return parts;
    }
    List<T> kept = limit.get().keep(parts, sureRows, facts);
    return scope instanceof ReadScope.FirstRows first
        ? limit.get().mostPromising(kept, first, rows, facts)
        : kept;
  }

  private Pruning without(List<PlannedFile> kept) {
    return pruning.plus(new Pruning(0, 0, files.size() - kept.size(), 0, 0));
  }

  /** The scan of the files that a sample has drawn. */
  public Scan sampled(List<PlannedFile> drawn, ReadScope part) {
    return new Scan(
        source,
        columns,
        fields,
        settled,
        filter,
        limit,
        list,
        drawn,
        pruning.plus(new Pruning(0, 0, 0, 0, 0, files.size() - drawn.size())),
        summary,
        part);
  }

  Scan alsoReading(Set<Integer> fieldIds) {
    FieldChoice more = FieldChoice.of(source, Sets.union(fields.whole(), fieldIds));
    return new Scan(
        source,
        source.schema().columns().stream()
            .filter(column -> more.includes(column.fieldId()))
            .toList(),
        more,
        settled,
        filter,
        limit,
        list,
        files,
        pruning,
        summary,
        scope);
  }
}
