package io.icebergexplorer.query.parquet;

import com.google.common.io.ByteStreams;
import io.icebergexplorer.text.ByteSizes;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.Optional;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;

/** Checks a column chunk's pages against the checksums that their writer left. DuckDB does not. */
public final class PageChecksums {
  static final String MISMATCH = "a page does not match its checksum";

  private PageChecksums() {}

  /** True also of a page that has no checksum. */
  static boolean matches(PageHeader header, byte[] body) {
    CRC32 checksum = new CRC32();
    checksum.update(body);
    return !header.isSetCrc() || header.getCrc() == (int) checksum.getValue();
  }

  /** Says what is wrong with the chunk at this place in a local file, if anything is. */
  public static Optional<String> fault(Path file, long offset, long length) {
    try (FileChannel channel = FileChannel.open(file)) {
      InputStream pages =
          new BufferedInputStream(
              ByteStreams.limit(Channels.newInputStream(channel.position(offset)), length),
              (int) Math.min(length + 1, 64 * ByteSizes.KIB));
      return fault(pages);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** The same for a stream of just the chunk, which must support marks. */
  public static Optional<String> fault(InputStream pages) throws IOException {
    for (pages.mark(1); pages.read() >= 0; pages.mark(1)) {
      pages.reset();
      PageHeader header;
      try {
        header = Util.readPageHeader(pages);
      } catch (IOException | RuntimeException e) {
        return Optional.of("a page header cannot be parsed");
      }
      try {
        if (!header.isSetCrc()) {
          pages.skipNBytes(Math.max(0, header.getCompressed_page_size()));
          continue;
        }
        CheckedInputStream page = new CheckedInputStream(pages, new CRC32());
        page.skipNBytes(Math.max(0, header.getCompressed_page_size()));
        if (header.getCrc() != (int) page.getChecksum().getValue()) {
          return Optional.of(MISMATCH);
        }
      } catch (EOFException e) {
        return Optional.of("a page runs past the end of its column");
      }
    }
    return Optional.empty();
  }
}
