package io.icebergexplorer.scan;

import java.util.Set;

/**
 * The part of a data file that a sample holds. The file is cut into slices of consecutive row
 * groups, which can be chosen before its footer says how many row groups there really are.
 *
 * @param count how many slices the file has; one for each row group, as far as that is known
 */
public record FileSlices(int count, Set<Integer> chosen) {
  public static final FileSlices WHOLE_FILE = new FileSlices(1, Set.of(0));

  public boolean includes(int rowGroup, int rowGroups) {
    return chosen.contains(sliceOf(rowGroup, rowGroups, count));
  }

  public static int sliceOf(int rowGroup, int rowGroups, int slices) {
    return (int) ((long) rowGroup * slices / rowGroups);
  }
}
