package io.icebergexplorer.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.http.StubServer;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.RunningServer;
import io.icebergexplorer.testkit.mcp.RunningServer.Transport;
import io.modelcontextprotocol.spec.McpSchema.ReadResourceRequest;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.rest.RESTCatalog;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** One server for people who sign in at Keycloak, and whom Nessie knows by token exchange. */
class TeamSignInIT {
  private static final TeamRealm REALM = new TeamRealm();
  private static final URI NESSIE = Servers.address("NESSIE_PORT", 30);
  private static final String SALES = Servers.newNamespace("sales") + ".orders";
  private static final String HR = Servers.newNamespace("hr") + ".salaries";

  @TempDir static Path folder;
  static StubServer catalog;
  static RunningServer server;

  @BeforeAll
  static void start() throws IOException {
    Servers.minio();
    Servers.run("keycloak.sh", Map.of());
    Servers.run("nessie.sh", Map.of("OIDC_URL", REALM.issuer(), "NESSIE_ROLES", "1"));
    try (RESTCatalog loader =
        Servers.client(
            Map.of(
                "uri",
                NESSIE + "/iceberg",
                "rest.auth.type",
                "oauth2",
                "token",
                REALM.loaderToken(),
                "oauth2-server-uri",
                REALM.tokenUri(),
                "token-refresh-enabled",
                "false",
                "client.refresh-credentials-enabled",
                "false"))) {
      write(loader, SALES, 100);
      write(loader, HR, 7000);
    }
    catalog = StubServer.recording(NESSIE);
    server =
        RunningServer.start(
            Main::run,
            "--config",
            Files.writeString(
                folder.resolve("config.json"),
                """
        {"catalog_uri": "%s/iceberg", "state_dir": "state", "auth_type": "token_exchange", "oauth2_server_uri": "%s",
         "oauth2_client_id": "iceberg-explorer", "oauth2_client_secret": "explorersecret", "oauth2_audience": "nessie",
         "http": {"oidc": {"issuer": "%s", "audience": "iceberg-explorer", "name_claim": "preferred_username", "groups_claim": "realm_access.roles"}},
         "access": {"rules": [{"except_groups": ["hr"], "hidden_columns": ["*.email"]}]}}"""
                    .formatted(catalog.uri(), REALM.tokenUri(), REALM.issuer())));
  }

  @AfterAll
  static void stop() {
    server.close();
    catalog.close();
  }

  @Test
  void twoPeopleSeeDifferentTablesAndColumns() {
    String signIn = REALM.signIn(REALM.add("sales"));
    try (McpTestClient sales = server.connect(Transport.STREAMABLE, signIn);
        McpTestClient hr = connect(REALM.add("hr"))) {
      assertThat(sales.call("list_tables").findValuesAsText("name"))
          .contains(SALES)
          .doesNotContain(HR);
      assertThat(hr.call("list_tables").findValuesAsText("name"))
          .contains(HR)
          .doesNotContain(SALES);
      assertThat(hr.call("run_query", "sql", "FROM " + HR + " ORDER BY amount LIMIT 1").get("rows"))
          .hasToString("[[7000,\"a@team.test\"]]");
      assertThat(
              sales
                  .call("run_query", "sql", "FROM " + SALES + " ORDER BY amount LIMIT 1")
                  .get("rows"))
          .hasToString("[[100]]");
      assertThat(sales.error("run_query", "sql", "FROM " + HR))
          .as("though it is cached")
          .startsWith("forbidden:");

      assertThat(sales.call("load_table", "table", SALES).toString()).doesNotContain("email");
      assertThat(sales.error("load_table", "table", SALES + "@main")).startsWith("not_found:");
      assertThat(hr.call("load_table", "table", HR).toString()).contains("email");
    }
    assertThat(catalog.requests())
        .isNotEmpty()
        .noneMatch(request -> request.toString().contains(signIn));
  }

  @ParameterizedTest
  @CsvSource({"true, unauthorized: The identity provider", "false, forbidden: Catalog"})
  void revokingOneClosesTheirCachedData(boolean disabled, String refusal) {
    String sum = "SELECT sum(amount) FROM " + SALES;
    String person = REALM.add("sales");
    try (McpTestClient leaver = connect(person);
        McpTestClient stayer = connect(REALM.add("sales"))) {
      String plan =
          leaver.call("explain_query", "sql", sum, "analyze", true).get("plan_id").asText();
      ReadResourceRequest report =
          ReadResourceRequest.builder(
                  leaver.call("table_report", "table", SALES).get("uri").asText())
              .build();
      assertThat(leaver.sdk().readResource(report).contents()).hasSize(1);
      assertThat(leaver.call("run_query", "sql", sum).at("/read/bytes").asLong()).isZero();

      if (disabled) {
        REALM.disable(person);
      } else {
        REALM.takeRole(person, "sales");
      }

      assertThat(leaver.error("run_query", "sql", sum)).startsWith(refusal);
      assertThat(leaver.error("run_query", "plan_id", plan)).startsWith(refusal);
      assertThatThrownBy(() -> leaver.sdk().readResource(report)).hasMessageContaining(refusal);
      assertThat(leaver.sdk().listResources().resources())
          .noneMatch(resource -> resource.name().equals(SALES));
      JsonNode kept = stayer.call("run_query", "sql", sum);
      assertThat(kept.at("/rows/0/0").asLong()).isEqualTo(201);
      assertThat(kept.at("/read/bytes").asLong()).isZero();
    }
  }

  @Test
  void eachTokenOpensOnlyItsOwnAudience() {
    assertThat(status(server.uri(), REALM.loaderToken())).isEqualTo(401);
    assertThat(status(NESSIE.resolve("/iceberg/v1/config"), REALM.loaderToken())).isEqualTo(200);
    assertThat(status(NESSIE.resolve("/iceberg/v1/config"), REALM.signIn(REALM.add("sales"))))
        .isEqualTo(401);
  }

  private static int status(URI address, String token) {
    return TeamRealm.send(
            HttpRequest.newBuilder(address).header("Authorization", "Bearer " + token))
        .statusCode();
  }

  private static McpTestClient connect(String person) {
    return server.connect(Transport.STREAMABLE, REALM.signIn(person));
  }

  private static void write(RESTCatalog loader, String name, long amount) {
    TableIdentifier table = TableIdentifier.parse(name);
    loader.createNamespace(table.namespace());
    TableWriter writer =
        new TableWriter(
            loader.createTable(
                table,
                new Schema(
                    NestedField.required(1, "amount", Types.LongType.get()),
                    NestedField.optional(2, "email", Types.StringType.get()))));
    writer.append(writer.row(amount, "a@team.test"), writer.row(amount + 1, "b@team.test"));
  }
}
