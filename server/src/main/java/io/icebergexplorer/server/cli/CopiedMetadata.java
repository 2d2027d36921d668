package io.icebergexplorer.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.collect.Collector;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.ArtifactFile;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import java.io.BufferedInputStream;
import java.io.CharConversionException;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

/** Collects from a folder of metadata files, with no catalog and no data. */
final class CopiedMetadata {
  // Local files cost nothing to read, so neither limit should stop a large table.
  private static final String NO_LIMITS =
      """
      {"catalog_uri": "http://127.0.0.1", "auth_type": "none",
       "limits": {"metadata_bytes": "1TiB", "timeout_seconds": 86400, "cache_bytes": "256MiB"}}
      """;
  private static final Pattern METADATA_FILE =
      Pattern.compile("v?(\\d{1,18})?.*\\.metadata\\.json(\\.gz)?");

  private CopiedMetadata() {}

  static Config defaults(Shell shell) {
    return new ConfigLoader(shell.environment())
        .parse(NO_LIMITS.getBytes(UTF_8), Path.of("config.json"));
  }

  static Artifact collect(Path fileOrFolder, CollectOptions depth, Config settings, Shell shell) {
    try {
      Path file =
          (Files.isDirectory(fileOrFolder) ? newestIn(fileOrFolder) : fileOrFolder)
              .toAbsolutePath()
              .normalize();
      List<String> name = tableName(file);
      // A cache that outlived the run would hide a file that has gone missing.
      Path state = Files.createTempDirectory("iceberg-explorer");
      try (Connection connection =
          new Connection(() -> config(file, name, state, settings, shell))) {
        return connection.visit(
            shell,
            visit ->
                Collector.collect(
                    visit.lakehouse().table(Sql.path(name)),
                    depth,
                    settings.health(),
                    visit.call()));
      } finally {
        MoreFiles.deleteRecursively(state, RecursiveDeleteOption.ALLOW_INSECURE);
      }
    } catch (IOException e) {
      throw ErrorCode.UNAVAILABLE.error(
          "Cannot read %s (%s). Check its permissions, and the temporary folder's."
              .formatted(fileOrFolder, e),
          e);
    }
  }

  private static Config config(
      Path file, List<String> name, Path state, Config settings, Shell shell) {
    CatalogConfig.MetadataFile table =
        new CatalogConfig.MetadataFile(
            file.toString(), Map.of("**", String.valueOf(file.getParent())));
    return new Config(
        List.of(
            new CatalogConfig.MetadataFiles(
                "iceberg_catalog", Map.of(name, table), Optional.empty(), Map.of())),
        state,
        settings.confirmation(),
        defaults(shell).limits(),
        settings.ledger(),
        settings.rates(),
        settings.timeZone(),
        settings.health(),
        settings.advice(),
        settings.server(),
        List.of(),
        settings.engines(),
        settings.access());
  }

  private static Path newestIn(Path folder) throws IOException {
    Path metadata =
        Files.isDirectory(folder.resolve("metadata")) ? folder.resolve("metadata") : folder;
    try (Stream<Path> files = Files.list(metadata)) {
      return files
          .filter(file -> version(file) >= 0)
          .max(
              Comparator.comparingLong(CopiedMetadata::version)
                  .thenComparing(file -> file.toFile().lastModified()))
          .orElseThrow(
              () ->
                  ErrorCode.NOT_FOUND.error(
                      metadata
                          + " holds no *.metadata.json file. Name a table's folder, or its metadata file."));
    }
  }

  /** The number that a metadata file's name starts with, or -1 for any other file. */
  private static long version(Path file) {
    Matcher name = METADATA_FILE.matcher(String.valueOf(file.getFileName()));
    return name.matches() ? Long.parseLong(requireNonNullElse(name.group(1), "0")) : -1;
  }

  /** Metadata holds no name, but its location usually ends in the namespace and the table. */
  private static List<String> tableName(Path file) throws IOException {
    String location = "";
    try (InputStream in = decompressed(file);
        JsonParser json = Json.MAPPER.createParser(in)) {
      for (JsonToken token = json.nextToken();
          token != null && location.isEmpty();
          token = json.nextToken()) {
        if (token == JsonToken.VALUE_STRING
            && json.getParsingContext().getNestingDepth() == 1
            && "location".equals(json.currentName())) {
          location = json.getText();
        }
      }
    } catch (JsonProcessingException | CharConversionException | EOFException | ZipException e) {
      throw notMetadata(file);
    }
    List<String> parts =
        Stream.of(("copy/" + location).split("/")).filter(part -> !part.isBlank()).toList();
    if (parts.size() < 2) {
      throw notMetadata(file);
    }
    return List.of(
        parts.get(parts.size() - 2).replaceFirst("(?<=.)\\.db$", ""), parts.get(parts.size() - 1));
  }

  private static InputStream decompressed(Path file) throws IOException {
    InputStream in = new BufferedInputStream(Files.newInputStream(file));
    in.mark(2);
    boolean gzipped = in.read() == 0x1f && in.read() == 0x8b;
    in.reset();
    return gzipped ? new GZIPInputStream(in) : in;
  }

  private static ExplorerException notMetadata(Path file) {
    return ErrorCode.INVALID_ARGUMENT.error(
        file
            + " is neither a table's metadata nor an artifact. Name a *.metadata.json or *"
            + ArtifactFile.SUFFIX
            + " file.");
  }
}
