package io.icebergexplorer.query.price;

import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.primitives.Bytes;
import com.google.common.primitives.Ints;
import com.google.common.primitives.Longs;
import io.icebergexplorer.cache.CacheKey;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.storage.Slice;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.iceberg.FileFormat;

/** The cached last bytes of files, which tell their real lengths and hold their footers. */
public final class FileEnds {
  // A parsed footer takes about this many times its bytes.
  private static final int PARSED_SIZE = 10;

  /**
   * What a file's cached tail says.
   *
   * @param footerOffset below {@code tailOffset} if the footer is longer than the tail
   * @param footer absent for a file that is read whole, or whose footer is not all there
   */
  public record End(long fileLength, long tailOffset, long footerOffset, Optional<Footer> footer) {}

  private final DiskCache cache;
  private final ChunkForecast forecast = new ChunkForecast();
  private final Cache<CacheKey, End> parsed =
      HeapBudget.PROCESS.newCache(
          HeapBudget.CacheShare.FOOTERS,
          (key, end) ->
              Ints.saturatedCast(
                  200L + (long) PARSED_SIZE * end.footer().map(Footer::length).orElse(0)));

  public FileEnds(DiskCache cache) {
    this.cache = cache;
  }

  /** What the footers seen so far say of those that have not been read. */
  public ChunkForecast forecast() {
    return forecast;
  }

  /** Finds the ends of about so many files. */
  Function<RemoteFile, Optional<End>> finder(int files) {
    Predicate<CacheKey> cached = cache.blobsAmong(files);
    return file -> {
      CacheKey key = file.tailKey();
      return !cached.test(key)
          ? Optional.empty()
          : Optional.ofNullable(parsed.getIfPresent(key))
              .or(() -> tail(file).map(tail -> remember(file, tail)));
    };
  }

  /** Empty if the cache has lost it. */
  public Optional<Slice> tail(RemoteFile file) {
    return cache
        .getBlob(file.tailKey())
        .map(
            blob -> {
              long fileLength = ByteBuffer.wrap(blob).getLong();
              byte[] bytes = Arrays.copyOfRange(blob, Long.BYTES, blob.length);
              return new Slice(bytes, fileLength - bytes.length, fileLength);
            });
  }

  /** Keeps a tail, or the bytes just before the one that is kept. */
  public void store(RemoteFile file, Slice slice) {
    long end = slice.offset() + slice.bytes().length;
    Optional<byte[]> after =
        end == slice.fileLength()
            ? Optional.of(new byte[0])
            : tail(file).filter(known -> known.offset() == end).map(Slice::bytes);
    after.ifPresent(
        rest -> {
          byte[] bytes = Bytes.concat(slice.bytes(), rest);
          remember(file, new Slice(bytes, slice.offset(), slice.fileLength()));
          cache.putBlob(file.tailKey(), Bytes.concat(Longs.toByteArray(slice.fileLength()), bytes));
        });
  }

  /** Drops the tail of a file that proved damaged, so that a repaired one is read afresh. */
  public void forget(RemoteFile file) {
    cache.removeBlob(file.tailKey());
  }

  private End remember(RemoteFile file, Slice tail) {
    try {
      long footerOffset =
          file.format() == FileFormat.PARQUET
              ? tail.fileLength() - Footer.lengthIn(tail.bytes(), tail.fileLength())
              : tail.offset();
      boolean byChunks =
          file.format() == FileFormat.PARQUET && tail.offset() > 0 && footerOffset >= tail.offset();
      End end =
          new End(
              tail.fileLength(),
              tail.offset(),
              footerOffset,
              byChunks
                  ? Optional.of(Footer.parse(tail.bytes(), tail.fileLength()))
                  : Optional.empty());
      parsed.put(file.tailKey(), end);
      return end;
    } catch (IOException e) {
      forget(file);
      throw file.unreadable(e);
    }
  }

  /** Empty unless the cache holds the file's footer, and the file is read by its chunks. */
  public Optional<Footer> footer(RemoteFile file) {
    return finder(1).apply(file).flatMap(End::footer);
  }
}
