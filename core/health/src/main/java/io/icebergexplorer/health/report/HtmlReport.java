package io.icebergexplorer.health.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.SerializableString;
import com.fasterxml.jackson.core.io.CharacterEscapes;
import io.icebergexplorer.error.RedactingGenerator;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.viewer.ViewerPage;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One HTML file that needs no network. */
public final class HtmlReport {
  private record Contents(Optional<Artifact> artifact, List<Block> plan) {}

  private HtmlReport() {}

  public static void write(Artifact artifact, List<Block> plan, OutputStream out)
      throws IOException {
    write(new Contents(Optional.of(Excerpt.of(artifact)), plan), out);
  }

  /** The viewer alone, to drop artifacts on. */
  public static void writeEmpty(OutputStream out) throws IOException {
    write(new Contents(Optional.empty(), List.of()), out);
  }

  private static void write(Contents contents, OutputStream out) throws IOException {
    ViewerPage.Frame page = ViewerPage.REPORT.asFile();
    out.write(page.beforeData().getBytes(UTF_8));
    try (JsonGenerator json =
        new RedactingGenerator(
            out, contents.artifact().map(artifact -> artifact.table().location()))) {
      json.setCharacterEscapes(new NoTags());
      Json.MAPPER.writeValue(json, contents);
    }
    out.write(page.afterData().getBytes(UTF_8));
  }

  /** Keeps a table's text from ending the script element that holds it. */
  @SuppressWarnings("serial")
  private static final class NoTags extends CharacterEscapes {
    @Override
    public int[] getEscapeCodesForAscii() {
      int[] codes = standardAsciiEscapesForJSON();
      codes['<'] = ESCAPE_STANDARD;
      return codes;
    }

    @Override
    public @Nullable SerializableString getEscapeSequence(int character) {
      return null;
    }
  }
}
