package io.icebergexplorer.scan;

/** How many of a snapshot's data files a scan can leave unread, and why. */
public record Pruning(
    long total, long byPartition, long byBounds, long byLimit, long fromMetadata, long bySample) {
  public static final Pruning NONE = new Pruning(0, 0, 0, 0, 0);

  /** Of a scan that is no sample. */
  public Pruning(long total, long byPartition, long byBounds, long byLimit, long fromMetadata) {
    this(total, byPartition, byBounds, byLimit, fromMetadata, 0);
  }

  public Pruning plus(Pruning other) {
    return new Pruning(
        total + other.total,
        byPartition + other.byPartition,
        byBounds + other.byBounds,
        byLimit + other.byLimit,
        fromMetadata + other.fromMetadata,
        bySample + other.bySample);
  }
}
