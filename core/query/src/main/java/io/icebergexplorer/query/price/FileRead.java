package io.icebergexplorer.query.price;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.storage.Span;
import java.util.List;
import java.util.Optional;
import org.apache.iceberg.DeleteFile;

/** What is still to be fetched of one file. */
public sealed interface FileRead {
  RemoteFile file();

  /** The requests that can be made now. */
  List<? extends Span> requests();

  /** How much of the file the cache holds while the query runs. */
  long localBytes();

  /** The most that the file will cost. */
  default Cost ceiling() {
    return new Cost(requests().stream().mapToLong(Span::length).sum(), requests().size());
  }

  static Cost ceiling(List<FileRead> reads) {
    return reads.stream().map(FileRead::ceiling).reduce(Cost.ZERO, Cost::plus);
  }

  /** The stretches that could be fetched too, each to save one request. */
  default List<RequestLayout.Gap> gaps() {
    return List.of();
  }

  /** The read with these of its {@link #gaps} fetched, and no others. */
  default FileRead closing(List<RequestLayout.Gap> gaps) {
    return this;
  }

  /** The read at the most that it can cost, whichever stages come to fetch its parts. */
  default FileRead inAnyStages() {
    return this;
  }

  /** What is left once a stage has made its own read of the file. Empty if that is nothing. */
  default Optional<FileRead> after(FileRead stage) {
    return Optional.<FileRead>of(this).filter(whole -> !whole.equals(stage));
  }

  /** A read of known ranges, which can be joined into requests in more than one way. */
  sealed interface Ranged extends FileRead {
    RequestLayout layout();

    FileRead with(RequestLayout layout);

    @Override
    default List<RequestLayout.Gap> gaps() {
      return layout().gaps();
    }

    @Override
    default FileRead closing(List<RequestLayout.Gap> gaps) {
      return with(layout().closingOnly(gaps));
    }

    @Override
    default List<Span.Range> requests() {
      return layout().requests();
    }

    @Override
    default FileRead inAnyStages() {
      return with(layout().partByPart());
    }

    @Override
    default Optional<FileRead> after(FileRead stage) {
      return Optional.of(
          stage instanceof Ranged first ? with(layout().after(first.layout())) : this);
    }
  }

  /**
   * A file whose end must be read before its other requests are known.
   *
   * @param estimate what the whole read will cost; present unless {@code ceiling} is exact
   * @param longerFooter what it costs on top if the footer is as long as the manifest leaves room
   *     for
   * @param foreseen the requests for its chunks, if they are likely known already
   */
  record Unopened(
      RemoteFile file,
      Span end,
      Cost ceiling,
      Optional<Cost> estimate,
      Cost longerFooter,
      List<RequestLayout.Gap> gaps,
      List<Span.Range> foreseen)
      implements FileRead {
    /** Whether its one request brings all of the file, unless the recorded length is wrong. */
    public boolean isWhole() {
      return estimate.isEmpty() && ceiling.requests() == 1;
    }

    @Override
    public FileRead closing(List<RequestLayout.Gap> closed) {
      if (closed.isEmpty()) {
        return this;
      }
      long bytes = closed.stream().mapToLong(RequestLayout.Gap::length).sum();
      Cost likely = estimate.orElseThrow().plus(new Cost(bytes, -closed.size()));
      Cost most =
          new Cost(
              Math.min(file.recordedLength(), ceiling.bytes() + bytes),
              Estimates.withMargin(likely.requests()));
      return new Unopened(
          file, end, most, Optional.of(likely.min(most)), longerFooter, List.of(), List.of());
    }

    @Override
    public FileRead inAnyStages() {
      return new Unopened(
          file, end, ceiling.plus(longerFooter), estimate, Cost.ZERO, gaps, foreseen);
    }

    @Override
    public List<Span> requests() {
      return List.of(end);
    }

    @Override
    public long localBytes() {
      return estimate.orElse(ceiling).bytes();
    }
  }

  /**
   * A small Parquet file, or any ORC or Avro file: {@code parts} and the cached tail make all of
   * it.
   */
  record Whole(RemoteFile file, long localBytes, List<Span.Range> parts, List<Span.Range> requests)
      implements FileRead {}

  /** Some column chunks of a Parquet file, or some of their pages. */
  record Chunks(
      RemoteFile file, Footer footer, long tailOffset, List<GroupNeed> groups, RequestLayout layout)
      implements Ranged {
    @Override
    public FileRead with(RequestLayout other) {
      return new Chunks(file, footer, tailOffset, groups, other);
    }

    @Override
    public long localBytes() {
      return groups.stream().mapToLong(group -> group.segments().bytes(group.wanted())).sum();
    }
  }

  /** Ranges that are cached each by itself: deletion vectors, bloom filters or page indexes. */
  record Pieces(RemoteFile file, long localBytes, List<Span.Range> missing, RequestLayout layout)
      implements Ranged {
    @Override
    public FileRead with(RequestLayout other) {
      return new Pieces(file, localBytes, missing, other);
    }

    public static Span.Range rangeOf(DeleteFile vector) {
      return new Span.Range(
          requireNonNull(vector.contentOffset()),
          Math.toIntExact(requireNonNull(vector.contentSizeInBytes())));
    }
  }
}
