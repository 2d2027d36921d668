package io.icebergexplorer.query.estimate;

import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.draw.Zone;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.PageCosts;
import io.icebergexplorer.scan.PlannedFile;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** Sizes a sample of strips, for a table whose row groups are so large that too few of them fit. */
final class Strips {
  /** Each may take a footer and an index, which pricing must be able to read without a question. */
  private static final int MOST_STRIPS = 100;

  /** So many blocks from a frame whose large row groups are cut into strips of so many rows. */
  record Size(long stripRows, int count, Cost likely) {}

  private final Frame rowGroups;
  private final long pageRows;
  private final double rowsOfGroup;
  private final PageCosts costs;

  private Strips(Frame rowGroups, long pageRows, double rowsOfGroup, PageCosts costs) {
    this.rowGroups = rowGroups;
    this.pageRows = pageRows;
    this.rowsOfGroup = rowsOfGroup;
    this.costs = costs;
  }

  /**
   * Empty unless a typical row group has many pages and an index of them. It may read that one's
   * footer.
   *
   * @param opened files whose footers have been read, of which one saves that round trip
   */
  static Optional<Strips> of(
      Scan scan,
      Frame rowGroups,
      List<PlannedFile> opened,
      Function<PlannedFile, Optional<Footer>> footers) {
    long pageRows = Zone.pageRows(scan.source().table().metadata());
    List<Frame.Candidate> large =
        rowGroups.candidates().stream()
            .filter(
                candidate ->
                    candidate.divisible()
                        && candidate.block().rows() >= Zone.LEAST_STRIPS * pageRows)
            .toList();
    if (Frame.rows(large) <= Frame.rows(rowGroups.candidates()) / 2) {
      return Optional.empty();
    }
    Set<String> locations = opened.stream().map(file -> file.file().location()).collect(toSet());
    List<Frame.Candidate> atHand =
        large.stream()
            .filter(candidate -> locations.contains(candidate.block().file().file().location()))
            .toList();
    List<Frame.Candidate> choice = atHand.isEmpty() ? large : atHand;
    SampleBlock typical = choice.get(choice.size() / 2).block();
    FileColumns columns = FileColumns.of(scan, scan.settled().in(typical.file()), Set.of());
    return footers
        .apply(typical.file())
        .filter(
            footer ->
                footer.rowGroups() == typical.slices()
                    && !footer.indexRanges(typical.slice()).isEmpty())
        .map(
            footer ->
                new Strips(
                    rowGroups,
                    pageRows,
                    Frame.rows(large) / large.size(),
                    PageCosts.of(footer, footer.chunks(typical.slice(), columns.in(footer)))));
  }

  /** As many strips of one page as are likely to fit, and longer ones if room is left. */
  Size within(Cost room) {
    Frame pages = rowGroups.inZones(pageRows);
    int count = pages.mostBlocks(MOST_STRIPS, blocks -> cost(pages, blocks).within(room));
    double times = (room.bytes() - overhead(count).bytes()) / Math.max(1, pages.bytesOf(count));
    long stripRows =
        pageRows * (long) Math.max(1, Math.min(times, rowsOfGroup / Zone.LEAST_STRIPS / pageRows));
    Frame strips = rowGroups.inZones(stripRows);
    int fitting = strips.mostBlocks(count, blocks -> cost(strips, blocks).within(room));
    return new Size(stripRows, fitting, cost(strips, fitting));
  }

  /**
   * What so many of the shortest strips are likely to cost. Empty if a sample cannot have as many.
   */
  Optional<Cost> leastCost(int count) {
    return count > MOST_STRIPS
        ? Optional.empty()
        : Optional.of(cost(rowGroups.inZones(pageRows), count));
  }

  private Cost cost(Frame strips, int count) {
    return overhead(count).plus(new Cost((long) strips.bytesOf(count), 0));
  }

  private Cost overhead(int count) {
    return costs.of(Math.min(count, rowGroups.candidates().size()), count);
  }
}
