package io.icebergexplorer.query.fetch;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.cache.CacheKey;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.parquet.EncryptedFileException;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.parquet.PageChecksums;
import io.icebergexplorer.query.price.FileColumns;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.storage.Span;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.data.parquet.InternalWriter;
import org.apache.iceberg.deletes.PositionDeleteIndex;

/** The fetched files of one run, as Parquet that DuckDB can read. Safe on several threads. */
public final class LocalFiles {
  private final Map<RemoteFile, List<Span.Range>> partsBeforeTail = new HashMap<>();
  private final Map<Path, RemoteFile> origins = new ConcurrentHashMap<>();
  private final Map<RemoteFile, String> undecodable = new ConcurrentHashMap<>();
  private final Set<Path> decoded = ConcurrentHashMap.newKeySet();
  private final Map<RemoteFile, ChunkFiles> chunked;
  private final DiskCache cache;
  private final FileEnds ends;
  private final Workspace workspace;
  private final Cancellation cancellation;

  LocalFiles(
      Quote quote,
      Map<RemoteFile, ChunkFiles> chunked,
      DiskCache cache,
      FileEnds ends,
      Workspace workspace,
      Cancellation cancellation) {
    quote.reads().stream()
        .filter(FileRead.Whole.class::isInstance)
        .forEach(read -> partsBeforeTail.put(read.file(), ((FileRead.Whole) read).parts()));
    this.chunked = chunked;
    this.cache = cache;
    this.ends = ends;
    this.workspace = workspace;
    this.cancellation = cancellation;
  }

  /**
   * All of a delete file.
   *
   * @param schema what to take from a file that must be rewritten
   * @throws CacheLoss if the cache no longer holds the file
   */
  public List<LocalPart> parts(
      LoadedTable table, DeleteFile deletes, FileColumns columns, Supplier<Schema> schema) {
    return parts(
        table,
        deletes,
        columns,
        schema,
        chunks ->
            IntStream.range(0, chunks.footer().rowGroups())
                .filter(group -> chunks.footer().rows(group) > 0)
                .mapToObj(chunks::part));
  }

  /** The same for a part of a data file. */
  public List<LocalPart> parts(
      LoadedTable table, ScanRead.Part part, FileColumns columns, Supplier<Schema> schema) {
    return parts(
        table,
        part.file().file(),
        columns,
        schema,
        chunks ->
            part.runs().isEmpty()
                ? Stream.of(chunks.part(part.rowGroup().orElseThrow()))
                : part.runs().stream().flatMap(run -> chunks.part(run).stream()));
  }

  static boolean isDiskFull(Exception failure) {
    return ExplorerException.rootMessage(failure).contains("No space left");
  }

  private List<LocalPart> parts(
      LoadedTable table,
      ContentFile<?> entry,
      FileColumns columns,
      Supplier<Schema> schema,
      Function<ChunkFiles, Stream<LocalPart>> ofChunks) {
    RemoteFile file = RemoteFile.of(table, entry);
    ChunkFiles chunks = chunked.get(file);
    Supplier<Transcoder> transcoder =
        () -> new Transcoder(file, entry, columns, schema.get(), cancellation);
    List<LocalPart> parts =
        chunks == null
            ? copy(file, columns, transcoder).stream().toList()
            : ofChunks.apply(chunks).toList();
    if (undecodable.containsKey(file)) {
      parts =
          parts.stream()
              .flatMap(part -> decodeAgain(file, part, transcoder.get()).stream())
              .toList();
    }
    parts.forEach(part -> origins.put(part.path(), file));
    return parts;
  }

  public PositionDeleteIndex vector(LoadedTable table, DeleteFile vector) {
    RemoteFile file = RemoteFile.of(table, vector);
    CacheKey key = file.rangeKey(FileRead.Pieces.rangeOf(vector));
    byte[] bytes = cache.getBlob(key).orElseThrow(CacheLoss::new);
    try {
      return PositionDeleteIndex.deserialize(bytes, vector);
    } catch (RuntimeException e) {
      cache.removeBlob(key);
      throw file.corrupt(
          "a deletion vector cannot be read (" + ExplorerException.rootMessage(e) + ")");
    }
  }

  /** Writes rows in Iceberg's internal form, such as those of a metadata table. */
  public Optional<LocalPart> write(Schema schema, Iterator<StructLike> rows) {
    Cancellation.Scope hidden = HadoopDefaults.hide();
    try (hidden) {
      return LocalParquet.write(
          workspace.newFile(), schema, InternalWriter::createWriter, rows, cancellation);
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  /**
   * From now on, has Iceberg's reader decode a Parquet file in place of DuckDB.
   *
   * @param cause why DuckDB could not
   * @param failed the copy that it failed on; if that was decoded here already, the file is refused
   */
  public void decodeElsewhere(RemoteFile file, String cause, LocalPart failed) {
    if (file.format() != FileFormat.PARQUET || decoded.contains(failed.path())) {
      throw file.undecodable(cause);
    }
    undecodable.putIfAbsent(file, cause);
  }

  public boolean wasDecodedElsewhere(LocalPart part) {
    return decoded.contains(part.path());
  }

  /** Holds these files and no others. */
  public Path folder() {
    return workspace.folder();
  }

  /** The remote file behind a local path that a message names. */
  public Optional<RemoteFile> named(String message) {
    return origins.entrySet().stream()
        .filter(origin -> message.contains(origin.getKey().toString()))
        .map(Map.Entry::getValue)
        .findFirst();
  }

  private Optional<LocalPart> decodeAgain(RemoteFile file, LocalPart part, Transcoder transcoder) {
    try {
      Path target = workspace.newFile();
      decoded.add(target);
      return transcoder.decodeAgain(part, target);
    } catch (IOException | RuntimeException | LinkageError e) {
      cancellation.check();
      throw ExplorerException.within(e)
          .orElseGet(() -> file.undecodable(requireNonNull(undecodable.get(file))));
    }
  }

  private Optional<LocalPart> copy(
      RemoteFile file, FileColumns columns, Supplier<Transcoder> transcoder) {
    List<Span.Range> parts = partsBeforeTail.getOrDefault(file, List.of());
    Path copy = workspace.newFile();
    byte[] tail = ends.tail(file).orElseThrow(CacheLoss::new).bytes();
    // A Parquet file is read whole only when its tail is all of it.
    boolean parquet = file.format() == FileFormat.PARQUET;
    if (!parquet) {
      assemble(file, parts, tail, copy);
    }
    try {
      return parquet
          ? Optional.of(checkedCopy(tail, columns, copy))
          : transcoder.get().transcode(copy, workspace.newFile());
    } catch (IOException | RuntimeException e) {
      cancellation.check();
      if (isDiskFull(e)) {
        throw cache.failure(new IOException(e));
      }
      ends.forget(file);
      parts.forEach(part -> cache.removeBlob(file.rangeKey(part)));
      throw ExplorerException.within(e)
          .orElseGet(
              () ->
                  e instanceof EncryptedFileException encrypted
                      ? file.unreadable(encrypted)
                      : file.corrupt(ExplorerException.rootMessage(e)));
    }
  }

  private void assemble(RemoteFile file, List<Span.Range> parts, byte[] tail, Path copy) {
    try (OutputStream out = Files.newOutputStream(copy)) {
      for (Span.Range part : parts) {
        out.write(cache.getBlob(file.rangeKey(part)).orElseThrow(CacheLoss::new));
      }
      out.write(tail);
    } catch (IOException e) {
      throw cache.failure(e);
    }
  }

  private LocalPart checkedCopy(byte[] content, FileColumns columns, Path copy) throws IOException {
    Footer footer = Footer.parse(content, content.length);
    List<FileNode.Field> fields = columns.in(footer);
    for (int group = 0; group < footer.rowGroups(); group++) {
      for (Footer.Chunk chunk : footer.chunks(group, fields)) {
        Optional<String> fault =
            PageChecksums.fault(
                new ByteArrayInputStream(content, (int) chunk.offset(), (int) chunk.length()));
        if (fault.isPresent()) {
          throw new IOException(fault.get());
        }
      }
    }
    try {
      Files.write(copy, com.google.common.primitives.Bytes.concat(content, footer.localCopy()));
    } catch (IOException e) {
      throw cache.failure(e);
    }
    return new LocalPart(copy, footer, 0);
  }
}
