package io.icebergexplorer.server.query;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import io.modelcontextprotocol.spec.McpSchema.ResourceContents;
import java.nio.file.Path;

/**
 * One lake, and one client with the default config, for the tests of pages, changes, exports and
 * charts.
 */
final class AnalystLake {
  static final TestLake LAKE = TestLake.untilExit();
  static final Path CONFIG = LAKE.config();
  static final McpTestClient CLIENT = McpTestClient.serve(Main::run, CONFIG);

  private AnalystLake() {}

  /** Creates {@code t.NAME} from text such as {@code id long, name string}. */
  static TableWriter table(String name, String columns, String... properties) {
    return LAKE.create(name, TestLake.schema(columns), properties);
  }

  static ResourceContents read(McpTestClient client, String uri) {
    return client.sdk().readResource(new ReadResourceRequest(uri, null)).contents().get(0);
  }

  /** JSON with single quotes for double ones. */
  static String text(JsonNode json) {
    return json.toString().replace('"', '\'');
  }
}
