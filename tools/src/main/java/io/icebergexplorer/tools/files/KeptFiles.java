package io.icebergexplorer.tools.files;

import static java.util.stream.Collectors.toMap;

import com.google.common.math.LongMath;
import io.icebergexplorer.catalog.SourceTables;
import io.icebergexplorer.config.UserFolders;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The files that tools write for a caller, who alone can fetch them again, as MCP resources. */
public enum KeptFiles {
  REPORT("report", "table_report"),
  CHART("chart", "chart_query"),
  EXPORT("export", "export_query");

  private static final int MOST_FILES = 50;
  private static final int ROOM_IN_LARGEST_EXPORTS = 10;
  private static final int LONGEST_SUBJECT = 80;
  private static final Pattern FILE_NAME = Pattern.compile("\\w[\\w.-]{0,120}");
  private static final SecureRandom RANDOM = new SecureRandom();

  /** Where a file is. A remote caller is told no path. */
  public record Saved(Optional<String> path, String uri) {
    public String place() {
      return path.orElse(uri);
    }
  }

  /** Makes a file at a path that does not exist yet. */
  public interface Content {
    void writeTo(Path draft) throws IOException;
  }

  private final String noun;
  private final String tool;

  KeptFiles(String noun, String tool) {
    this.noun = noun;
    this.tool = tool;
  }

  public String noun() {
    return noun;
  }

  public String tool() {
    return tool;
  }

  /** What a URI starts with. The file's name follows. */
  public String uriPrefix() {
    return "iceberg://" + noun + "s/";
  }

  /** Saves a file whole or not at all, and deletes all but the caller's newest ones. */
  public Saved save(Visit visit, String subject, String extension, Content content) {
    String name = newName(subject, extension);
    Path file = folder(visit).resolve(name);
    Path draft = file.resolveSibling("." + name + ".tmp");
    try {
      UserFolders.createPrivate(folder(visit));
      try {
        content.writeTo(draft);
        Files.createDirectories(sourcesFolder(visit));
        Files.writeString(
            sourcesFolder(visit).resolve(name), Json.write(visit.lakehouse().sourceTables()));
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(draft);
      }
      Saved saved =
          new Saved(
              Optional.of(file.toString()).filter(path -> !visit.call().caller().isRemote()),
              uriPrefix() + name);
      deleteOld(visit);
      return saved;
    } catch (IOException e) {
      throw ErrorCode.UNAVAILABLE.error(
          "Cannot save the %s (%s). Check the free space and permissions of %s."
              .formatted(noun, e, ownRoot(visit).isPresent() ? "export_dir" : "state_dir"),
          e);
    }
  }

  /** One of the caller's own files, if they can still load the tables that it was made from. */
  public Path find(Visit visit, String name) {
    if (!FILE_NAME.matcher(name).matches() || !Files.isRegularFile(folder(visit).resolve(name))) {
      throw missing(name);
    }
    try {
      visit
          .lakehouse()
          .checkStillVisible(
              Json.MAPPER.readValue(
                  sourcesFolder(visit).resolve(name).toFile(), SourceTables.class));
    } catch (IOException e) {
      throw missing(name);
    }
    return folder(visit).resolve(name);
  }

  public ExplorerException missing(String name) {
    return ErrorCode.NOT_FOUND.error(
        "You have no %s %s. %s writes a new one.".formatted(noun, Words.shorten(name, 130), tool));
  }

  private static String newName(String subject, String extension) {
    String plain =
        Secrets.maskOwn(subject).replaceAll("[^\\w.-]+", "_").replaceAll("^[_.-]+|[_.-]+$", "");
    return (plain.isEmpty()
            ? "query"
            : plain.substring(0, Math.min(plain.length(), LONGEST_SUBJECT)))
        + "-"
        + HexFormat.of().toHexDigits(RANDOM.nextLong(), 10)
        + "."
        + extension;
  }

  private Optional<Path> ownRoot(Visit visit) {
    return visit.config().server().exportDir().filter(folder -> this == EXPORT);
  }

  private Path folder(Visit visit) {
    return ownRoot(visit)
        .orElse(visit.config().stateDir().resolve(noun + "s"))
        .resolve(visit.call().caller().name());
  }

  /** Holds, under each file's name, the tables that it was made from. */
  private Path sourcesFolder(Visit visit) {
    return visit
        .config()
        .stateDir()
        .resolve("sources")
        .resolve(noun + "s")
        .resolve(visit.call().caller().name());
  }

  /**
   * It goes by the records of sources, so that a file which the user put there is never touched.
   */
  private void deleteOld(Visit visit) throws IOException {
    Map<Path, Long> written;
    try (Stream<Path> records = Files.list(sourcesFolder(visit))) {
      // Times are read once, since another call may delete a file during the sort.
      written = records.collect(toMap(each -> each, each -> each.toFile().lastModified()));
    }
    long room =
        this == EXPORT
            ? LongMath.saturatedMultiply(
                visit.config().limits().exportBytes(), ROOM_IN_LARGEST_EXPORTS)
            : Long.MAX_VALUE;
    int files = 0;
    for (Path sources :
        written.entrySet().stream()
            .sorted(Map.Entry.<Path, Long>comparingByValue().reversed())
            .map(Map.Entry::getKey)
            .toList()) {
      Path file = folder(visit).resolve(sources.getFileName());
      room -= file.toFile().length();
      if (++files > MOST_FILES || room < 0) {
        Files.deleteIfExists(file);
        Files.deleteIfExists(sources);
      }
    }
  }
}
