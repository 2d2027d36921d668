package io.icebergexplorer.query.draw;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.scan.PlannedFile;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The unit of a sample: a row group of a Parquet file, or a whole file that is not read in parts.
 *
 * @param slice its place among the {@code slices} of its file
 * @param rows before deletes. Until the footer is read, they are the file's rows shared out by
 *     bytes
 */
public record SampleBlock(PlannedFile file, int slice, int slices, double rows) {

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
