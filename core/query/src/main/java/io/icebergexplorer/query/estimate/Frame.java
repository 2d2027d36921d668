package io.icebergexplorer.query.estimate;

import com.google.common.primitives.Doubles;
import io.icebergexplorer.query.draw.Draw;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.draw.TableOrder;
import io.icebergexplorer.query.draw.Zone;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The blocks that a sample is drawn from, in the table's order: all that metadata can neither rule
 * out nor answer for.
 *
 * @param keys those of which the blocks' labels are made
 * @param listedShare of the files whose blocks are listed. Only an offer lists less than all
 */
record Frame(List<Candidate> candidates, GroupKeys keys, double listedShare) {
  /** A block's largest value counts as unusual from this many times that of the median block. */
  private static final double USUAL_EXTREME = 2;

  /** A value this far beyond the usual may outweigh its block, and a strip would miss it. */
  private static final double WILD_EXTREME = 100;

  private static final int USUAL_ZONES = 2000;

  /**
   * A block, and what metadata says of it.
   *
   * @param size what its chance of being drawn is in proportion to
   * @param bytes about what it costs when nothing is cached
   * @param counted whether its count of rows can be believed
   * @param onEdge whether a condition that prunes other blocks cuts through this one
   * @param allRowsPass whether every row is live and passes the filter
   * @param divisible whether a strip of it could stand for the rest
   */
  record Candidate(
      SampleBlock block,
      double size,
      double bytes,
      Optional<String> label,
      boolean counted,
      boolean onEdge,
      boolean allRowsPass,
      boolean divisible) {
    boolean hasDeletes() {
      return !block.file().deletes().isEmpty();
    }

    /** It stays whole unless it has so many strips. */
    private Stream<Candidate> inZones(long stripRows, long stripsPerZone) {
      long strips = (long) block.rows() / stripRows;
      if (!divisible || strips < Zone.LEAST_STRIPS) {
        return Stream.of(this);
      }
      // Two zones are the fewest that show a variance.
      int zones = (int) Math.max(2, strips / stripsPerZone);
      return block
          .inZones(zones, stripRows)
          .map(
              zone ->
                  new Candidate(
                      zone,
                      size / zones,
                      bytes * zone.rowsRead() / block.rows(),
                      label,
                      counted,
                      onEdge,
                      allRowsPass,
                      false));
    }
  }

  /** {@code isRowGroup} is false for a file that is read whole, or whose row groups are unknown. */
  private record Described(
      SampleBlock block, Facts facts, double bytes, boolean counted, boolean isRowGroup) {}

  /**
   * Lists the blocks of some files of the sampled table.
   *
   * @param footers gives those that are to be used, which must not depend on what is cached
   * @param texts runs SQL that reads no table
   */
  static Frame of(
      EstimableQuery query,
      List<PlannedFile> files,
      Function<PlannedFile, Optional<Footer>> footers,
      ZoneId zone,
      Function<String, List<String>> texts) {
    Scan scan = query.scan();
    Map<Set<NestedField>, FileColumns> bySettled = new HashMap<>();
    List<Described> blocks =
        TableOrder.of(files, scan.source().schema()).stream()
            .flatMap(
                file -> {
                  Facts facts = file.facts(scan.source().schema());
                  FileColumns columns =
                      bySettled.computeIfAbsent(
                          scan.settled().in(file),
                          settled -> FileColumns.of(scan, settled, Set.of()));
                  return footers
                      .apply(file)
                      .map(footer -> rowGroups(file, facts, footer, columns))
                      .orElseGet(() -> slices(file, facts, columns));
                })
            .filter(block -> block.block().rows() > 0 && scan.filter().mayMatch(block.facts()))
            .toList();
    List<Facts> facts = blocks.stream().map(Described::facts).toList();
    GroupKeys keys = query.groupKeys().constantIn(facts, zone);
    List<Optional<String>> labels = keys.labels(facts, zone, texts);
    double[] extremes = extremes(blocks, query.summed());
    double[] sizes = sizes(blocks, extremes);
    Filter pruning =
        Filter.and(scan.filter().conjuncts().stream().filter(Filter::canPrune).toList());
    return new Frame(
        IntStream.range(0, blocks.size())
            .mapToObj(
                i -> {
                  Described block = blocks.get(i);
                  return new Candidate(
                      block.block(),
                      sizes[i],
                      block.bytes(),
                      labels.get(i),
                      block.counted(),
                      !pruning.matchesAll(block.facts()),
                      block.block().file().deletes().isEmpty()
                          && scan.filter().matchesAll(block.facts()),
                      block.isRowGroup() && block.counted() && extremes[i] < WILD_EXTREME);
                })
            .toList(),
        keys,
        (double) files.size() / Math.max(1, scan.files().size()));
  }

  /** The same rows, with each large row group as zones of strips of this length. */
  Frame inZones(long stripRows) {
    long stripsPerZone = (long) Math.ceil(rows(candidates) / stripRows / USUAL_ZONES);
    return new Frame(
        candidates.stream()
            .flatMap(candidate -> candidate.inZones(stripRows, stripsPerZone))
            .toList(),
        keys,
        listedShare);
  }

  /** How many blocks a sample chooses among, where each strip counts as one. */
  long blocks() {
    return Math.round(
        candidates.stream()
                .map(Candidate::block)
                .mapToDouble(block -> block.rows() / block.rowsRead())
                .sum()
            / listedShare);
  }

  /**
   * The largest sample, of at most so many blocks, that passes a test which all smaller ones pass
   * too.
   */
  int mostBlocks(int atMost, IntPredicate fits) {
    int fitting = 0;
    int tooMany = Math.min(candidates.size(), atMost) + 1;
    while (tooMany - fitting > 1) {
      int middle = (fitting + tooMany) / 2;
      if (fits.test(middle)) {
        fitting = middle;
      } else {
        tooMany = middle;
      }
    }
    return fitting;
  }

  static double rows(List<Candidate> some) {
    return some.stream().mapToDouble(candidate -> candidate.block().rows()).sum();
  }

  static double[] sizes(List<Candidate> some) {
    return some.stream().mapToDouble(Candidate::size).toArray();
  }

  /**
   * What a sample of so many blocks costs on average. The cache has no say, or it would bias the
   * sample.
   */
  double bytesOf(int count) {
    double[] chances = Draw.chances(sizes(candidates), count, 0);
    return IntStream.range(0, chances.length)
        .mapToDouble(i -> chances[i] * candidates.get(i).bytes())
        .sum();
  }

  private static Stream<Described> rowGroups(
      PlannedFile file, Facts facts, Footer footer, FileColumns columns) {
    FileNode.Struct schema = columns.identify(footer.schema());
    List<FileNode.Field> fields = columns.in(footer);
    return IntStream.range(0, footer.rowGroups())
        .mapToObj(
            group ->
                new Described(
                    new SampleBlock(file, group, footer.rowGroups(), (double) footer.rows(group)),
                    facts.and(footer.facts(group, schema)),
                    (double)
                        footer.chunks(group, fields).stream().mapToLong(Footer.Chunk::length).sum(),
                    true,
                    true));
  }

  private static Stream<Described> slices(PlannedFile file, Facts facts, FileColumns columns) {
    DataFile entry = file.file();
    Map<Integer, Long> sizes = Objects.requireNonNullElse(entry.columnSizes(), Map.of());
    double recorded = (double) sizes.values().stream().mapToLong(Long::longValue).sum();
    double wanted =
        (double) columns.leafIds().stream().mapToLong(id -> sizes.getOrDefault(id, 0L)).sum();
    boolean byColumn =
        entry.format() == FileFormat.PARQUET
            && entry.fileSizeInBytes() > FileSlices.SMALL_FILE_BYTES
            && recorded > 0;
    double bytesPerRow =
        entry.fileSizeInBytes()
            * (byColumn ? wanted / recorded : 1)
            / Math.max(1, entry.recordCount());
    return SampleBlock.of(file).stream()
        .map(
            block ->
                new Described(
                    block,
                    facts,
                    bytesPerRow * block.rows(),
                    file.rows().isPresent(),
                    byColumn && entry.splitOffsets() != null));
  }

  /**
   * A block's rows, and more if its bounds show an unusually large value in a column that is added
   * up. A heavy tail breaks an interval when the few blocks that hold it are missed; this way they
   * are read. They get at most half of the sample.
   */
  private static double[] sizes(List<Described> blocks, double[] extremes) {
    // A block of this size is all but certain, and more would only crowd out the other large ones.
    double enough = blocks.size() / 4.0;
    double[] excess =
        DoubleStream.of(extremes)
            .map(extreme -> Doubles.constrainToRange(extreme - USUAL_EXTREME, 0, enough))
            .toArray();
    double meanRows =
        blocks.stream().mapToDouble(block -> block.block().rows()).average().orElse(1);
    double weight = Math.min(1, excess.length / DoubleStream.of(excess).sum());
    return IntStream.range(0, excess.length)
        .mapToDouble(i -> blocks.get(i).block().rows() / meanRows + weight * excess[i])
        .toArray();
  }

  /** For each block, how many times its largest summed value is that of the median block. */
  private static double[] extremes(List<Described> blocks, List<NestedField> summed) {
    double[] times = new double[blocks.size()];
    for (NestedField column : summed) {
      double[] extremes =
          blocks.stream().mapToDouble(block -> extreme(block.facts().values(column))).toArray();
      double[] known = DoubleStream.of(extremes).filter(extreme -> extreme > 0).sorted().toArray();
      for (int i = 0; known.length > 0 && i < times.length; i++) {
        times[i] = Math.max(times[i], extremes[i] / known[known.length / 2]);
      }
    }
    return times;
  }

  /** The largest magnitude among the bounds that are numbers, or 0. */
  private static double extreme(ValueSet values) {
    return values.values().asRanges().stream()
        .flatMap(
            range ->
                Stream.concat(
                    range.hasLowerBound()
                        ? Stream.of(range.lowerEndpoint())
                        : Stream.<Value>empty(),
                    range.hasUpperBound()
                        ? Stream.of(range.upperEndpoint())
                        : Stream.<Value>empty()))
        .mapToDouble(
            bound ->
                Math.abs(
                    bound instanceof Value.Real real
                        ? real.number()
                        : ((Value.Exact) bound).number().doubleValue()))
        .filter(Double::isFinite)
        .max()
        .orElse(0);
  }
}
