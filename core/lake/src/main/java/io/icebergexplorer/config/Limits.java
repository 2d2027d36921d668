package io.icebergexplorer.config;

import com.google.common.math.LongMath;
import io.icebergexplorer.text.ByteSizes;
import java.time.Duration;

/**
 * What may be read without asking, what may never be read, and what a query may use.
 *
 * @param maxRows the rows of a result whose caller names no number
 * @param mostRows the most that a caller may name; the same, if the config sets {@code max_rows}
 */
public record Limits(
    long askAboveBytes,
    long askAboveRequests,
    long unaskedBytesPerDay,
    long refuseAboveBytes,
    long refuseAboveRequests,
    long bytesPerDay,
    long metadataBytes,
    int maxRows,
    int mostRows,
    Duration timeout,
    long memory,
    int workers,
    long spillBytes,
    long cacheBytes,
    long exportBytes) {

  /**
   * The resident size at which a worker is killed. DuckDB keeps its large structures within {@code
   * memory}; the rest is for those that it does not count, and for the process itself.
   */
  public long workerMemory() {
    return LongMath.saturatedAdd(memory, memory / 4 + 256 * ByteSizes.MIB);
  }

  static Limits read(ConfigObject limits) {
    return new Limits(
        limits.size("ask_above_bytes", 32 * ByteSizes.MIB, 0),
        limits.count("ask_above_requests", 500, 0),
        limits.size("unasked_bytes_per_day", ByteSizes.GIB, 0),
        limits.size("refuse_above_bytes", 2 * ByteSizes.GIB, 0),
        limits.count("refuse_above_requests", 10_000, 0),
        limits.size("bytes_per_day", 50 * ByteSizes.GIB, 0),
        limits.size("metadata_bytes", 512 * ByteSizes.MIB, 0),
        limits.count("max_rows", 100, 1),
        limits.count("max_rows", 10_000, 1),
        Duration.ofSeconds(limits.count("timeout_seconds", 120, 1)),
        limits.size("memory", 2 * ByteSizes.GIB, 16 * ByteSizes.MIB),
        limits.count("workers", 4, 1),
        limits.size("spill_bytes", 10 * ByteSizes.GIB, 0),
        limits.size("cache_bytes", 10 * ByteSizes.GIB, 0),
        limits.size("export_bytes", ByteSizes.GIB, 1));
  }
}
