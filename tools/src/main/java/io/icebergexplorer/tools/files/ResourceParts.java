package io.icebergexplorer.tools.files;

import com.google.common.math.LongMath;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.ByteSizes;
import java.io.IOException;
import java.io.InputStream;
import java.math.RoundingMode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;

/**
 * A resource travels in one message, which both sides hold in memory, so a large file is read in
 * parts.
 */
public final class ResourceParts {
  private static final int PART_BYTES = (int) (8 * ByteSizes.MIB);

  private ResourceParts() {}

  /** A sentence on how to read a file of this size, unless it comes in one piece. */
  public static Optional<String> howToRead(long bytes) {
    return bytes <= PART_BYTES
        ? Optional.empty()
        : Optional.of(
            "It is over %s, so read it in parts: add ?part=1 up to ?part=%s to the URI, and join their bytes."
                .formatted(ByteSizes.format(PART_BYTES), count(bytes)));
  }

  public static byte[] readWhole(Path file) throws IOException {
    Optional<String> inParts = howToRead(Files.size(file));
    if (inParts.isPresent()) {
      throw ErrorCode.LIMIT_EXCEEDED.error(inParts.get());
    }
    return Files.readAllBytes(file);
  }

  /** Parts count from 1. */
  public static byte[] read(Path file, int part) throws IOException {
    long parts = count(Files.size(file));
    if (part < 1 || part > parts) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "There is no part %s. This file's go from 1 to %s.".formatted(part, parts));
    }
    try (InputStream content = Files.newInputStream(file)) {
      content.skipNBytes((part - 1L) * PART_BYTES);
      return content.readNBytes(PART_BYTES);
    }
  }

  private static long count(long bytes) {
    return Math.max(1, LongMath.divide(bytes, PART_BYTES, RoundingMode.CEILING));
  }
}
