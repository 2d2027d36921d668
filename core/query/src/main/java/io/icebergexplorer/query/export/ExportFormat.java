package io.icebergexplorer.query.export;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The kinds of file that rows can be written to. */
public enum ExportFormat {
  CSV("text/csv"),
  PARQUET("application/vnd.apache.parquet"),
  JSONL("application/jsonl");

  private final String mediaType;

  ExportFormat(String mediaType) {
    this.mediaType = mediaType;
  }

  /** The format that a file's name stands for. */
  public static Optional<ExportFormat> ofFile(Path file) {
    String name = file.toString().toLowerCase(Locale.ROOT).replaceFirst("\\.ndjson$", ".jsonl");
    return Stream.of(values())
        .filter(format -> name.endsWith("." + format.extension()))
        .findFirst();
  }

  public String extension() {
    return name().toLowerCase(Locale.ROOT);
  }

  public String mediaType() {
    return mediaType;
  }
}
