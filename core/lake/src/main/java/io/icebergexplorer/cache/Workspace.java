package io.icebergexplorer.cache;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.error.ExplorerException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.Comparator;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The files of one run. Cached files appear here as hard links, so that no process's eviction can
 * take them from under the run.
 */
public final class Workspace implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Workspace.class);

  private final DiskCache cache;
  private final Path folder;
  private final Path content;
  private final OptionalInt number;
  private final AtomicInteger files = new AtomicInteger();

  Workspace(DiskCache cache) {
    this.cache = cache;
    int free = cache.runs().takeNumber();
    Optional<Path> inside = tryInside(cache, free);
    this.number = inside.isPresent() ? OptionalInt.of(free) : OptionalInt.empty();
    if (inside.isEmpty()) {
      cache.runs().releaseNumber(free);
    }
    try {
      this.content =
          inside.isPresent()
              ? inside.get()
              : Files.createDirectory(
                  Files.createTempDirectory("iceberg-explorer-run-").resolve("files"));
    } catch (IOException e) {
      throw cache.failure(e);
    }
    this.folder = requireNonNull(content.getParent());
  }

  /**
   * Makes the run's folder. Later runs reuse its name, and so a database that is locked to it, but
   * never the paths of its files. Empty if the cache cannot be written, which must not fail an
   * answer that fetches nothing.
   */
  private static Optional<Path> tryInside(DiskCache cache, int number) {
    try {
      return Optional.of(Files.createTempDirectory(cache.runs().create(number), ""));
    } catch (IOException e) {
      LOG.debug("Running in the temporary folder", e);
      return Optional.empty();
    }
  }

  public static void deleteFolder(Path folder) {
    try (Stream<Path> content = Files.walk(folder)) {
      content.sorted(Comparator.reverseOrder()).forEach(Evictor::delete);
    } catch (IOException | UncheckedIOException e) {
      LOG.debug("Cannot delete {}", folder, e);
    }
  }

  public Path folder() {
    return folder;
  }

  /** The error for a failure to write here. */
  public ExplorerException failure(IOException cause) {
    return cache.failure(cause);
  }

  /** A name for a scratch file. */
  public Path newFile() {
    return content.resolve(files.getAndIncrement() + ".parquet");
  }

  /**
   * Links the cached file of this key here, or a new empty one if it is missing or damaged.
   *
   * @param wanted the slots to copy where no link can be made
   */
  public SlottedFile pin(CacheKey key, SlotLayout layout, byte[] trailer, BitSet wanted) {
    Path shared = cache.slotted(key);
    SlottedFile pinned = new SlottedFile(cache, newFile(), layout);
    try {
      if (number.isEmpty()) {
        pinned.create(trailer);
        pinned.copySlots(shared, wanted);
        return pinned;
      }
      // The second round is for a run that another got ahead of, whose slots must be shared too.
      for (int round = 1; ; round++) {
        if (link(pinned.path(), shared)) {
          if (pinned.hasFrame(trailer)) {
            Evictor.touch(pinned.path());
            return pinned;
          }
          Files.delete(pinned.path());
          Files.deleteIfExists(shared);
        }
        pinned.create(trailer);
        Files.createDirectories(shared.getParent());
        if (link(shared, pinned.path())) {
          cache.added(layout.offset(0) + trailer.length);
          return pinned;
        } else if (round == 2) {
          return pinned;
        }
        Files.delete(pinned.path());
      }
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  @Override
  public void close() {
    deleteFolder(folder);
    number.ifPresent(cache.runs()::releaseNumber);
    cache.makeRoom(0);
  }

  private static boolean link(Path link, Path existing) throws IOException {
    try {
      Files.createLink(link, existing);
      return true;
    } catch (NoSuchFileException | FileAlreadyExistsException e) {
      return false;
    }
  }
}
