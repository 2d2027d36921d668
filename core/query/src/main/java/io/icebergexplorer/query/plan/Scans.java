package io.icebergexplorer.query.plan;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.icebergexplorer.cache.CacheKey;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.scan.FileSelection;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.Pruning;
import io.icebergexplorer.scan.filter.Filter;
import java.time.Duration;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * Chooses the files of scans. A query is mostly planned twice, to be priced and then to be run, so
 * recent choices are kept.
 */
final class Scans {
  private static final long MOST_FILES = 1_000_000;
  private static final int LEAST_WEIGHT = 1000;
  private static final Duration KEPT_FOR = Duration.ofMinutes(10);

  /** All that a choice depends on. Partition types come from the table's current schema. */
  private record Question(
      CacheKey manifestList,
      StructType currentSchema,
      StructType schema,
      ScanNeed need,
      Optional<SummaryShape> shape) {}

  private record Choice(
      Filter filter,
      SettledColumns settled,
      List<PlannedFile> files,
      Pruning pruning,
      Optional<Summary> summary) {}

  // Soft, since a choice holds on to entries that the manifests' own memory may have let go.
  private final Cache<Question, Choice> recent =
      Caffeine.newBuilder()
          .softValues()
          .expireAfterAccess(KEPT_FOR)
          .maximumWeight(MOST_FILES)
          .<Question, Choice>weigher(
              (question, choice) ->
                  LEAST_WEIGHT
                      + choice.files().size()
                      + choice.summary().map(summary -> summary.groups().size()).orElse(0))
          .build();

  private final ZoneId zone;

  Scans(ZoneId zone) {
    this.zone = zone;
  }

  Scan of(
      Source source,
      ScanNeed need,
      Optional<SummaryShape> shape,
      CalendarFilters calendar,
      Cancellation cancellation) {
    Optional<Question> question = question(source, need, shape);
    Choice choice =
        question
            .map(recent::getIfPresent)
            .orElseGet(() -> choose(source, need, shape, calendar, cancellation));
    question.ifPresent(asked -> recent.put(asked, choice));
    Set<Integer> fieldIds = new HashSet<>(need.fieldIds());
    // The rewritten filter is no longer simplified as the first was, so it may read all it names.
    choice
        .summary()
        .ifPresent(
            used -> used.shape().filtered().forEach(column -> fieldIds.add(column.fieldId())));
    FieldChoice fields = FieldChoice.of(source, fieldIds);
    List<NestedField> columns =
        source.schema().columns().stream()
            .filter(column -> fields.includes(column.fieldId()))
            .toList();
    return new Scan(
        source,
        columns,
        fields,
        choice.settled(),
        choice.filter(),
        need.limit(),
        need.list(),
        choice.files(),
        choice.pruning(),
        choice.summary(),
        ReadScope.ALL);
  }

  /** Empty if the catalog plans scans: it must be asked each time, for its keys and its rules. */
  private static Optional<Question> question(
      Source source, ScanNeed need, Optional<SummaryShape> shape) {
    LoadedTable table = source.table();
    return source
        .version()
        .snapshot()
        .filter(
            snapshot ->
                source.metadataTable().isEmpty()
                    && table.serverScans().isEmpty()
                    && source.unlike().isEmpty())
        .map(Snapshot::manifestListLocation)
        .map(
            list ->
                new Question(
                    table.storage().key(list),
                    table.metadata().schema().asStruct(),
                    source.schema().asStruct(),
                    need,
                    shape));
  }

  private Choice choose(
      Source source,
      ScanNeed need,
      Optional<SummaryShape> shape,
      CalendarFilters calendar,
      Cancellation cancellation) {
    FileSelection selection =
        source.metadataTable().isPresent()
            ? new FileSelection(List.of(), Pruning.NONE)
            : select(source, need.filter(), cancellation);

    Filter filter = calendar.decide(need.filter(), selection.files(), source.schema());
    if (!filter.equals(need.filter())) {
      selection = select(source, filter, cancellation);
    }
    List<PlannedFile> matching = selection.files();
    List<PlannedFile> limited =
        need.limit()
            .map(
                limit ->
                    limit.keep(
                        matching, PlannedFile::sureRows, file -> file.facts(source.schema())))
            .orElse(selection.files());
    Optional<Summary> summary =
        shape
            .filter(fits -> need.feedsAggregate())
            .map(fits -> new Summary(fits, source.schema(), zone));
    List<PlannedFile> files = new ArrayList<>();
    for (PlannedFile file : limited) {
      if (summary.isEmpty() || !summary.get().add(file)) {
        files.add(file);
      }
    }
    Pruning skipped =
        new Pruning(
            0, 0, 0, selection.files().size() - limited.size(), limited.size() - files.size());
    return new Choice(
        filter,
        SettledColumns.of(source.schema(), filter, need.filterOnlyIds(), files),
        List.copyOf(files),
        selection.pruning().plus(skipped),
        summary.filter(used -> files.size() < limited.size()));
  }

  private static FileSelection select(Source source, Filter filter, Cancellation cancellation) {
    FileSelection all = FileSelection.of(source.version(), filter, cancellation);
    return source
        .unlike()
        .map(other -> all.without(FileSelection.of(other, filter, cancellation)))
        .orElse(all);
  }
}
