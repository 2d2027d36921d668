package io.icebergexplorer.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LimitOverridesTest {
  private static final String OVERRIDES =
      """
      'limits': {'bytes_per_day': 100, 'max_rows': 5, 'overrides': [
        {'groups': ['analysts'], 'except_callers': ['intern'], 'bytes_per_day': '2KB', 'max_rows': 50},
        {'callers': ['ana', 'Bo Li'], 'bytes_per_day': 0, 'timeout_seconds': '7', 'max_rows': ''}]}
      """;

  @Test
  void theLastOverrideThatSetsAKeyHolds() {
    Limits general = parse(OVERRIDES).limits();
    Limits ana = general.forCaller("ana", Set.of("analysts"));

    assertThat(List.of(ana.bytesPerDay(), ana.maxRows(), ana.timeout().toSeconds()))
        .hasToString("[0, 50, 7]");
    assertThat(general.forCaller("cy", Set.of("analysts", "ops")).bytesPerDay()).isEqualTo(2000);
    assertThat(general.forCaller(CallerNames.of("Bo Li"), Set.of()).bytesPerDay()).isZero();
    assertThat(general.forCaller("intern", Set.of("analysts"))).isEqualTo(general);
    assertThat(
            Stream.of("bytes_per_day", "max_rows", "metadata_bytes")
                .map(key -> general.overrides().of("ana", Set.of("analysts")).path("limits", key)))
        .containsExactly(
            "limits.overrides[1].bytes_per_day",
            "limits.overrides[0].max_rows",
            "limits.metadata_bytes");
  }

  @Test
  void eachKeyMeansInAnOverrideWhatItMeansOutside() {
    String both =
        "'ask_above_bytes': 1, 'unasked_bytes_per_day': 2, 'refuse_above_bytes': 3, 'bytes_per_day': 4, 'timeout_seconds': 5";
    String embedded =
        both
            + ", 'ask_above_requests': 6, 'refuse_above_requests': 7, 'metadata_bytes': 8, 'max_rows': 9, 'export_bytes': 10";
    String config =
        "'limits': {%s}, 'engines': {'trino': {'url': 'jdbc:trino://t.test', 'user': 'u', 'catalogs': {'i': 'iceberg_catalog'}, 'limits': {%s}}}";
    String override = "'overrides': [{'callers': 'ana', %s}]";
    Config general = parse(config.formatted(embedded, both));
    Config own = parse(config.formatted(override.formatted(embedded), override.formatted(both)));

    assertThat(own.forCaller("ana", Set.of()).limits())
        .usingRecursiveComparison()
        .ignoringFields("overrides")
        .isEqualTo(general.limits());
    assertThat(own.engines().trino().orElseThrow().limits().forCaller("ana", Set.of()))
        .usingRecursiveComparison()
        .ignoringFields("overrides")
        .isEqualTo(general.engines().trino().orElseThrow().limits());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      [{'max_rows': 1}] | limits.overrides[0].callers is missing
      [{'callers': [], 'max_rows': 1}] | limits.overrides[0].callers is missing
      [{'group': 'a', 'max_rows': 1}] | limits.overrides[0].group is not a known key (did you mean groups?)
      [{'groups': 'a', 'max_rows': 0}] | limits.overrides[0].max_rows is "0", but must be
      [{'groups': 'a', 'workers': 2}] | limits.overrides[0].workers is the same for all callers
      [{'groups': 'a', 'overrides': []}] | limits.overrides[0].overrides is not a known key
      {'ana': {'max_rows': 1}} | limits.overrides must be a list
      """)
  void namesWhatIsWrong(String overrides, String message) {
    assertThatThrownBy(() -> parse("'limits': {'overrides': " + overrides + "}"))
        .hasMessageContaining(message);
  }

  private static Config parse(String members) {
    String json = "{'catalog_uri': 'https://lake.test', 'auth_type': 'none', " + members + "}";
    return new ConfigLoader(Map.of("HOME", "/home/ada"))
        .parse(json.replace('\'', '"').getBytes(UTF_8), Path.of("/etc/config.json"));
  }
}
