package io.icebergexplorer.cache;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.BitSet;
import java.util.zip.CRC32C;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A sparse file whose slots are filled one at a time. A slot counts only once its mark holds its
 * checksum, which is why nothing needs to be synced. Processes that fill one slot at the same time
 * write the same bytes.
 */
public final class SlottedFile {
  private static final byte[] MAGIC = "PAR1".getBytes(UTF_8);
  private static final Logger LOG = LoggerFactory.getLogger(SlottedFile.class);
  private static final int COPY_BYTES = 1 << 20;
  private static final ThreadLocal<ByteBuffer> BUFFER =
      ThreadLocal.withInitial(() -> ByteBuffer.allocateDirect(128 * 1024));

  private final DiskCache cache;
  private final Path file;
  private final SlotLayout layout;

  SlottedFile(DiskCache cache, Path file, SlotLayout layout) {
    this.cache = cache;
    this.file = file;
    this.layout = layout;
  }

  public Path path() {
    return file;
  }

  /** Writes the slots from {@code first} up to {@code end}, whose bytes follow one another. */
  public void fill(int first, int end, ByteBuffer bytes) {
    ByteBuffer marks = ByteBuffer.allocate((end - first) * SlotLayout.MARK);
    for (int slot = first; slot < end; slot++) {
      CRC32C checksum = new CRC32C();
      int start = (int) (layout.offset(slot) - layout.offset(first));
      checksum.update(bytes.slice(bytes.position() + start, (int) layout.length(slot)));
      marks.put(mark(slot, checksum));
    }
    try (FileChannel channel = open()) {
      writeFully(channel, bytes, layout.offset(first));
      writeFully(channel, marks.flip(), markOffset(first));
      cache.added(layout.offset(end) - layout.offset(first));
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  /** Has these slots count as empty again. */
  public void unmark(int first, int end) {
    try (FileChannel channel = open()) {
      writeFully(channel, ByteBuffer.allocate((end - first) * SlotLayout.MARK), markOffset(first));
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  /** Checks the wanted slots against their marks, unmarks the damaged, and gives the sound ones. */
  public BitSet verify(BitSet wanted) {
    BitSet sound = filledSlots(file);
    sound.and(wanted);
    try (FileChannel channel = open()) {
      ByteBuffer marks = read(channel, 0, markOffset(layout.slots()));
      for (int slot : sound.stream().toArray()) {
        if (!marks.slice(markOffset(slot), SlotLayout.MARK).equals(markOfContent(channel, slot))) {
          unmark(slot, slot + 1);
          sound.clear(slot);
        }
      }
      return sound;
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  void create(byte[] trailer) throws IOException {
    try (FileChannel channel =
        FileChannel.open(
            file,
            StandardOpenOption.CREATE_NEW,
            StandardOpenOption.WRITE,
            StandardOpenOption.SPARSE)) {
      writeFully(channel, preamble(trailer), 0);
      writeFully(channel, ByteBuffer.wrap(trailer), layout.trailerOffset());
    }
  }

  /**
   * Takes slots and their marks from a file of this layout. {@link #verify} shows any that failed.
   */
  void copySlots(Path source, BitSet slots) throws IOException {
    try (FileChannel from = FileChannel.open(source);
        FileChannel to = open()) {
      for (int slot : slots.stream().toArray()) {
        long end = layout.offset(slot) + layout.length(slot);
        for (long position = layout.offset(slot); position < end; position += COPY_BYTES) {
          writeFully(
              to, read(from, position, (int) Math.min(COPY_BYTES, end - position)), position);
        }
        writeFully(to, read(from, markOffset(slot), SlotLayout.MARK), markOffset(slot));
      }
    } catch (NoSuchFileException evicted) {
      LOG.debug("{} is not cached", source, evicted);
    }
  }

  boolean hasFrame(byte[] trailer) throws IOException {
    try (FileChannel channel = open()) {
      return channel.size() == layout.trailerOffset() + trailer.length
          && read(channel, 0, SlotLayout.PREAMBLE).equals(preamble(trailer))
          && read(channel, layout.trailerOffset(), trailer.length).equals(ByteBuffer.wrap(trailer));
    }
  }

  static BitSet filledSlots(Path file) {
    ByteBuffer header = header(file);
    BitSet filled = new BitSet();
    for (int slot = 0; markOffset(slot + 1) <= header.limit(); slot++) {
      filled.set(slot, header.getLong(markOffset(slot) + Long.BYTES) != 0);
    }
    return filled;
  }

  static long bytesOnDisk(Path file) {
    ByteBuffer header = header(file);
    long bytes =
        header.limit() < SlotLayout.PREAMBLE
            ? 0
            : header.limit() + (long) Math.max(0, header.getInt(2 * Integer.BYTES));
    for (int slot = 0; markOffset(slot + 1) <= header.limit(); slot++) {
      // Clamped, so that a damaged mark cannot make the total wrap around.
      bytes += Math.max(0, Math.min(header.getLong(markOffset(slot)), 1L << 40));
    }
    return bytes;
  }

  /** The preamble and the marks; empty if the file is missing or is not one of these. */
  private static ByteBuffer header(Path file) {
    try (FileChannel channel = FileChannel.open(file)) {
      ByteBuffer preamble = read(channel, 0, SlotLayout.PREAMBLE);
      int slots = preamble.limit() < SlotLayout.PREAMBLE ? -1 : preamble.getInt(Integer.BYTES);
      return slots < 0 || slots > 1 << 20
          ? ByteBuffer.allocate(0)
          : read(channel, 0, markOffset(slots));
    } catch (IOException e) {
      return ByteBuffer.allocate(0);
    }
  }

  private ByteBuffer preamble(byte[] trailer) {
    return ByteBuffer.allocate(SlotLayout.PREAMBLE)
        .put(MAGIC)
        .putInt(layout.slots())
        .putInt(trailer.length)
        .flip();
  }

  private ByteBuffer markOfContent(FileChannel channel, int slot) throws IOException {
    CRC32C checksum = new CRC32C();
    ByteBuffer buffer = BUFFER.get();
    long end = layout.offset(slot) + layout.length(slot);
    for (long position = layout.offset(slot); position < end; position += buffer.limit()) {
      buffer.clear().limit((int) Math.min(buffer.capacity(), end - position));
      if (channel.read(buffer, position) < 0) {
        throw new EOFException(file + " was cut short");
      }
      checksum.update(buffer.flip());
    }
    return mark(slot, checksum);
  }

  private ByteBuffer mark(int slot, CRC32C checksum) {
    // The extra bit tells a checksum of zero from an empty mark.
    return ByteBuffer.allocate(SlotLayout.MARK)
        .putLong(layout.length(slot))
        .putLong(checksum.getValue() | (1L << 32))
        .flip();
  }

  private FileChannel open() throws IOException {
    return FileChannel.open(file, StandardOpenOption.READ, StandardOpenOption.WRITE);
  }

  private static int markOffset(int slot) {
    return SlotLayout.PREAMBLE + slot * SlotLayout.MARK;
  }

  private static ByteBuffer read(FileChannel channel, long position, int length)
      throws IOException {
    ByteBuffer buffer = ByteBuffer.allocate(length);
    int count = 0;
    while (buffer.hasRemaining() && count >= 0) {
      count = channel.read(buffer, position + buffer.position());
    }
    return buffer.flip();
  }

  private static void writeFully(FileChannel channel, ByteBuffer bytes, long position)
      throws IOException {
    for (long next = position; bytes.hasRemaining(); ) {
      next += channel.write(bytes, next);
    }
  }
}
