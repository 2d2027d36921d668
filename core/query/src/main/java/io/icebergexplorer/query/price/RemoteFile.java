package io.icebergexplorer.query.price;

import io.icebergexplorer.cache.CacheKey;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.parquet.EncryptedFileException;
import io.icebergexplorer.storage.Span;
import io.icebergexplorer.storage.TableStorage;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.FileFormat;
import org.apache.iceberg.types.Types.NestedField;

/** A data or delete file in a table's storage. Its recorded length is only a hint. */
public record RemoteFile(
    LoadedTable table, String location, FileFormat format, long recordedLength) {
  public static RemoteFile of(LoadedTable table, ContentFile<?> file) {
    return new RemoteFile(table, file.location(), file.format(), file.fileSizeInBytes());
  }

  public TableStorage storage() {
    return table.storage();
  }

  /** The cache key of the file's last bytes. */
  CacheKey tailKey() {
    return storage().key(location, "tail");
  }

  /** The cache key of the chunks of one row group. */
  public CacheKey rowGroupKey(int rowGroup) {
    return storage().key(location, "segments of row group " + rowGroup);
  }

  /** The cache key of a run of bytes that is kept whole. */
  public CacheKey rangeKey(Span.Range range) {
    return storage().key(location, range.header());
  }

  public ExplorerException corrupt(String cause) {
    return storage().corrupt(location, cause);
  }

  public ExplorerException unreadable(IOException failure) {
    return failure instanceof EncryptedFileException
        ? ErrorCode.UNSUPPORTED.error(
            "Table %s has an encrypted file, %s, and this server holds no keys. Query it with an engine that can reach its key service."
                .formatted(storage().table(), location))
        : corrupt(String.valueOf(failure.getMessage()));
  }

  public ExplorerException mismatch(NestedField field, String storedAs) {
    return ErrorCode.UNSUPPORTED.error(
        "Table %s declares %s as %s, but %s stores it as %s. Leave the column out, or have the owner rewrite the file."
            .formatted(
                table.name(),
                Sql.name(field.name()),
                Words.shorten(field.type().toString(), 80),
                location,
                storedAs));
  }

  /** For a file that may well be sound, but that no reader here can decode. */
  public ExplorerException undecodable(String cause) {
    return ErrorCode.UNSUPPORTED.error(
        "Table %s has a file, %s, that this server cannot decode: %s. Leave the column out, or have the owner rewrite the file."
            .formatted(table.name(), location, Words.clause(cause)));
  }

  public ExplorerException withoutIds() {
    return ErrorCode.UNSUPPORTED.error(
        "Table %s has a file, %s, whose columns have no field ids, and %s."
            .formatted(storage().table(), location, table.mappings().whyNotCovered()));
  }
}
