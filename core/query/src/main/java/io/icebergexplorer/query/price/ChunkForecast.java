package io.icebergexplorer.query.price;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.google.common.collect.Comparators;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.storage.Span;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.apache.iceberg.ContentFile;

/**
 * Tells from a manifest entry where a file's chunks lie, so that they can be fetched beside its
 * footer and not after it. It does so only for a table whose footers, as far as this process has
 * seen them, all bore that out.
 */
public final class ChunkForecast {
  private static final int MOST_TABLES = 10_000;

  /** What the footers of a table have shown, the least telling first. */
  private enum Habit {
    /** Footers say nothing that the manifests do not. */
    PLAIN,
    /** They lead to page indexes or bloom filters, which a filter or a limit could use. */
    INDEXED,
    UNFORESEEABLE
  }

  private final Cache<String, Habit> habits =
      Caffeine.newBuilder().maximumSize(MOST_TABLES).build();

  /** For a table of which a forecast has missed. */
  public void giveUp(LoadedTable table) {
    note(table, Habit.UNFORESEEABLE);
  }

  void learn(LoadedTable table, ContentFile<?> entry, Footer footer) {
    chunks(table, entry)
        .ifPresent(
            foreseen -> {
              boolean right =
                  footer.rowGroups() == 1
                      && List.copyOf(foreseen.values())
                          .equals(
                              footer.chunks(0).stream()
                                  .map(chunk -> Range.closedOpen(chunk.offset(), chunk.end()))
                                  .toList());
              note(
                  table,
                  !right
                      ? Habit.UNFORESEEABLE
                      : footer.hasIndexes(0) ? Habit.INDEXED : Habit.PLAIN);
            });
  }

  /** Whether the footer of a file would narrow a scan no further than its entry has. */
  boolean needsNoFooter(Scan scan, PlannedFile file) {
    Habit habit = habits.getIfPresent(key(scan.source().table()));
    if (habit == null || habit == Habit.UNFORESEEABLE) {
      return false;
    }
    Facts facts = file.facts(scan.source().schema());
    return habit == Habit.INDEXED
        ? scan.limit().isEmpty()
            && scan.filter().columnTests().allMatch(test -> test.matchesAll(facts))
        // A peek reads the starts of chunks, and a footer may have bounds that the manifest lacks.
        : scan.limit().stream().allMatch(limit -> limit.order().isPresent())
            && scan.filter()
                .columnTests()
                .allMatch(test -> facts.values(test.column()).lower().isPresent());
  }

  /** The requests for the wanted chunks, up to the tail. Empty if they cannot be foreseen. */
  static List<Span.Range> requests(FileNeed need, long tailOffset) {
    List<RequestLayout.Piece> pieces =
        chunks(need.file().table(), need.entry()).orElse(Map.of()).entrySet().stream()
            .filter(
                chunk ->
                    need.leafIds().contains(chunk.getKey())
                        && chunk.getValue().lowerEndpoint() < tailOffset)
            .map(
                chunk ->
                    new RequestLayout.Piece(
                        chunk.getValue().lowerEndpoint(),
                        Math.min(tailOffset, chunk.getValue().upperEndpoint()),
                        0,
                        0))
            .toList();
    return pieces.isEmpty()
            || pieces.get(pieces.size() - 1).end() - pieces.get(0).offset() > RequestLayout.LONGEST
        ? List.of()
        : RequestLayout.of(pieces, ImmutableRangeSet.of(), need.bytesPerRequest()).requests();
  }

  /** By leaf id, if the file has one row group and just the table's columns. */
  private static Optional<Map<Integer, Range<Long>>> chunks(
      LoadedTable table, ContentFile<?> entry) {
    List<Integer> leaves =
        table.metadata().schema().columns().stream()
            .flatMap(column -> Estimates.leafIds(column).stream())
            .toList();
    Map<Integer, Long> sizes = Objects.requireNonNullElse(entry.columnSizes(), Map.of());
    List<Long> starts = Objects.requireNonNullElse(entry.splitOffsets(), List.of());
    if (starts.size() != 1 || sizes.size() != leaves.size()) {
      return Optional.empty();
    }
    Map<Integer, Range<Long>> chunks = new LinkedHashMap<>();
    long offset = starts.get(0);
    for (int leaf : leaves) {
      long size = sizes.getOrDefault(leaf, 0L);
      if (offset < 0 || size <= 0 || size > entry.fileSizeInBytes() - offset) {
        return Optional.empty();
      }
      chunks.put(leaf, Range.closedOpen(offset, offset + size));
      offset += size;
    }
    return Optional.of(chunks);
  }

  private void note(LoadedTable table, Habit habit) {
    habits.asMap().merge(key(table), habit, Comparators::max);
  }

  /** A new schema may put the columns in another order. */
  private static String key(LoadedTable table) {
    return table.metadata().location() + " " + table.metadata().currentSchemaId();
  }
}
