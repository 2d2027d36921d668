package io.icebergexplorer.query.draw;

import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.ListMultimap;
import io.icebergexplorer.scan.PlannedFile;
import java.util.List;
import java.util.Optional;

/**
 * The strips of a sample, by the location of their file. Of a row group that has some, no more is
 * needed.
 */
public record DrawnStrips(ListMultimap<String, Strip> byLocation) {
  public static final DrawnStrips NONE = new DrawnStrips(ImmutableListMultimap.of());

  public boolean isEmpty() {
    return byLocation.isEmpty();
  }

  /** The length that they were cut to, which is the same for all. */
  public Optional<Long> stripRows() {
    return byLocation.values().stream().findFirst().map(strip -> strip.zone().stripRows());
  }

  public List<Strip> of(PlannedFile file, int rowGroup) {
    return byLocation.get(file.file().location()).stream()
        .filter(strip -> strip.rowGroup() == rowGroup)
        .toList();
  }
}
