package io.icebergexplorer.server;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CatalogToolsTest {
  @TempDir static Path folder;
  static McpTestClient client;

  @BeforeAll
  static void connect() {
    client = McpTestClient.serve(Main::run, DemoCatalog.config(folder));
  }

  @AfterAll
  static void disconnect() {
    client.close();
  }

  @Test
  void listsNestedNamespaces() {
    assertThat(client.call("list_namespaces").findValuesAsText("name"))
        .containsExactly("finance", "finance.reporting", "ops", "sales", "web");
    assertThat(
            client
                .call("list_namespaces", "catalog", "iceberg_catalog", "parent", "finance")
                .findValuesAsText("name"))
        .containsExactly("finance.reporting");
    assertThat(client.error("list_namespaces", "parent", "finanse"))
        .startsWith("not_found:")
        .contains("Did you mean finance?");
  }

  @Test
  void findsTablesByNameAndColumn() {
    assertThat(client.call("list_tables").get("tables")).hasSize(6);
    assertThat(client.call("list_tables", "namespace", "finance").findValuesAsText("name"))
        .containsExactly("finance.reporting.daily_revenue");
    assertThat(client.call("list_tables", "name", "ORD").findValuesAsText("name"))
        .containsExactly("sales.orders");
    assertThat(client.call("list_tables", "name", "ops.*ts").findValuesAsText("name"))
        .containsExactly("ops.shipments");
    assertThat(client.call("list_tables", "name", "custmers").get("summary").asText())
        .endsWith("Did you mean sales.customers?");
    JsonNode found = client.call("list_tables", "column", "*_deleted").get("tables");
    assertThat(found).hasSize(1);
    assertThat(found.at("/0/matching_columns/0").asText()).isEqualTo("_fivetran_deleted");
  }

  @Test
  void saysWhetherARowCountIsExact() {
    JsonNode clean = client.call("load_table", "table", "sales.customers");
    assertThat(clean.at("/totals/rows").asLong()).isEqualTo(50_000);
    assertThat(clean.at("/totals/rows_exact").asBoolean()).isTrue();
    assertThat(clean.get("summary").asText()).contains("_fivetran_deleted");

    JsonNode upserted = client.call("load_table", "table", "ops.inventory_cdc");
    assertThat(upserted.at("/totals/rows_exact").asBoolean(true)).isFalse();
    assertThat(upserted.get("summary").asText()).contains("at most 33,950 rows");
    assertThat(
            client
                .call("list_tables", "name", "inventory")
                .at("/tables/0/rows_exact")
                .asBoolean(true))
        .isFalse();
  }

  @Test
  void loadsATableAtATag() {
    JsonNode now = client.call("load_table", "table", "sales.orders");
    JsonNode then = client.call("load_table", "table", "sales.orders", "at", "h1_close");
    assertThat(now.get("refs").findValuesAsText("name")).containsExactly("main", "h1_close");
    assertThat(then.get("snapshot_id")).isEqualTo(now.at("/refs/1/snapshot_id"));
    assertThat(then.at("/totals/data_files").asInt()).isEqualTo(6);
    assertThat(now.at("/partitioning/0").asText()).startsWith("month(");
  }

  @Test
  void namesTheNearestArgument() {
    assertThat(client.error("load_table", "tabel", "sales.orders"))
        .isEqualTo(
            "invalid_argument: There is no argument tabel. Did you mean table? table is missing. load_table takes table, at, columns, cursor.");
  }
}
