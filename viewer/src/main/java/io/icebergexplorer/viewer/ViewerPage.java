package io.icebergexplorer.viewer;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The pages of this module, each put together from its files as one that needs no network. */
public enum ViewerPage {
  REPORT("index.html", "main.js", "report-app.js"),
  CHART("chart.html", "chart-page.js", "chart-app.js");

  /** A page, split where its data goes: JSON in which every {@code <} is escaped. */
  public record Frame(String beforeData, String afterData) {}

  private static final String FOLDER = "/viewer/";
  private static final String CHART_JS = "/META-INF/resources/webjars/chart.js/4.5.1/";
  private static final Pattern IMPORT =
      Pattern.compile("(?m)^import \\{[^}]*} from \"\\./([\\w-]+\\.js)\";\\R");

  private final String markup;
  private final String fileModule;
  private final String appModule;

  ViewerPage(String markup, String fileModule, String appModule) {
    this.markup = markup;
    this.fileModule = fileModule;
    this.appModule = appModule;
  }

  /** The page as a file, which may run its own scripts and no others. */
  public Frame asFile() {
    String script = withImports(fileModule, new HashSet<>());
    String policy =
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; style-src %s; script-src %s %s"
            .formatted(hash(style()), hash(library()), hash(script));
    return frame(
        "<meta http-equiv=\"Content-Security-Policy\" content=\"" + policy + "\">\n", script);
  }

  /** The page as an MCP App. Its host sets the policy, and hands it the data. */
  public String asApp() {
    Frame frame = frame("", withImports(appModule, new HashSet<>()));
    return frame.beforeData() + "{}" + frame.afterData();
  }

  private Frame frame(String policy, String script) {
    String[] halves = read(FOLDER + markup).split("<!-- data -->");
    return new Frame(
        halves[0].replace("<!-- style -->", policy + "<style>" + style() + "</style>")
            + "<script id=\"contents\" type=\"application/json\">",
        "</script>\n<script>"
            + library()
            + "</script>\n<script type=\"module\">"
            + script
            + "</script>"
            + halves[1]);
  }

  private static String style() {
    return read(FOLDER + "style.css");
  }

  private static String library() {
    return "/*\n"
        + read(CHART_JS + "LICENSE.md")
        + "*/\n"
        + read(CHART_JS + "dist/chart.umd.min.js").replaceAll("//# sourceMappingURL=.*", "");
  }

  /**
   * Puts each module after those it imports. They share one scope, so top-level names must differ.
   */
  private static String withImports(String module, Set<String> seen) {
    if (!seen.add(module)) {
      return "";
    }
    Matcher imports = IMPORT.matcher(read(FOLDER + module));
    return imports.results().map(found -> withImports(found.group(1), seen)).collect(joining())
        + imports.replaceAll("");
  }

  private static String hash(String text) {
    try {
      return "'sha256-"
          + Base64.getEncoder()
              .encodeToString(MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8)))
          + "'";
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException(e);
    }
  }

  private static String read(String resource) {
    try (InputStream in =
        requireNonNull(ViewerPage.class.getResourceAsStream(resource), resource)) {
      // Browsers hash a script after they have normalized its line ends.
      return new String(in.readAllBytes(), UTF_8).replace("\r\n", "\n");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
