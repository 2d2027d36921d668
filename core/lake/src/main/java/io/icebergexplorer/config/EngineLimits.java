package io.icebergexplorer.config;

import io.icebergexplorer.text.ByteSizes;
import java.time.Duration;
import java.util.Map;
import java.util.Set;

/** What a remote engine may read without asking and at all, and how long a query may take. */
public record EngineLimits(
    long askAboveBytes,
    long unaskedBytesPerDay,
    long refuseAboveBytes,
    long bytesPerDay,
    Duration timeout,
    LimitOverrides overrides) {

  /** These limits with the overrides that name the caller. */
  public EngineLimits forCaller(String caller, Set<String> groups) {
    LimitOverrides.OfCaller own = overrides.of(caller, groups);
    return new EngineLimits(
        own.value("ask_above_bytes", askAboveBytes),
        own.value("unasked_bytes_per_day", unaskedBytesPerDay),
        own.value("refuse_above_bytes", refuseAboveBytes),
        own.value("bytes_per_day", bytesPerDay),
        Duration.ofSeconds(own.value("timeout_seconds", timeout.toSeconds())),
        overrides);
  }

  static EngineLimits read(ConfigObject limits) {
    return read(limits, LimitOverrides.read(limits, EngineLimits::readOverride));
  }

  private static Map<String, Long> readOverride(ConfigObject item) {
    EngineLimits own = read(item, LimitOverrides.NONE);
    return Map.of(
        "ask_above_bytes", own.askAboveBytes,
        "unasked_bytes_per_day", own.unaskedBytesPerDay,
        "refuse_above_bytes", own.refuseAboveBytes,
        "bytes_per_day", own.bytesPerDay,
        "timeout_seconds", own.timeout.toSeconds());
  }

  private static EngineLimits read(ConfigObject limits, LimitOverrides overrides) {
    return new EngineLimits(
        limits.size("ask_above_bytes", ByteSizes.GIB, 0),
        limits.size("unasked_bytes_per_day", 10 * ByteSizes.GIB, 0),
        limits.size("refuse_above_bytes", 200 * ByteSizes.GIB, 0),
        limits.size("bytes_per_day", 1024 * ByteSizes.GIB, 0),
        Duration.ofSeconds(limits.count("timeout_seconds", 600, 1)),
        overrides);
  }
}
