package io.icebergexplorer.query.fetch;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Preconditions;
import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.cache.DownloadClaims;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.gate.Permit;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.storage.Slice;
import io.icebergexplorer.storage.Span;
import io.icebergexplorer.storage.TableStorage;
import io.icebergexplorer.text.ByteSizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The only code that requests bytes of data and delete files, and only under a permit. */
public final class Fetcher {
  /** One request, and where its bytes go. */
  private record Download(RemoteFile file, Span span, Consumer<Slice> sink) {}

  private static final long SMALL_READ = ByteSizes.MIB;

  private final DiskCache cache;
  private final FileEnds ends;
  private final Call call;

  public Fetcher(DiskCache cache, FileEnds ends, Call call) {
    this.cache = cache;
    this.ends = ends;
    this.call = call;
  }

  /** Reads the ends of files, after which a new quote knows the rest. */
  public void open(List<FileRead.Unopened> reads, Permit permit, LongConsumer progress) {
    download(
        reads.stream()
            .map(
                read ->
                    new Download(read.file(), read.end(), slice -> ends.store(read.file(), slice)))
            .toList(),
        permit,
        progress);
  }

  /** Like {@link #open}, and gives what the foreseen requests have brought beside. */
  public ListMultimap<RemoteFile, Slice> openWithChunks(
      List<FileRead.Unopened> reads, Permit permit, LongConsumer progress) {
    ListMultimap<RemoteFile, Slice> slices =
        Multimaps.synchronizedListMultimap(ArrayListMultimap.create());
    List<Download> downloads = new ArrayList<>();
    for (FileRead.Unopened read : reads) {
      downloads.add(new Download(read.file(), read.end(), slice -> ends.store(read.file(), slice)));
      read.foreseen()
          .forEach(
              range ->
                  downloads.add(
                      new Download(read.file(), range, slice -> slices.put(read.file(), slice))));
    }
    download(downloads, permit, progress);
    return slices;
  }

  /** Caches such slices, now that the quote knows which chunks they hold. */
  public void keep(ListMultimap<RemoteFile, Slice> slices, Quote quote, Workspace workspace) {
    cache.makeRoom(quote.ceiling().bytes());
    for (FileRead read : quote.reads()) {
      if (read instanceof FileRead.Chunks chunks && slices.containsKey(read.file())) {
        slices.get(read.file()).forEach(new ChunkFiles(chunks, workspace, ends)::write);
      }
    }
  }

  /** The files of a quote that reads none. */
  public LocalFiles nothing(Quote quote, Workspace workspace) {
    Preconditions.checkArgument(quote.reads().isEmpty(), "The quote reads files");
    return new LocalFiles(quote, Map.of(), cache, ends, workspace, call.cancellation());
  }

  /** Reads page indexes into the cache, where a new quote finds them. */
  public void fetchIndexes(Quote.Indexes indexes, Permit permit) {
    download(
        indexes.reads().stream()
            .flatMap(
                read ->
                    read.requests().stream()
                        .map(span -> new Download(read.file(), span, slice -> keep(read, slice))))
            .toList(),
        permit,
        bytes -> {});
  }

  /**
   * Fetches all that a quote lacks. Its unopened files must be ones that are read whole.
   *
   * @return empty if one of those proved longer than recorded, so that more is needed
   * @throws CacheLoss if the cache no longer holds what the quote counted on
   */
  public Optional<LocalFiles> fetch(
      Quote quote,
      Permit permit,
      Workspace workspace,
      DownloadClaims.Claim claim,
      LongConsumer progress) {
    List<FileRead.Chunks> chunked =
        quote.reads().stream()
            .filter(FileRead.Chunks.class::isInstance)
            .map(FileRead.Chunks.class::cast)
            .toList();
    Map<RemoteFile, ChunkFiles> pinned = new HashMap<>();
    Parallel.compute(call.cancellation(), chunked, read -> new ChunkFiles(read, workspace, ends))
        .forEach(files -> pinned.put(files.file(), files));
    if (!pinned.values().stream().allMatch(ChunkFiles::isSound)) {
      throw new CacheLoss();
    }
    Parallel.compute(
        call.cancellation(),
        chunked.stream().filter(read -> read.requests().isEmpty()).toList(),
        read -> {
          requireNonNull(pinned.get(read.file())).checkPages();
          return true;
        });
    cache.makeRoom(quote.ceiling().bytes());
    AtomicBoolean whole = new AtomicBoolean(true);
    List<Download> downloads = new ArrayList<>();
    for (FileRead read : quote.reads()) {
      ChunkFiles chunks = pinned.get(read.file());
      Consumer<Slice> store =
          chunks != null
              ? chunks::write
              : !(read instanceof FileRead.Unopened)
                  ? slice -> keep(read, slice)
                  : slice -> {
                    ends.store(read.file(), slice);
                    whole.compareAndSet(true, slice.offset() == 0);
                  };
      AtomicInteger toCome = new AtomicInteger(read.requests().size());
      for (Span span : read.requests()) {
        downloads.add(
            new Download(
                read.file(),
                span,
                store.andThen(
                    slice -> {
                      if (toCome.decrementAndGet() == 0) {
                        if (chunks != null) {
                          chunks.checkPages();
                        }
                        claim.release(read.file().location());
                      }
                    })));
      }
    }
    // The longest go first, so that none is left to run alone at the end.
    downloads.sort(Comparator.comparingInt(download -> -download.span().length()));
    download(downloads, permit, progress);
    return whole.get()
        ? Optional.of(new LocalFiles(quote, pinned, cache, ends, workspace, call.cancellation()))
        : Optional.empty();
  }

  /**
   * Asks for the first byte of each file, whose answer tells its length. A missing file is left
   * out.
   */
  public Map<String, Long> lengths(TableStorage storage, List<String> locations, Permit permit) {
    Map<String, Long> lengths = new ConcurrentHashMap<>();
    AtomicInteger done = new AtomicInteger();
    Parallel.forEach(
        call.cancellation(),
        locations,
        Parallel.SMALL_REQUESTS,
        location -> {
          try {
            lengths.put(
                location,
                permit
                    .read(storage, location, new Span.Range(0, 1), call.cancellation())
                    .fileLength());
          } catch (ExplorerException e) {
            if (e.code() != ErrorCode.NOT_FOUND) {
              throw e;
            }
          }
          call.caller().progress(done.incrementAndGet(), locations.size());
        });
    return lengths;
  }

  /** Makes one request, past the cache. */
  public Slice read(RemoteFile file, Span span, Permit permit) {
    return permit.read(file.storage(), file.location(), span, call.cancellation());
  }

  private void keep(FileRead read, Slice slice) {
    List<Span.Range> parts =
        read instanceof FileRead.Pieces pieces
            ? pieces.missing()
            : List.of(new Span.Range(slice.offset(), slice.bytes().length));
    for (Span.Range part : parts) {
      long start = part.offset() - slice.offset();
      if (start >= 0 && start + part.length() <= slice.bytes().length) {
        cache.putBlob(
            read.file().rangeKey(part),
            Arrays.copyOfRange(slice.bytes(), (int) start, (int) start + part.length()));
      }
    }
  }

  private void download(List<Download> downloads, Permit permit, LongConsumer progress) {

    boolean small = downloads.stream().allMatch(download -> download.span().length() <= SMALL_READ);
    Parallel.forEach(
        call.cancellation(),
        downloads,
        small ? Parallel.SMALL_REQUESTS : Parallel.REQUESTS,
        download -> {
          Cancellation.Scope room =
              HeapBudget.PROCESS.download(download.span().length(), call.cancellation());
          try (room) {
            progress.accept(transfer(download, permit));
          }
        });
  }

  private int transfer(Download download, Permit permit) {
    RemoteFile file = download.file();
    Slice slice = read(file, download.span(), permit);
    if (download.span() instanceof Span.Range && slice.bytes().length < download.span().length()) {
      ends.forget(file);
      throw file.corrupt("it has been cut short");
    }
    download.sink().accept(slice);
    return slice.bytes().length;
  }
}
