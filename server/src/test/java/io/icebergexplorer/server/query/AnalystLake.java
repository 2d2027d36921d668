package io.icebergexplorer.server.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import io.modelcontextprotocol.spec.McpSchema.ResourceContents;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * One lake, and one client with the default config, for the tests of pages, changes, exports and
 * charts.
 */
final class AnalystLake {
  static final TestLake LAKE = new TestLake(folder());
  static final Path CONFIG = LAKE.config();
  static final McpTestClient CLIENT = McpTestClient.serve(Main::run, CONFIG);

  private AnalystLake() {}

  /** Creates {@code t.NAME} from text such as {@code id long, name string}. */
  static TableWriter table(String name, String columns, String... properties) {
    AtomicInteger id = new AtomicInteger();
    return LAKE.create(
        name,
        new Schema(
            Stream.of(columns.split(", "))
                .map(column -> column.split(" "))
                .map(
                    parts ->
                        NestedField.optional(
                            id.incrementAndGet(), parts[0], Types.fromTypeName(parts[1])))
                .toList()),
        properties);
  }

  static ResourceContents read(McpTestClient client, String uri) {
    return client.sdk().readResource(new ReadResourceRequest(uri, null)).contents().get(0);
  }

  /** JSON with single quotes for double ones. */
  static String text(JsonNode json) {
    return json.toString().replace('"', '\'');
  }

  private static Path folder() {
    try {
      Path folder = Files.createTempDirectory("lake");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> Workspace.deleteFolder(folder)));
      return folder;
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
