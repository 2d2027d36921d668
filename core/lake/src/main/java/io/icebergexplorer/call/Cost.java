package io.icebergexplorer.call;

import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;

/** Bytes and requests: of a price, or of what was really read. */
public record Cost(long bytes, long requests) {
  public static final Cost ZERO = new Cost(0, 0);

  public Cost plus(Cost other) {
    return new Cost(bytes + other.bytes, requests + other.requests);
  }

  public Cost minus(Cost other) {
    return new Cost(bytes - other.bytes, requests - other.requests);
  }

  /** Rounded down. */
  public Cost times(double factor) {
    return new Cost((long) (bytes * factor), (long) (requests * factor));
  }

  public Cost max(Cost other) {
    return new Cost(Math.max(bytes, other.bytes), Math.max(requests, other.requests));
  }

  public Cost min(Cost other) {
    return new Cost(Math.min(bytes, other.bytes), Math.min(requests, other.requests));
  }

  public boolean within(Cost ceiling) {
    return bytes <= ceiling.bytes && requests <= ceiling.requests;
  }

  /** A remote engine tells its bytes, but not its requests. */
  public String inWords() {
    return ByteSizes.format(bytes)
        + (bytes > 0 && requests == 0 ? "" : " in " + Words.count(requests, "request"));
  }
}
