package io.icebergexplorer.query.estimate;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.scan.PlannedFile;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.IntToDoubleFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How many of the table's rows each row of a fetched sample stands for. The weights of a stratum
 * add up to the rows that metadata gives it.
 *
 * <p>A block that was drawn by chance is a <em>unit</em>, numbered from 1. Blocks that were
 * certain, and rows from manifests, have no error; they make up unit 0.
 */
final class Weights {
  /**
   * A block that was drawn by chance.
   *
   * @param share its part of its stratum's weighted rows
   */
  record Unit(int number, int stratum, double chance, double share) {}

  /**
   * The positions in its file, from {@code first} up to {@code end}, that were read of a block, and
   * their chance.
   */
  private record Read(SampleBlock block, long first, long end, double chance) {
    long rows() {
      return end - first;
    }
  }

  /** The rows whose {@link ReadScope.Sample#origin} lies from {@code first} to {@code last}. */
  private record WeightedBlock(long first, long last, int unit, int stratum, double weight) {}

  private final List<List<Unit>> strata = new ArrayList<>();
  private final Map<String, Integer> unitsByLabel = new HashMap<>();
  private final List<WeightedBlock> blocks =
      new ArrayList<>(List.of(new WeightedBlock(-1, -1, 0, -1, 1)));
  private final Map<String, Integer> fileIndexes = new HashMap<>();
  private final boolean labelled;
  private int units;
  private int unitsOfAnyLabel;

  /** The sample's files must be those of {@code scan}, with their footers in {@code footers}. */
  Weights(Sample sample, Scan scan, Function<PlannedFile, Optional<Footer>> footers) {
    this.labelled = sample.labelled();
    scan.files().forEach(file -> fileIndexes.put(file.file().location(), fileIndexes.size()));
    sample
        .strata()
        .forEach(
            stratum ->
                add(
                    stratum,
                    stratum.picks().stream()
                        .map(pick -> read(pick, footers))
                        .filter(read -> read.rows() > 0)
                        .toList()));
  }

  int units() {
    return units;
  }

  /** How many units could have held a group with this label. */
  int unitsFor(String label) {
    return labelled ? unitsByLabel.getOrDefault(label, 0) + unitsOfAnyLabel : units;
  }

  /** A table of each block's first and last origin, its unit, stratum and weight. */
  String blocksSql() {
    return "(SELECT %s AS first_row, %s AS last_row, %s AS unit, %s AS stratum, %s AS weight)"
        .formatted(
            column(blocks, WeightedBlock::first, "BIGINT"),
            column(blocks, WeightedBlock::last, "BIGINT"),
            column(blocks, WeightedBlock::unit, "INTEGER"),
            column(blocks, WeightedBlock::stratum, "INTEGER"),
            column(blocks, WeightedBlock::weight, "DOUBLE"));
  }

  /** A table of the units, and of unit 0 and so many further numbers that leave nothing out. */
  String unitsSql(int further) {
    List<Unit> all =
        Stream.concat(
                strata.stream().flatMap(List::stream),
                IntStream.concat(IntStream.of(0), IntStream.rangeClosed(units + 1, units + further))
                    .mapToObj(number -> new Unit(number, -1, 1, 0)))
            .toList();
    return "(SELECT %s AS unit, %s AS stratum, %s AS share)"
        .formatted(
            column(all, Unit::number, "INTEGER"),
            column(all, Unit::stratum, "INTEGER"),
            column(all, Unit::share, "DOUBLE"));
  }

  /** DuckDB binds one list in a string much faster than rows of VALUES. */
  private static <T> String column(List<T> rows, Function<T, Number> value, String type) {
    return "unnest('" + rows.stream().map(value).toList() + "'::" + type + "[])";
  }

  /** The margin of an estimate, from what it becomes without each unit (the jackknife). */
  Margin margin(double estimate, IntToDoubleFunction withoutUnit) {
    return marginOf(
        unit -> (estimate - withoutUnit.applyAsDouble(unit.number())) * (1 - unit.share()));
  }

  /** The margin of a sum, from each unit's weighted part of it. */
  Margin marginOfSum(double[] byUnit) {
    double[] byStratum =
        strata.stream()
            .mapToDouble(
                stratum -> stratum.stream().mapToDouble(unit -> byUnit[unit.number()]).sum())
            .toArray();
    return marginOf(unit -> byUnit[unit.number()] - unit.share() * byStratum[unit.stratum()]);
  }

  private Margin marginOf(ToDoubleFunction<Unit> influence) {
    // The likelier a block was to be drawn, the less error it stands for.
    return Margin.of(
        strata.stream()
            .map(
                stratum ->
                    stratum.stream()
                        .mapToDouble(
                            unit -> influence.applyAsDouble(unit) * Math.sqrt(1 - unit.chance()))
                        .toArray())
            .toList());
  }

  private void add(Sample.Stratum stratum, List<Read> reads) {
    double unread = Frame.rows(stratum.blocks());
    double expanded = 0;
    for (Read read : reads) {
      if (read.chance() < 1) {
        expanded += read.rows() / read.chance();
      } else {
        unread -= read.rows();
      }
    }
    List<Unit> drawn = new ArrayList<>();
    for (Read read : reads) {
      if (read.chance() < 1) {
        drawn.add(
            new Unit(
                ++units, strata.size(), read.chance(), read.rows() / read.chance() / expanded));
        addBlock(read, units, strata.size(), unread / expanded / read.chance());
      } else {
        addBlock(read, 0, -1, 1);
      }
    }
    if (drawn.isEmpty()) {
      return;
    }
    strata.add(drawn);
    Set<Optional<String>> labels =
        stratum.blocks().stream().map(Frame.Candidate::label).collect(toSet());
    if (labels.contains(Optional.<String>empty())) {
      unitsOfAnyLabel += drawn.size();
    } else {
      labels.forEach(label -> unitsByLabel.merge(label.orElseThrow(), drawn.size(), Integer::sum));
    }
  }

  private void addBlock(Read read, int unit, int stratum, double weight) {
    int file = requireNonNull(fileIndexes.get(read.block().file().file().location()));
    long end =
        isWholeFile(read.block())
            ? ReadScope.Sample.origin(file + 1, 0)
            : ReadScope.Sample.origin(file, read.end());
    blocks.add(
        new WeightedBlock(
            ReadScope.Sample.origin(file, read.first()), end - 1, unit, stratum, weight));
  }

  private static boolean isWholeFile(SampleBlock block) {
    return block.slices() == 1 && block.zone().isEmpty();
  }

  private static Read read(Sample.Pick pick, Function<PlannedFile, Optional<Footer>> footers) {
    SampleBlock block = pick.block();
    if (isWholeFile(block)) {
      return new Read(block, 0, (long) block.rows(), pick.chance());
    }
    Footer footer =
        footers
            .apply(block.file())
            .filter(
                known ->
                    known.rowGroups() == block.slices()
                        || (known.rowGroups() > block.slices() && pick.strip().isEmpty()))
            .orElseThrow(
                () ->
                    Expressions.noEstimate(
                        "a file does not have the row groups that its manifest records, or the cache has lost its footer. Try once more, or leave approximate out."));
    int[] groups =
        IntStream.range(0, footer.rowGroups())
            .filter(
                group ->
                    FileSlices.sliceOf(group, footer.rowGroups(), block.slices()) == block.slice())
            .toArray();
    long first = footer.firstRow(groups[0]);
    long rows = IntStream.of(groups).mapToLong(footer::rows).sum();
    return pick.strip()
        .map(
            strip ->
                new Read(
                    block,
                    first + strip.rows(rows).lowerEndpoint(),
                    first + strip.rows(rows).upperEndpoint(),
                    pick.chance() / strip.zone().strips(rows)))
        .orElseGet(() -> new Read(block, first, first + rows, pick.chance()));
  }
}
