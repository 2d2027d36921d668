package io.icebergexplorer.query.fetch;

import static java.util.Objects.requireNonNull;

import com.google.common.io.ByteStreams;
import com.google.common.primitives.Bytes;
import io.icebergexplorer.cache.SlotLayout;
import io.icebergexplorer.cache.SlottedFile;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.parquet.PageChecksums;
import io.icebergexplorer.query.parquet.RowRun;
import io.icebergexplorer.query.parquet.RowRunWriter;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.GroupNeed;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.price.Segments;
import io.icebergexplorer.storage.Slice;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** The row groups that a run reads of one Parquet file, each pinned as a sparse local file. */
final class ChunkFiles {
  private record Group(GroupNeed need, SlottedFile file, SlotLayout layout) {
    Segments segments() {
      return need.segments();
    }

    long localOffset(Footer.Chunk chunk) {
      return layout.offset(segments().first(chunk));
    }
  }

  private final FileRead.Chunks read;
  private final FileEnds ends;
  private final Workspace workspace;
  private final Map<Integer, Group> groups = new HashMap<>();
  private final Map<RowRun, Optional<LocalPart>> runs = new ConcurrentHashMap<>();
  private Optional<Slice> tail = Optional.empty();
  private boolean sound = true;

  ChunkFiles(FileRead.Chunks read, Workspace workspace, FileEnds ends) {
    this.read = read;
    this.ends = ends;
    this.workspace = workspace;
    boolean needsTail = false;
    for (GroupNeed need : read.groups()) {
      Segments segments = need.segments();
      SlotLayout layout = segments.layout();
      BitSet expected = (BitSet) need.wanted().clone();
      expected.and(need.cached());
      byte[] footer =
          read.footer()
              .localCopy(
                  need.rowGroup(),
                  column -> layout.offset(segments.first(segments.chunks().get(column))));
      SlottedFile file =
          workspace.pin(read.file().rowGroupKey(need.rowGroup()), layout, footer, expected);
      groups.put(need.rowGroup(), new Group(need, file, layout));
      sound &= expected.isEmpty() || file.verify(expected).equals(expected);
      BitSet inTail = need.missing();
      inTail.andNot(segments.within(0, read.tailOffset()));
      needsTail |= !inTail.isEmpty();
    }
    if (needsTail) {
      tail = ends.tail(read.file()).filter(known -> known.offset() == read.tailOffset());
      tail.ifPresentOrElse(this::write, () -> sound = false);
    }
  }

  RemoteFile file() {
    return read.file();
  }

  Footer footer() {
    return read.footer();
  }

  /** Whether the cache still holds all that the price counted on. */
  boolean isSound() {
    return sound;
  }

  /** The whole row group. */
  LocalPart part(int rowGroup) {
    return new LocalPart(group(rowGroup).file().path(), footer(), footer().firstRow(rowGroup));
  }

  /** Empty if the run's pages were a guess that brought no whole row. */
  Optional<LocalPart> part(RowRun run) {
    return runs.computeIfAbsent(run, this::copy);
  }

  /** Takes bytes of the remote file, from any thread. */
  void write(Slice slice) {
    // A segment can start in a request and end in the tail.
    byte[] bytes =
        tail.filter(after -> after.offset() == slice.offset() + slice.bytes().length)
            .map(after -> Bytes.concat(slice.bytes(), after.bytes()))
            .orElse(slice.bytes());
    for (Group group : groups.values()) {
      Segments segments = group.segments();
      BitSet arrived = segments.within(slice.offset(), slice.offset() + bytes.length);
      arrived.andNot(group.need().cached());
      segments.forEachRun(
          arrived,
          (chunk, first, end) -> {
            long start = segments.offset(chunk, first);
            group
                .file()
                .fill(
                    first,
                    end,
                    ByteBuffer.wrap(
                        bytes,
                        (int) (start - slice.offset()),
                        (int) (segments.offset(chunk, end) - start)));
          });
    }
  }

  /** Once all has been written, checks the pages of whole chunks, unless an earlier run has. */
  void checkPages() {
    for (Group group : groups.values()) {
      Segments segments = group.segments();
      BitSet fetched = group.need().missing();
      for (int column : group.need().wholeColumns().stream().toArray()) {
        Footer.Chunk chunk = segments.chunks().get(column);
        int checked = segments.checkedSlot(chunk);
        if (!group.need().cached().get(checked)
            || !fetched.get(segments.first(chunk), segments.end(chunk)).isEmpty()) {
          Optional<String> fault =
              PageChecksums.fault(group.file().path(), group.localOffset(chunk), chunk.length());
          if (fault.isPresent()) {
            throw damaged(List.of(chunk), fault.get());
          }
          group.file().fill(checked, checked + 1, ByteBuffer.allocate(0));
        }
      }
    }
  }

  private Optional<LocalPart> copy(RowRun run) {
    Group group = group(run.rowGroup());
    Path target = workspace.newFile();
    try {
      long rows =
          RowRunWriter.write(
              footer(),
              run,
              (chunk, range) -> {
                InputStream content = Files.newInputStream(group.file().path());
                content.skipNBytes(
                    group.localOffset(chunk) + range.lowerEndpoint() - chunk.offset());
                return ByteStreams.limit(content, range.upperEndpoint() - range.lowerEndpoint());
              },
              target);
      return Optional.of(
              new LocalPart(target, footer(), footer().firstRow(run.rowGroup()) + run.firstRow()))
          .filter(part -> rows > 0);
    } catch (IOException e) {
      throw LocalFiles.isDiskFull(e)
          ? workspace.failure(e)
          : damaged(
              run.columns().stream().map(RowRun.Pages::chunk).toList(),
              String.valueOf(e.getMessage()));
    }
  }

  /** Drops what was cached of the chunks, so that a repaired file is read afresh. */
  private ExplorerException damaged(List<Footer.Chunk> chunks, String fault) {
    for (Footer.Chunk chunk : chunks) {
      Group group = group(chunk.rowGroup());
      group.file().unmark(group.segments().first(chunk), group.segments().end(chunk));
    }
    ends.forget(read.file());
    return read.file().corrupt(fault);
  }

  private Group group(int rowGroup) {
    return requireNonNull(groups.get(rowGroup));
  }
}
