package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import com.google.common.math.LongMath;
import io.icebergexplorer.query.draw.Strip;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.parquet.PageIndex;
import io.icebergexplorer.query.parquet.RowRun;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.RowLimit;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.storage.Slice;
import io.icebergexplorer.storage.Span;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/** Narrows the row groups of one scan to the runs of rows that it needs. */
final class PageChooser {
  /** Each run is a local file, with its own copy of the dictionaries. A sample limits its own. */
  private static final int MOST_RUNS = 32;

  /** Where rows may be deleted or filtered out, so many are taken if the same bytes hold them. */
  private static final int ROWS_IN_DOUBT = 1000;

  /** A candidate, and the chunks that the scan wants of it. */
  private static final class Group {
    final Candidate candidate;
    final RangeSet<Long> chosen = TreeRangeSet.create();
    List<Footer.Chunk> chunks = List.of();
    Optional<PageIndex> index = Optional.empty();

    Group(Candidate candidate) {
      this.candidate = candidate;
    }

    long rows() {
      return candidate.part().rows();
    }
  }

  /** Rows of a group within which no page that matters ends. */
  private record Stretch(
      Group group, long from, long until, Supplier<Facts> facts, long sureRows) {}

  private final Scan scan;
  private final PageIndexes indexes;
  private final Function<PlannedFile, FileColumns> columns;
  private final List<Filter.In> tests;
  private boolean sawIndexes;

  PageChooser(Scan scan, PageIndexes indexes, Function<PlannedFile, FileColumns> columns) {
    this.scan = scan;
    this.indexes = indexes;
    this.columns = columns;
    this.tests = scan.filter().columnTests().toList();
  }

  /** Whether any of the row groups has page indexes, fetched or not. */
  boolean sawIndexes() {
    return sawIndexes;
  }

  /** The candidates that still have rows to read, each with the part that holds them. */
  List<Candidate> narrow(List<Candidate> candidates) {
    if (candidates.stream().allMatch(candidate -> candidate.part().rowGroup().isEmpty())) {
      return candidates;
    }
    List<Group> groups = candidates.stream().map(Group::new).toList();
    List<Stretch> stretches = groups.stream().flatMap(this::stretches).toList();
    if (groups.stream().anyMatch(group -> group.index.isPresent())) {
      stretches =
          scan.withinLimit(
              stretches,
              Stretch::sureRows,
              each -> each.until() - each.from(),
              each -> each.facts().get());
    }
    for (Stretch each : stretches) {
      each.group().chosen.add(Range.closedOpen(each.from(), each.until()));
    }

    return stretches.stream().map(Stretch::group).distinct().map(this::narrowed).toList();
  }

  private Stream<Stretch> stretches(Group group) {
    Candidate candidate = group.candidate;
    Stream<Stretch> all =
        Stream.of(new Stretch(group, 0, group.rows(), candidate.facts(), candidate.sureRows()));
    if (candidate.part().rowGroup().isEmpty()) {
      return all;
    }
    int number = candidate.part().rowGroup().getAsInt();
    Footer footer = candidate.need().footer().orElseThrow();
    List<Span.Range> ranges = footer.indexRanges(number);
    if (ranges.isEmpty() && !(scan.scope() instanceof ReadScope.FirstRows)) {
      return all;
    }
    FileColumns wanted = columns.apply(candidate.part().file());
    group.chunks = footer.chunks(number, wanted.in(footer));
    if (ranges.isEmpty() || group.chunks.isEmpty()) {
      return all;
    }
    sawIndexes = true;
    indexes.allowFor(candidate.need(), ranges, group.chunks);
    List<Strip> strips = scan.strips().of(candidate.part().file(), number);
    if (!strips.isEmpty()) {
      group.candidate.need().readInStrips();
      // The last range says where the pages lie, and a sample has no use for their bounds.
      group.index =
          index(group, indexes.require(candidate.need(), List.of(Iterables.getLast(ranges))));
      return group.index.isEmpty() ? all : stretchesOf(group, strips);
    }
    Set<NestedField> telling = tellingColumns(candidate);
    if (isWorthSplitting(group, telling)) {
      group.index = index(group, indexes.find(candidate.need(), ranges, group.chunks));
    }
    return group.index.map(index -> split(group, index, telling)).orElse(all);
  }

  private Optional<PageIndex> index(Group group, Optional<List<Slice>> bytes) {
    Footer footer = group.candidate.need().footer().orElseThrow();
    ScanRead.Part part = group.candidate.part();
    return bytes
        .map(
            slices ->
                footer.pageIndex(
                    part.rowGroup().orElseThrow(),
                    columns.apply(part.file()).identify(footer.schema()),
                    slices))
        .filter(index -> index.covers(group.chunks));
  }

  private static Stream<Stretch> stretchesOf(Group group, List<Strip> strips) {
    return strips.stream()
        .map(strip -> strip.rows(group.rows()))
        .filter(rows -> !rows.isEmpty())
        .map(
            rows ->
                new Stretch(
                    group, rows.lowerEndpoint(), rows.upperEndpoint(), group.candidate.facts(), 0));
  }

  /** The columns whose bounds could set one page of the group apart from another. */
  private Set<NestedField> tellingColumns(Candidate candidate) {
    return Stream.concat(
            tests.stream()
                .filter(test -> !test.matchesAll(candidate.facts().get()))
                .map(Filter.In::column),
            scan.limit().flatMap(RowLimit::order).map(RowLimit.Order::column).stream())
        .collect(toSet());
  }

  private boolean isWorthSplitting(Group group, Set<NestedField> telling) {
    boolean wantsSome =
        scan.scope() instanceof ReadScope.FirstRows first
            ? first.byPages()
            : !telling.isEmpty()
                || scan.limit().isPresent()
                || scan.scope() instanceof ReadScope.Rows;
    return wantsSome
        && group.chunks.stream()
            .anyMatch(chunk -> chunk.length() > 2 * group.candidate.need().bytesPerRequest());
  }

  private Stream<Stretch> split(Group group, PageIndex index, Set<NestedField> telling) {
    Candidate candidate = group.candidate;
    PlannedFile file = candidate.part().file();
    if (scan.scope() instanceof ReadScope.Rows rows) {
      long first = candidate.part().positions().lowerEndpoint();
      return rows.of(file, first, group.rows()).asRanges().stream()
          .map(
              range ->
                  new Stretch(
                      group,
                      range.lowerEndpoint() - first,
                      range.upperEndpoint() - first,
                      candidate.facts(),
                      0));
    }
    NavigableSet<Long> starts = new TreeSet<>(Set.of(0L));
    telling.forEach(column -> starts.addAll(index.pageStarts(column)));
    if (scan.limit().filter(limit -> limit.order().isEmpty()).isPresent()) {
      // Any rows will do, so the column with the most pages sets how few can be taken.
      starts.addAll(
          Collections.max(
              group.chunks.stream().map(index::pageStarts).toList(),
              Comparator.comparingInt(List::size)));
    }
    List<Stretch> stretches = new ArrayList<>();
    for (long from : starts) {
      long until = Objects.requireNonNullElse(starts.higher(from), group.rows());
      Facts facts = candidate.facts().get().and(index.facts(from, telling));
      if (scan.filter().mayMatch(facts)) {
        stretches.add(
            new Stretch(group, from, until, () -> facts, scan.sureRows(file, facts, until - from)));
      }
    }
    return stretches.stream();
  }

  private Candidate narrowed(Group group) {
    Candidate candidate = group.candidate;
    List<RowRun> runs = group.index.map(index -> runs(group, index)).orElseGet(() -> start(group));
    if (runs.isEmpty() || (scan.strips().isEmpty() && !savesEnough(group, runs))) {
      return candidate;
    }
    ScanRead.Part part =
        new ScanRead.Part(
            candidate.part().file(),
            candidate.part().rowGroup(),
            candidate.part().positions(),
            runs.stream().mapToLong(RowRun::rows).sum(),
            runs);
    return new Candidate(part, candidate.need(), candidate.facts(), 0, candidate.unreadFilters());
  }

  private List<RowRun> runs(Group group, PageIndex index) {
    RangeSet<Long> rows = TreeRangeSet.create();
    for (Range<Long> range : group.chosen.asRanges()) {
      long from =
          index.run(range.lowerEndpoint(), range.lowerEndpoint() + 1, group.chunks).firstRow();
      rows.add(Range.closedOpen(from, range.upperEndpoint()));
    }
    rows.complement().subRangeSet(rows.span()).asRanges().stream()
        .sorted(Comparator.comparingLong(gap -> gap.lowerEndpoint() - gap.upperEndpoint()))
        .skip(scan.strips().isEmpty() ? MOST_RUNS - 1 : Integer.MAX_VALUE)
        .toList()
        .forEach(rows::add);
    return rows.asRanges().stream()
        .map(range -> index.run(range.lowerEndpoint(), range.upperEndpoint(), group.chunks))
        .toList();
  }

  /** Only a stage can take a guess, since it may bring fewer rows than were hoped for. */
  private List<RowRun> start(Group group) {
    if (!(scan.scope() instanceof ReadScope.FirstRows first
            && first.byPages()
            && first.rows() < group.rows())
        || scan.limit().flatMap(RowLimit::order).isPresent()
        || group.chunks.isEmpty()) {
      return List.of();
    }
    FileNeed need = group.candidate.need();
    long times = LongMath.pow(ReadScope.FirstRows.GROWTH, first.round());
    long mostRows =
        group.candidate.sureRows() == group.rows()
            ? first.rows()
            : Math.max(first.rows(), ROWS_IN_DOUBT * times);
    return List.of(
        need.footer()
            .orElseThrow()
            .guessStart(
                group.chunks.get(0).rowGroup(),
                group.chunks,
                first.rows(),
                mostRows,
                need.bytesPerRequest(),
                times));
  }

  /** Runs take more requests than whole chunks do, and must be copied before they can be read. */
  private static boolean savesEnough(Group group, List<RowRun> runs) {
    long cost = 0;
    long whole = 0;
    for (int i = 0; i < group.chunks.size(); i++) {
      RangeSet<Long> ranges = TreeRangeSet.create();
      for (RowRun run : runs) {
        ranges.addAll(run.columns().get(i).ranges());
      }
      long length = group.chunks.get(i).length();
      whole += length;
      cost +=
          Math.min(
              length,
              ranges.asRanges().stream()
                  .mapToLong(
                      range ->
                          range.upperEndpoint()
                              - range.lowerEndpoint()
                              + group.candidate.need().bytesPerRequest())
                  .sum());
    }
    return cost <= whole * 3 / 4;
  }
}
