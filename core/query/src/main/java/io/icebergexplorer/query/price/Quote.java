package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.toMap;
import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.plan.QueryPlan;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * What a plan would fetch if it ran now.
 *
 * @param ceiling the most that all its reads will cost
 * @param estimate the likely cost, if footers that have not been read leave it open
 */
public record Quote(
    QueryPlan plan,
    List<ScanRead> scans,
    List<FileRead> reads,
    Cost ceiling,
    Optional<Cost> estimate,
    Indexes indexes) {
  /**
   * Page indexes that are not cached. The ceiling leaves them out, and holds without them.
   *
   * @param reads of those that may make the quote cheaper
   * @param most what all those cost that any stage of the plan may come to want
   */
  public record Indexes(List<FileRead> reads, Cost most) {
    public Cost cost() {
      return FileRead.ceiling(reads);
    }
  }

  static Quote of(QueryPlan plan, List<ScanRead> scans, List<FileRead> reads, Indexes indexes) {
    Cost ceiling = Cost.ZERO;
    Cost likely = Cost.ZERO;
    boolean open = false;
    for (FileRead read : reads) {
      Cost most = read.ceiling();
      Optional<Cost> estimate =
          read instanceof FileRead.Unopened unopened ? unopened.estimate() : Optional.empty();
      ceiling = ceiling.plus(most);
      likely = likely.plus(estimate.orElse(most));
      open |= estimate.isPresent();
    }
    return new Quote(
        plan, scans, reads, ceiling, open ? Optional.of(likely) : Optional.empty(), indexes);
  }

  public Quote withReads(List<FileRead> others) {
    return of(plan, scans, others, indexes);
  }

  /** The reads that are left after a stage, each at the most that later stages can make it cost. */
  public List<FileRead> readsAfter(Quote stage) {
    Map<RemoteFile, FileRead> first =
        stage.reads.stream().collect(toMap(FileRead::file, read -> read));
    return reads.stream()
        .flatMap(
            read -> {
              FileRead done = first.get(read.file());
              return done == null ? Stream.of(read) : read.after(done).stream();
            })
        .map(FileRead::inAnyStages)
        .toList();
  }

  /** The locations of the files of which something is still to be fetched. */
  public Set<String> locationsToFetch() {
    return reads.stream()
        .filter(read -> !read.requests().isEmpty())
        .map(read -> read.file().location())
        .collect(toSet());
  }

  public List<FileRead.Unopened> unopened() {
    return reads.stream()
        .filter(FileRead.Unopened.class::isInstance)
        .map(FileRead.Unopened.class::cast)
        .toList();
  }

  /** The reads that would make the price exact. They bring footers, not whole files. */
  public List<FileRead.Unopened> footers() {
    return unopened().stream().filter(read -> read.estimate().isPresent()).toList();
  }

  public long localBytes() {
    return reads.stream().mapToLong(FileRead::localBytes).sum();
  }
}
