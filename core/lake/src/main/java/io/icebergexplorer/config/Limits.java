package io.icebergexplorer.config;

import com.google.common.math.LongMath;
import com.google.common.primitives.Longs;
import io.icebergexplorer.text.ByteSizes;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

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
    long exportBytes,
    LimitOverrides overrides) {
  /** The keys that size what all callers share. */
  private static final List<String> SHARED =
      List.of("memory", "workers", "spill_bytes", "cache_bytes");

  /**
   * The resident size at which a worker is killed. DuckDB keeps its large structures within {@code
   * memory}; the rest is for those that it does not count, and for the process itself.
   */
  public long workerMemory() {
    return LongMath.saturatedAdd(memory, memory / 4 + 256 * ByteSizes.MIB);
  }

  /** These limits with the overrides that name the caller. */
  public Limits forCaller(String caller, Set<String> groups) {
    LimitOverrides.OfCaller own = overrides.of(caller, groups);
    return new Limits(
        own.value("ask_above_bytes", askAboveBytes),
        own.value("ask_above_requests", askAboveRequests),
        own.value("unasked_bytes_per_day", unaskedBytesPerDay),
        own.value("refuse_above_bytes", refuseAboveBytes),
        own.value("refuse_above_requests", refuseAboveRequests),
        own.value("bytes_per_day", bytesPerDay),
        own.value("metadata_bytes", metadataBytes),
        (int) own.value("max_rows", maxRows),
        (int) own.value("max_rows", mostRows),
        Duration.ofSeconds(own.value("timeout_seconds", timeout.toSeconds())),
        memory,
        workers,
        spillBytes,
        cacheBytes,
        own.value("export_bytes", exportBytes),
        overrides);
  }

  /**
   * How many bytes are worth fetching to save one request: what the ask limits allow for each. At
   * the most it is what a connection to storage brings in a fraction of its round trip.
   */
  public long bytesPerRequest() {
    return Longs.constrainToRange(
        askAboveBytes / Math.max(1, askAboveRequests), 4 * ByteSizes.KIB, 64 * ByteSizes.KIB);
  }

  static Limits read(ConfigObject limits) {
    return read(limits, LimitOverrides.read(limits, Limits::readOverride));
  }

  private static Map<String, Long> readOverride(ConfigObject item) {
    SHARED.stream()
        .filter(item::has)
        .forEach(
            key -> item.problem(key, "is the same for all callers: set it directly in limits"));
    Limits own = read(item, LimitOverrides.NONE);
    return Map.of(
        "ask_above_bytes",
        own.askAboveBytes,
        "ask_above_requests",
        own.askAboveRequests,
        "unasked_bytes_per_day",
        own.unaskedBytesPerDay,
        "refuse_above_bytes",
        own.refuseAboveBytes,
        "refuse_above_requests",
        own.refuseAboveRequests,
        "bytes_per_day",
        own.bytesPerDay,
        "metadata_bytes",
        own.metadataBytes,
        "max_rows",
        (long) own.maxRows,
        "timeout_seconds",
        own.timeout.toSeconds(),
        "export_bytes",
        own.exportBytes);
  }

  private static Limits read(ConfigObject limits, LimitOverrides overrides) {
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
        limits.size("export_bytes", ByteSizes.GIB, 1),
        overrides);
  }
}
