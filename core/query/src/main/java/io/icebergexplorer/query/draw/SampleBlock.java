package io.icebergexplorer.query.draw;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.scan.PlannedFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The unit of a sample: a row group of a Parquet file, a zone of one, or a whole file that is not
 * read in parts.
 *
 * @param slice its row group's place among the {@code slices} of its file
 * @param rows before deletes. Until the footer is read, they are the file's rows shared out by
 *     bytes
 */
public record SampleBlock(
    PlannedFile file, int slice, int slices, double rows, Optional<Zone> zone) {
  public SampleBlock(PlannedFile file, int slice, int slices, double rows) {
    this(file, slice, slices, rows, Optional.empty());
  }

  /** The block as so many zones. */
  public Stream<SampleBlock> inZones(int zones, long stripRows) {
    return IntStream.range(0, zones)
        .mapToObj(
            number ->
                new SampleBlock(
                    file,
                    slice,
                    slices,
                    rows / zones,
                    Optional.of(new Zone(number, zones, stripRows))));
  }

  /** About how many of its rows are read if it is drawn. */
  public double rowsRead() {
    return zone.map(part -> rows / Math.max(1, (long) (rows / part.stripRows()))).orElse(rows);
  }

  /** The blocks that a file's manifest entry tells of. */
  public static List<SampleBlock> of(PlannedFile file) {
    double rows = Math.max(1, file.file().recordCount());
    double[] shares = FileSlices.sharesOfBytes(file.file());
    return IntStream.range(0, shares.length)
        .mapToObj(slice -> new SampleBlock(file, slice, shares.length, rows * shares[slice]))
        .toList();
  }

  /** The files that hold these blocks, each limited to them. */
  public static List<PlannedFile> filesOf(List<SampleBlock> blocks) {
    Map<String, List<SampleBlock>> byFile =
        blocks.stream()
            .collect(
                groupingBy(
                    block -> block.file().file().location(),
                    LinkedHashMap::new,
                    Collectors.toList()));
    return byFile.values().stream()
        .map(
            own ->
                own.get(0)
                    .file()
                    .only(
                        new FileSlices(
                            own.get(0).slices(),
                            own.stream().map(SampleBlock::slice).collect(toSet()))))
        .toList();
  }
}
