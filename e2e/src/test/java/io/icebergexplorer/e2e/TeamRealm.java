package io.icebergexplorer.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;

/** The people of Keycloak's realm "team", managed through its admin API. */
final class TeamRealm {
  private static final HttpClient HTTP =
      HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
  private static final String PASSWORD = "made-up-password";

  private final URI keycloak = Servers.address("KEYCLOAK_PORT", 70);

  String issuer() {
    return keycloak + "/realms/team";
  }

  String tokenUri() {
    return issuer() + "/protocol/openid-connect/token";
  }

  /** Adds a person with a role, and gives their name. */
  String add(String role) {
    String name = Servers.newNamespace("of_" + role);
    admin(
        "POST",
        "/users",
        """
        {"username": "%1$s", "enabled": true, "firstName": "Test", "lastName": "Test", "email": "%1$s@team.test",
         "credentials": [{"type": "password", "value": "%2$s"}]}"""
            .formatted(name, PASSWORD));
    changeRole("POST", name, role);
    return name;
  }

  void takeRole(String person, String role) {
    changeRole("DELETE", person, role);
  }

  void disable(String person) {
    admin("PUT", path(person), "{\"enabled\": false}");
  }

  /** The token that a person's MCP client would hold. */
  String signIn(String person) {
    return token(
        "grant_type=password&client_id=agent&username=" + person + "&password=" + PASSWORD);
  }

  /** A token for the catalog and the admin API, which may do anything. */
  String loaderToken() {
    return token("grant_type=client_credentials&client_id=loader&client_secret=loadersecret");
  }

  static HttpResponse<String> send(HttpRequest.Builder request) {
    try {
      return HTTP.send(request.build(), BodyHandlers.ofString());
    } catch (IOException | InterruptedException e) {
      throw new AssertionError(e);
    }
  }

  private void changeRole(String method, String person, String role) {
    admin(
        method,
        path(person) + "/role-mappings/realm",
        "[" + admin("GET", "/roles/" + role, "") + "]");
  }

  private String path(String person) {
    return "/users/"
        + admin("GET", "/users?exact=true&username=" + person, "").at("/0/id").asText();
  }

  private String token(String form) {
    return json(HttpRequest.newBuilder(URI.create(tokenUri()))
            .header("Content-Type", "application/x-www-form-urlencoded")
            .POST(BodyPublishers.ofString(form)))
        .get("access_token")
        .asText();
  }

  private JsonNode admin(String method, String path, String body) {
    return json(
        HttpRequest.newBuilder(URI.create(keycloak + "/admin/realms/team" + path))
            .header("Authorization", "Bearer " + loaderToken())
            .header("Content-Type", "application/json")
            .method(method, BodyPublishers.ofString(body)));
  }

  private static JsonNode json(HttpRequest.Builder request) {
    HttpResponse<String> response = send(request);
    assertThat(response.statusCode()).as(response.body()).isBetween(200, 299);
    try {
      return Json.MAPPER.readTree(response.body());
    } catch (IOException e) {
      throw new AssertionError(e);
    }
  }
}
