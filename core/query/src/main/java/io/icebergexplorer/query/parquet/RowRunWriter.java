package io.icebergexplorer.query.parquet;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Range;
import com.google.common.io.CountingOutputStream;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.OptionalLong;
import org.apache.parquet.format.PageHeader;
import org.apache.parquet.format.Util;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes a local Parquet file that holds just the rows of a {@link RowRun}. */
public final class RowRunWriter {
  /** Gives bytes of a chunk, by their offsets in the remote file. */
  public interface Source {
    InputStream open(Footer.Chunk chunk, Range<Long> range) throws IOException;
  }

  private static final Logger LOG = LoggerFactory.getLogger(RowRunWriter.class);

  private final PageCutter cutter;
  private final RowRun.Pages pages;
  private final CountingOutputStream out;
  private final long offset;
  private long rowsLeft;
  private long values;
  private long dictionaryBytes;
  private int page;
  private boolean lastRowIsWhole = true;

  /** The writer of one column. */
  private RowRunWriter(PageCutter cutter, RowRun.Pages pages, long rows, CountingOutputStream out) {
    this.cutter = cutter;
    this.pages = pages;
    this.rowsLeft = rows;
    this.out = out;
    this.offset = out.getCount();
  }

  /**
   * Gives the number of rows in the file. That is fewer than the run has, perhaps none, only if its
   * pages were a guess.
   *
   * @throws IOException if the pages are not what the index says
   */
  public static long write(Footer footer, RowRun run, Source source, Path target)
      throws IOException {
    long rows = run.rows();
    Map<Integer, Footer.Copied> copies = new HashMap<>();
    try (CountingOutputStream out =
        new CountingOutputStream(new BufferedOutputStream(Files.newOutputStream(target)))) {
      out.write("PAR1".getBytes(UTF_8));
      for (RowRun.Pages pages : run.columns()) {
        RowRunWriter column =
            new RowRunWriter(footer.cutter(pages.chunk()), pages, run.rows(), out);
        column.copy(source);
        rows = Math.min(rows, run.rows() - column.rowsLeft - (column.lastRowIsWhole ? 0 : 1));
        copies.put(
            pages.chunk().column(),
            new Footer.Copied(
                column.offset,
                OptionalLong.of(column.dictionaryBytes),
                out.getCount() - column.offset,
                column.values));
      }
      out.write(footer.localCopy(run.rowGroup(), run.rows(), copies, out.getCount()));
    }
    // No column may keep rows that another lacks.
    return rows == run.rows() || rows <= 0
        ? Math.max(0, rows)
        : write(
            footer,
            new RowRun(run.rowGroup(), run.firstRow(), rows, run.columns()),
            source,
            target);
  }

  private void copy(Source source) throws IOException {
    try {
      for (Range<Long> range : pages.ranges()) {
        try (InputStream in = new BufferedInputStream(source.open(pages.chunk(), range))) {
          for (in.mark(1); (rowsLeft > 0 || !lastRowIsWhole) && in.read() >= 0; in.mark(1)) {
            in.reset();
            PageHeader header = Util.readPageHeader(in);
            byte[] body = in.readNBytes(header.getCompressed_page_size());
            copy(header, body);
            if (body.length < header.getCompressed_page_size()) {
              throw new EOFException("a page runs past the place that its index gives");
            }
          }
        }
      }
      lastRowIsWhole |= pages.end() == pages.chunk().end();
      if (rowsLeft > 0) {
        throw new EOFException("its pages hold fewer rows than its index says");
      }
    } catch (IOException | RuntimeException e) {
      if (!pages.isGuess()) {
        throw e instanceof IOException known
            ? known
            : new IOException("a page cannot be decoded", e);
      }
      // The rows so far are sound. If they are too few, a longer read follows and meets any damage.
      LOG.trace("The start of a chunk ends here", e);
    }
  }

  private void copy(PageHeader header, byte[] body) throws IOException {
    boolean whole = body.length == header.getCompressed_page_size();
    if (whole && !PageChecksums.matches(header, body)) {
      throw new IOException(PageChecksums.MISMATCH);
    }
    if (header.isSetDictionary_page_header() && whole) {
      keep(header, body);
      dictionaryBytes = out.getCount() - offset;
    } else if (header.isSetData_page_header() || header.isSetData_page_header_v2()) {
      copyData(header, body, whole);
      page++;
    }
  }

  private void copyData(PageHeader header, byte[] body, boolean whole) throws IOException {
    int count =
        header.isSetData_page_header()
            ? header.getData_page_header().getNum_values()
            : header.getData_page_header_v2().getNum_values();
    long rows = pages.isGuess() ? count : pages.rowsOfPages().get(page);
    if (cutter.isFlat() && rows != count) {
      throw new IOException("a page holds other rows than its index says");
    }
    long skip = page == 0 ? pages.rowsBefore() : 0;
    if (whole && skip == 0 && rows <= rowsLeft && (cutter.isFlat() || !pages.isGuess())) {
      keep(header, body);
      values += count;
      rowsLeft -= rows;
      return;
    }
    PageCutter.Cut cut = cutter.cut(header, body, skip, rowsLeft, out);
    values += cut.values();
    rowsLeft -= cut.rows();
    lastRowIsWhole = cutter.isFlat() || !pages.isGuess() || cut.sawNextRow();
  }

  private void keep(PageHeader header, byte[] body) throws IOException {
    Util.writePageHeader(header, out);
    out.write(body);
  }
}
