package io.icebergexplorer.server.mcp;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.export.ExportFormat;
import io.icebergexplorer.tools.files.KeptFiles;
import io.icebergexplorer.tools.files.ResourceParts;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncResourceTemplateSpecification;
import io.modelcontextprotocol.spec.McpSchema.BlobResourceContents;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceResult;
import io.modelcontextprotocol.spec.McpSchema.ResourceContents;
import io.modelcontextprotocol.spec.McpSchema.ResourceTemplate;
import io.modelcontextprotocol.spec.McpSchema.TextResourceContents;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Each caller's reports, charts and exports. */
record FileResources(Dispatcher dispatcher) {
  private static final String HTML = "text/html";
  private static final Pattern PART = Pattern.compile("(.*)\\?part=(\\d{1,6})");

  static String template(KeptFiles kind) {
    return kind.uriPrefix() + "{" + kind.noun() + "}";
  }

  List<AsyncResourceTemplateSpecification> templates() {
    return Stream.of(KeptFiles.values()).map(this::specification).toList();
  }

  private AsyncResourceTemplateSpecification specification(KeptFiles kind) {
    ResourceTemplate.Builder template =
        ResourceTemplate.builder(template(kind), kind.noun())
            .description("A file that " + kind.tool() + " wrote for you.");
    return new AsyncResourceTemplateSpecification(
        (kind == KeptFiles.EXPORT ? template : template.mimeType(HTML)).build(),
        (exchange, request) ->
            dispatcher
                .visit(RequestContext.of(exchange), visit -> read(kind, request.uri(), visit))
                .map(contents -> ReadResourceResult.builder(List.of(contents)).build())
                .onErrorMap(Messages::failure));
  }

  private static ResourceContents read(KeptFiles kind, String uri, Visit visit) {
    String name = uri.substring(kind.uriPrefix().length());
    try {
      return kind == KeptFiles.EXPORT
          ? export(name, uri, visit)
          : TextResourceContents.builder(uri, Files.readString(kind.find(visit, name)))
              .mimeType(HTML)
              .build();
    } catch (IOException e) {
      throw kind.missing(name);
    }
  }

  private static ResourceContents export(String name, String uri, Visit visit) throws IOException {
    Matcher part = PART.matcher(name);
    boolean whole = !part.matches();
    Path file = KeptFiles.EXPORT.find(visit, whole ? name : part.group(1));
    byte[] bytes =
        whole
            ? ResourceParts.readWhole(file)
            : ResourceParts.read(file, Integer.parseInt(part.group(2)));
    ExportFormat format = ExportFormat.ofFile(file).orElseThrow();
    // A part may end inside a character.
    return whole && format != ExportFormat.PARQUET
        ? TextResourceContents.builder(uri, new String(bytes, UTF_8))
            .mimeType(format.mediaType())
            .build()
        : BlobResourceContents.builder(uri, Base64.getEncoder().encodeToString(bytes))
            .mimeType(format.mediaType())
            .build();
  }
}
