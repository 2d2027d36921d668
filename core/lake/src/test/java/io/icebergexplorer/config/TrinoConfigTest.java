package io.icebergexplorer.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.error.Secrets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TrinoConfigTest {
  private static final String LEAST =
      "'url': 'jdbc:trino://trino.example.com:443', 'user': 'me', 'catalogs': {'Iceberg': 'lake'}";

  @Test
  void hasDefaults() {
    TrinoConfig trino = read(LEAST);
    assertThat(trino.catalogs()).isEqualTo(Map.of("iceberg", "lake"));
    assertThat(trino.limits())
        .isEqualTo(
            new EngineLimits(
                1L << 30,
                10L << 30,
                200L << 30,
                1L << 40,
                Duration.ofMinutes(10),
                LimitOverrides.NONE));
    assertThat(trino.priceMarginPercent()).isEqualTo(25);
  }

  @Test
  void readsEveryKey() {
    TrinoConfig trino =
        read(
            LEAST
                + ", 'password': 'p', 'token': 't', 'properties': {'source': 's'}, 'price_margin_percent': 50, 'limits': {"
                + "'ask_above_bytes': 1, 'unasked_bytes_per_day': 2, 'refuse_above_bytes': 3, 'bytes_per_day': 4, 'timeout_seconds': 5}");
    assertThat(trino.properties())
        .isEqualTo(Map.of("user", "me", "password", "p", "accessToken", "t", "source", "s"));
    assertThat(trino.limits())
        .isEqualTo(new EngineLimits(1, 2, 3, 4, Duration.ofSeconds(5), LimitOverrides.NONE));
    assertThat(trino.priceMarginPercent()).isEqualTo(50);
  }

  @Test
  void listsEveryProblem() {
    assertThatThrownBy(() -> read("'pasword': 'x'"))
        .hasMessageContainingAll(
            "engines.trino.url is missing",
            "engines.trino.user is missing",
            "engines.trino.catalogs is missing",
            "did you mean password");
    assertThatThrownBy(
            () ->
                read(
                    "'url': 'https://trino', 'user': 'me', 'catalogs': {'iceberg': 'pond'}, 'properties': {'externalAuthentication': true}"))
        .hasMessageContainingAll(
            "must be a JDBC URL", "catalogs.iceberg is pond", "needs a browser");
  }

  @Test
  void knowsItsSecretsWhereverTheyStand() {
    TrinoConfig trino =
        read(
            LEAST.replace(":443", ":443?password=in-the-url")
                + ", 'token': 'in-its-key', 'properties': {'extraCredentials': 'a:one-extra;b:two-extra', 'extraHeaders': 'X-Api-Key:in-a-header'}");
    assertThat(Secrets.redact("in-the-url in-its-key one-extra two-extra in-a-header").split(" "))
        .containsOnly(Secrets.MASK);
    assertThat(trino).hasToString("trino.example.com:443");
  }

  private static TrinoConfig read(String members) {
    String json =
        "{'catalog_uri': 'http://127.0.0.1:1', 'catalog_alias': 'lake', 'auth_type': 'none', 'state_dir': 's', 'engines': {'trino': {"
            + members
            + "}}}";
    return new ConfigLoader(Map.of())
        .parse(json.replace('\'', '"').getBytes(UTF_8), Path.of("config.json"))
        .engines()
        .trino()
        .orElseThrow();
  }
}
