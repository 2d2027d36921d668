package io.icebergexplorer.query.price;

import com.google.common.collect.Maps;
import com.google.common.collect.Range;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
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
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;

/** Prices a plan from its manifest entries and the cache. It makes no request. */
public final class Pricer {
  /** With more files, the longer first reads that take in page indexes would add up. */
  private static final int FEW_FILES = 4;

  /** With more files, the round trip for their footers is a small part of the wait. */
  private static final int MOST_FORESEEN_FILES = 32;

  private static final Range<Long> ANY_POSITION =
      Range.closedOpen(0L, 1L << ReadScope.Sample.POSITION_BITS);

  private final DiskCache cache;
  private final Function<RemoteFile, Optional<FileEnds.End>> ends;
  private final Cancellation cancellation;
  private final Map<RemoteFile, FileNeed> needs;
  private final PageIndexes indexes;
  private final ChunkForecast forecast;
  private final ColumnGaps gaps = new ColumnGaps();
  private final long bytesPerRequest;

  private Pricer(
      int files, DiskCache cache, FileEnds ends, long bytesPerRequest, Cancellation cancellation) {
    this.forecast = ends.forecast();
    this.indexes = new PageIndexes(cache, ends);
    this.bytesPerRequest = bytesPerRequest;
    this.cache = cache;
    this.ends = ends.finder(files);
    this.cancellation = cancellation;
    this.needs = Maps.newLinkedHashMapWithExpectedSize(files);
  }

  /** Counts a request as {@code bytesPerRequest} where it chooses between more of either. */
  public static Quote quote(
      QueryPlan plan,
      DiskCache cache,
      FileEnds ends,
      long bytesPerRequest,
      Cancellation cancellation) {
    Pricer pricer =
        new Pricer(
            plan.scans().stream().mapToInt(scan -> scan.files().size()).sum(),
            cache,
            ends,
            bytesPerRequest,
            cancellation);
    List<ScanRead> scans = plan.scans().stream().map(pricer::price).toList();
    List<FileNeed> used = pricer.needs.values().stream().filter(FileNeed::isUsed).toList();
    return Quote.of(
        plan,
        scans,
        Parallel.inBatches(cancellation, used, FileNeed::remaining),
        pricer.indexes.toFetch());
  }

  private ScanRead price(Scan scan) {
    LoadedTable table = scan.source().table();
    FileColumns columns = FileColumns.of(scan, Set.of(), Set.of());
    List<Candidate> candidates = new ArrayList<>();
    long rowGroups = 0;
    List<FileNeed> found =
        Parallel.inBatches(cancellation, scan.files(), file -> lookUp(table, file.file()));
    for (int i = 0; i < found.size(); i++) {
      cancellation.check();
      PlannedFile file = scan.files().get(i);
      FileNeed need = shared(found.get(i));
      need.addShare(file.slices().shareOf(file.file()));
      rowGroups += need.footer().map(Footer::rowGroups).orElse(Estimates.rowGroups(file.file()));
      candidates.addAll(candidates(scan, file, need, columns));
      if (i < FEW_FILES) {
        need.footer().ifPresent(footer -> forecast.learn(table, file.file(), footer));
      }
      if (found.size() > MOST_FORESEEN_FILES
          || need.footer().isPresent()
          || !forecast.needsNoFooter(scan, file)) {
        need.waitForFooter();
      }
      if (found.size() <= FEW_FILES
          && (scan.limit().isPresent() || scan.filter().columnTests().findAny().isPresent())) {
        need.addIndexes();
      }
    }
    List<Candidate> kept =
        scan.withinLimit(
            candidates,
            Candidate::sureRows,
            each -> each.part().rows(),
            each -> each.facts().get());
    if (scan.scope() instanceof ReadScope.BloomFilters) {
      kept.forEach(candidate -> candidate.unreadFilters().forEach(candidate.need()::addPiece));
      return ScanRead.of(scan, List.of(), rowGroups, false, false);
    }
    record Variant(Set<NestedField> settled, Set<Integer> keyIds) {}
    Map<Variant, FileColumns> variants = new HashMap<>();
    Function<PlannedFile, FileColumns> wanted =
        file ->
            variants.computeIfAbsent(
                new Variant(scan.settled().in(file), file.keyIds(table)),
                variant -> FileColumns.of(scan, variant.settled(), variant.keyIds()));
    PageChooser pages = new PageChooser(scan, indexes, wanted);
    kept = pages.narrow(kept);
    for (Candidate candidate : kept) {
      ScanRead.Part part = candidate.part();
      if (part.runs().isEmpty()) {
        candidate.need().addColumns(wanted.apply(part.file()), part.rowGroup());
      }
      part.runs().forEach(candidate.need()::addRun);
    }
    ScanRead read =
        ScanRead.of(
            scan,
            kept.stream().map(Candidate::part).toList(),
            rowGroups,
            kept.stream().anyMatch(candidate -> !candidate.unreadFilters().isEmpty()),
            pages.sawIndexes());
    wantDeletes(read, columns);
    return read;
  }

  private List<Candidate> candidates(
      Scan scan, PlannedFile file, FileNeed need, FileColumns columns) {
    if (need.footer().isEmpty()) {
      long rows =
          Math.round(Math.max(0, file.file().recordCount()) * file.slices().shareOf(file.file()));
      return List.of(
          new Candidate(
              new ScanRead.Part(file, OptionalInt.empty(), ANY_POSITION, rows),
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
          && (!(scan.scope() instanceof ReadScope.Rows some)
              || some.includes(file, footer.firstRow(group), rows))
          && scan.filter().mayMatch(facts.and(bloomFilters))) {
        groups.add(
            new Candidate(
                new ScanRead.Part(
                    file,
                    OptionalInt.of(group),
                    Range.closedOpen(footer.firstRow(group), footer.firstRow(group) + rows),
                    rows),
                need,
                () -> facts,
                scan.sureRows(file, facts, rows),
                unread));
      }
    }
    return groups;
  }

  private void wantDeletes(ScanRead read, FileColumns columns) {
    LoadedTable table = read.scan().source().table();
    for (DeleteFile deletes : read.deletes()) {
      FileNeed need = shared(lookUp(table, deletes));
      need.waitForFooter();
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
        file,
        entry,
        file.format() == FileFormat.PUFFIN ? Optional.empty() : ends.apply(file),
        cache,
        gaps,
        bytesPerRequest);
  }

  /** What the query needs of a file. All scans of that file add to the same object. */
  private FileNeed shared(FileNeed need) {
    return needs.computeIfAbsent(need.file(), file -> need);
  }
}
