package io.icebergexplorer.query.price;

import com.google.common.collect.Maps;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.storage.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;

/** Prices a plan from its manifest entries and the cache. It makes no request. */
public final class Pricer {
  /**
   * A part, with what is known of its rows.
   *
   * @param unreadFilters bloom filters that might rule it out, and are not cached
   */
  private record Candidate(
      ScanRead.Part part,
      FileNeed need,
      Supplier<Facts> facts,
      long sureRows,
      List<Span.Range> unreadFilters) {}

  private final DiskCache cache;
  private final Function<RemoteFile, Optional<FileEnds.End>> ends;
  private final Cancellation cancellation;
  private final Map<RemoteFile, FileNeed> needs;

  private Pricer(int files, DiskCache cache, FileEnds ends, Cancellation cancellation) {
    this.cache = cache;
    this.ends = ends.finder(files);
    this.cancellation = cancellation;
    this.needs = Maps.newLinkedHashMapWithExpectedSize(files);
  }

  public static Quote quote(
      QueryPlan plan, DiskCache cache, FileEnds ends, Cancellation cancellation) {
    Pricer pricer =
        new Pricer(
            plan.scans().stream().mapToInt(scan -> scan.files().size()).sum(),
            cache,
            ends,
            cancellation);
    List<ScanRead> scans = plan.scans().stream().map(pricer::price).toList();
    List<FileNeed> used = pricer.needs.values().stream().filter(FileNeed::isUsed).toList();
    return Quote.of(
        plan, scans, Parallel.inBatches(cancellation, used, need -> need.remaining(cache)));
  }

  private ScanRead price(Scan scan) {
    LoadedTable table = scan.source().table();
    FileColumns columns = FileColumns.of(scan.columns(), table.mappings().usable());
    List<Candidate> candidates = new ArrayList<>();
    long rowGroups = 0;
    List<FileNeed> found =
        Parallel.inBatches(cancellation, scan.files(), file -> lookUp(table, file.file()));
    for (int i = 0; i < found.size(); i++) {
      cancellation.check();
      PlannedFile file = scan.files().get(i);
      FileNeed need = shared(found.get(i));
      rowGroups += need.footer().map(Footer::rowGroups).orElse(Estimates.rowGroups(file.file()));
      candidates.addAll(candidates(scan, file, need, columns));
    }
    List<Candidate> kept =
        scan.limit()
            .map(limit -> limit.keep(candidates, Candidate::sureRows, each -> each.facts().get()))
            .orElse(candidates);
    if (scan.scope() instanceof ReadScope.BloomFilters) {
      kept.forEach(candidate -> candidate.unreadFilters().forEach(candidate.need()::addPiece));
      return ScanRead.of(scan, List.of(), rowGroups, false);
    }
    if (scan.scope() instanceof ReadScope.FirstRows first) {
      kept =
          scan.limit()
              .orElseThrow()
              .mostPromising(
                  kept, first.rows(), each -> each.part().rows(), each -> each.facts().get());
    }
    ScanRead read =
        ScanRead.of(
            scan,
            kept.stream().map(Candidate::part).toList(),
            rowGroups,
            kept.stream().anyMatch(candidate -> !candidate.unreadFilters().isEmpty()));
    want(read, kept, columns);
    return read;
  }

  private List<Candidate> candidates(
      Scan scan, PlannedFile file, FileNeed need, FileColumns columns) {
    if (need.footer().isEmpty()) {
      long rows = Math.max(0, file.file().recordCount());
      return List.of(
          new Candidate(
              new ScanRead.Part(file, OptionalInt.empty(), rows),
              need,
              () -> file.facts(scan.source().schema()),
              file.sureRows(),
              List.of()));
    }
    Facts fileFacts = file.facts(scan.source().schema());
    Footer footer = need.footer().get();
    FileNode.Struct schema = columns.identify(footer.schema());
    List<Candidate> groups = new ArrayList<>();
    for (int group = 0; group < footer.rowGroups(); group++) {
      long rows = footer.rows(group);
      Facts facts = fileFacts.and(footer.facts(group, schema));
      List<Span.Range> unread = new ArrayList<>();
      Facts bloomFilters =
          footer.bloomFacts(
              group,
              schema,
              range -> {
                Optional<byte[]> cached = cache.getBlob(need.file().rangeKey(range));
                if (cached.isEmpty()) {
                  unread.add(range);
                }
                return cached;
              });
      if (rows > 0
          && file.slices().includes(group, footer.rowGroups())
          && scan.filter().mayMatch(facts.and(bloomFilters))) {
        boolean whole =
            scan.limit().isPresent() && (file.matchesWhole() || scan.filter().matchesAll(facts));
        groups.add(
            new Candidate(
                new ScanRead.Part(file, OptionalInt.of(group), rows),
                need,
                () -> facts,
                whole ? file.leastLive(rows) : 0,
                unread));
      }
    }
    return groups;
  }

  private void want(ScanRead read, List<Candidate> parts, FileColumns columns) {
    LoadedTable table = read.scan().source().table();
    Map<Set<Integer>, FileColumns> withKeys = new HashMap<>(Map.of(Set.of(), columns));
    for (Candidate candidate : parts) {
      ScanRead.Part part = candidate.part();
      FileColumns wanted =
          withKeys.computeIfAbsent(
              part.file().keyIds(table),
              keys ->
                  FileColumns.of(
                      Stream.concat(
                              read.scan().columns().stream(),
                              keys.stream().map(id -> FieldPath.of(table, id).top()))
                          .toList(),
                      columns.mapping()));
      candidate.need().addColumns(wanted, part.rowGroup());
    }
    for (DeleteFile deletes : read.deletes()) {
      FileNeed need = shared(lookUp(table, deletes));
      if (deletes.format() == FileFormat.PUFFIN) {
        need.addPiece(FileRead.Pieces.rangeOf(deletes));
      } else {
        need.addColumns(
            FileColumns.ofDeletes(table, deletes, columns.mapping()), OptionalInt.empty());
      }
    }
  }

  private FileNeed lookUp(LoadedTable table, ContentFile<?> entry) {
    RemoteFile file = RemoteFile.of(table, entry);
    return new FileNeed(
        file, entry, file.format() == FileFormat.PUFFIN ? Optional.empty() : ends.apply(file));
  }

  /** What the query needs of a file. All scans of that file add to the same object. */
  private FileNeed shared(FileNeed need) {
    return needs.computeIfAbsent(need.file(), file -> need);
  }
}
