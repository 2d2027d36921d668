package io.icebergexplorer.scan;

import com.google.common.collect.Comparators;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;

/**
 * The part of a data file that a sample holds. The file is cut into slices of consecutive row
 * groups, which can be chosen before its footer says how many row groups there really are.
 *
 * @param count how many slices the file has; one for each row group, as far as that is known
 */
public record FileSlices(int count, Set<Integer> chosen) {
  public static final FileSlices WHOLE_FILE = new FileSlices(1, Set.of(0));

  /** A Parquet file of up to this size is read whole, in one request. */
  public static final int SMALL_FILE_BYTES = 64 * 1024;

  /** The share of a file's bytes in each row group that its manifest entry records. */
  public static double[] sharesOfBytes(ContentFile<?> file) {
    List<Long> starts = file.splitOffsets();
    long length = file.fileSizeInBytes();
    if (file.format() != FileFormat.PARQUET
        || length <= SMALL_FILE_BYTES
        || starts == null
        || starts.isEmpty()) {
      return new double[] {1};
    }
    List<Long> bounds = Stream.concat(starts.stream(), Stream.of(length)).toList();
    return !Comparators.isInStrictOrder(bounds, Comparator.naturalOrder())
        ? new double[] {1}
        : IntStream.range(0, starts.size())
            .mapToDouble(
                i -> (double) (bounds.get(i + 1) - bounds.get(i)) / (length - bounds.get(0)))
            .toArray();
  }

  /** About how much of the file's bytes the chosen slices take. */
  public double shareOf(ContentFile<?> file) {
    if (chosen.size() == count) {
      return 1;
    }
    double[] shares = sharesOfBytes(file);
    return shares.length == count
        ? chosen.stream().mapToDouble(slice -> shares[slice]).sum()
        : (double) chosen.size() / count;
  }

  public boolean includes(int rowGroup, int rowGroups) {
    return chosen.contains(sliceOf(rowGroup, rowGroups, count));
  }

  public static int sliceOf(int rowGroup, int rowGroups, int slices) {
    return (int) ((long) rowGroup * slices / rowGroups);
  }
}
