package io.icebergexplorer.catalog;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.github.luben.zstd.ZstdInputStream;
import com.google.common.io.ByteStreams;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.storage.MetadataFileIO;
import io.icebergexplorer.storage.StorageAccess;
import io.icebergexplorer.storage.Stores;
import io.icebergexplorer.storage.TableStorage;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Sql;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import org.apache.commons.compress.compressors.gzip.GzipCompressorInputStream;
import org.apache.commons.compress.compressors.zstandard.ZstdUtils;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.view.ViewMetadata;

/** The tables that the config lists by their metadata files. */
final class MetadataFileCatalog implements LakeCatalog {
  private static final long MOST_UNPACKED_BYTES = ByteSizes.GIB;

  private final CatalogConfig.MetadataFiles config;
  private final Stores stores;
  private final DiskCache cache;

  MetadataFileCatalog(CatalogConfig.MetadataFiles config, Stores stores, DiskCache cache) {
    this.config = config;
    this.stores = stores;
    this.cache = cache;
  }

  @Override
  public Optional<List<Namespace>> namespaces(Namespace parent) {
    int depth = parent.length() + 1;
    return below(parent)
        .map(
            paths ->
                paths.stream()
                    .filter(path -> path.size() > depth)
                    .map(path -> Namespace.of(path.subList(0, depth).toArray(String[]::new)))
                    .distinct()
                    .toList());
  }

  @Override
  public Optional<Map<String, String>> properties(Namespace namespace) {
    return below(namespace).map(paths -> Map.of());
  }

  @Override
  public Optional<List<String>> tables(Namespace namespace) {
    int depth = namespace.length();
    return below(namespace)
        .map(
            paths ->
                paths.stream()
                    .filter(path -> path.size() == depth + 1)
                    .map(path -> path.get(depth))
                    .toList());
  }

  @Override
  public List<String> views(Namespace namespace) {
    return List.of();
  }

  @Override
  public Optional<ViewMetadata> view(TableIdentifier view) {
    return Optional.empty();
  }

  @Override
  public Optional<TableEntry> table(TableIdentifier table, History history, Call call) {
    List<String> path =
        Stream.concat(Arrays.stream(table.namespace().levels()), Stream.of(table.name())).toList();
    return Optional.ofNullable(config.tables().get(path))
        .map(file -> load(Sql.path(path), file, history, call));
  }

  private TableEntry load(
      String name, CatalogConfig.MetadataFile file, History history, Call call) {
    StorageAccess direct = access(Map.of());
    TableStorage storage = new TableStorage(name, config.alias(), stores, direct, () -> direct);
    byte[] content;
    try {
      content = new MetadataFileIO(storage, cache, call).readUncached(file.location());
    } catch (ExplorerException e) {
      throw isFolder(file.location(), e) ? notAFile(name, file.location()) : e;
    }
    MetadataJson table;
    try (InputStream text = unpacked(content)) {
      JsonNode json = JsonUtil.mapper().readTree(ByteStreams.limit(text, MOST_UNPACKED_BYTES));
      if (history != History.WHOLE) {
        MetadataJson.keepRecentSnapshots(json);
      }
      table = MetadataJson.parse(file.location(), json);
    } catch (JsonProcessingException e) {
      throw ErrorCode.INVALID_CONFIG.error(
          "The metadata of table %s, %s, is not whole JSON, plain or compressed with gzip or zstd. Under tables, give the path of a table's metadata.json."
              .formatted(name, file.location()),
          e);
    } catch (IOException | RuntimeException e) {
      throw TableSupport.unreadable(name, e);
    }
    return new TableEntry(
        table, access(relocations(file, table.metadata())), Optional.empty(), false, false);
  }

  private static InputStream unpacked(byte[] content) throws IOException {
    InputStream bytes = new ByteArrayInputStream(content);
    if (ZstdUtils.matches(content, content.length)) {
      return new ZstdInputStream(bytes);
    }
    return GzipCompressorInputStream.matches(content, content.length)
        ? new GZIPInputStream(bytes)
        : bytes;
  }

  /** An object store has no folders, and says only that nothing has the name. */
  private static boolean isFolder(String location, ExplorerException failure) {
    return Stores.localPath(location)
        .map(Files::isDirectory)
        .orElseGet(() -> failure.code() == ErrorCode.NOT_FOUND && !location.contains(".json"));
  }

  private static ExplorerException notAFile(String name, String location) {
    return ErrorCode.INVALID_CONFIG.error(
        "The config names the folder %s for table %s. Under tables, give its current metadata file instead, which lies in metadata/ and ends in .metadata.json."
            .formatted(location, name));
  }

  private static Map<String, String> relocations(
      CatalogConfig.MetadataFile file, TableMetadata metadata) {
    Map<String, String> relocate = new HashMap<>(file.relocate());
    Optional<String> tableFolder =
        relocate.isEmpty() ? besideMetadata(file) : Optional.ofNullable(relocate.remove("*"));
    tableFolder.ifPresent(
        folder -> relocate.putIfAbsent(metadata.location().replaceAll("/*$", "") + "/", folder));
    return relocate;
  }

  /**
   * A copied table keeps its old paths, but its files lie in the folder above {@code metadata/}.
   */
  private static Optional<String> besideMetadata(CatalogConfig.MetadataFile file) {
    return Stores.localPath(file.location())
        .map(Path::getParent)
        .filter(folder -> folder.endsWith("metadata"))
        .map(Path::getParent)
        .map(Path::toString);
  }

  private StorageAccess access(Map<String, String> relocate) {
    Map<String, String> properties = new HashMap<>();
    config.storageRegion().ifPresent(region -> properties.put("client.region", region));
    properties.putAll(config.properties());
    return new StorageAccess(
        properties, List.of(), properties, Optional.empty(), relocate, true, Optional.empty());
  }

  private Optional<List<List<String>>> below(Namespace namespace) {
    List<String> levels = List.of(namespace.levels());
    return Optional.of(
            config.tables().keySet().stream()
                .filter(
                    path ->
                        path.size() > levels.size()
                            && path.subList(0, levels.size()).equals(levels))
                .toList())
        .filter(paths -> !paths.isEmpty());
  }
}
