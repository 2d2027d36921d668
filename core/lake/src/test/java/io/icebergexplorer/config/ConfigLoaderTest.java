package io.icebergexplorer.config;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.error.ExplorerException;
import java.io.IOException;
import java.net.URI;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ConfigLoaderTest {
  private static final Path FILE = Path.of("/etc/lake/config.json");
  private static final String OPEN = "'catalog_uri': 'https://lake.test', 'auth_type': 'none'";

  private final Map<String, String> environment = new HashMap<>(Map.of("HOME", "/home/ada"));

  @Test
  void hasTheDocumentedDefaults() {
    Config config = parse(OPEN);
    assertThat(config.catalogs())
        .containsExactly(
            new CatalogConfig.Rest(
                "iceberg_catalog",
                URI.create("https://lake.test"),
                Optional.empty(),
                new Auth.None(),
                Optional.empty(),
                Optional.empty(),
                Map.of()));
    assertThat(config.stateDir()).isEqualTo(Path.of("/home/ada/.local/state/iceberg-explorer"));
    assertThat(config.confirmation()).isEqualTo(Config.Confirmation.ELICIT);
    assertThat(config.timeZone()).isEqualTo(ZoneId.of("UTC"));
    assertThat(config.rates()).isEqualTo(new Rates(0.09, 0.0004));
    assertThat(config.limits())
        .isEqualTo(
            new Limits(
                32L << 20,
                500,
                1L << 30,
                2L << 30,
                10_000,
                50L << 30,
                512L << 20,
                100,
                10_000,
                Duration.ofMinutes(2),
                2L << 30,
                4,
                10L << 30,
                10L << 30,
                1L << 30,
                LimitOverrides.NONE));
  }

  @Test
  void theExampleHoldsTheDefaultsAndListsWhatToFillIn() throws IOException {
    String example = Files.readString(Path.of("../../config.example.json"));
    assertThatThrownBy(() -> parseText(example))
        .hasMessageContainingAll(
            "catalog_uri is missing",
            "oauth2_client_id is missing",
            "oauth2_client_secret is missing")
        .hasMessageNotContaining("known key");
    assertThat(
            parseText(
                example
                    .replace("\"catalog_uri\": \"\"", "\"catalog_uri\": \"https://lake.test\"")
                    .replace("\"oauth2\"", "\"none\"")))
        .isEqualTo(parse(OPEN));
  }

  @ParameterizedTest
  @ValueSource(strings = {"configuration.md", "catalogs.md"})
  void everyExampleInTheDocsIsValid(String page) throws IOException {
    List<String> examples =
        Pattern.compile("(?s)```json\n(.*?)```")
            .matcher(Files.readString(Path.of("../../docs", page)))
            .results()
            .map(example -> example.group(1).replaceAll("\\$\\{\\w+}", "set"))
            .toList();
    assertThat(examples)
        .isNotEmpty()
        .allSatisfy(example -> assertThat(parseText(example).catalogs()).isNotEmpty());
  }

  @Test
  void readsEveryKey() {
    Config config =
        parse(
            """
        'catalog_uri': 'https://lake.test/rest', 'warehouse': 'wh', 'catalog_alias': 'prod', 'auth_type': 'oauth2',
        'oauth2_client_id': 'id', 'oauth2_client_secret': 'hush', 'oauth2_scope': 'read', 'oauth2_server_uri': 'https://idp.test/token',
        'storage_region': 'eu-west-1', 'properties': {'prefix': 'p', 's3.path-style-access': true, 'unset': ' '},
        'state_dir': '../state', 'confirmation': 'client_prompt', 'time_zone': 'europe/paris',
        'rates': {'dollars_per_gib': 1.5, 'dollars_per_1000_requests': 2},
        'limits': {'ask_above_bytes': 0, 'ask_above_requests': 2, 'unasked_bytes_per_day': '3KB', 'refuse_above_bytes': '4 KiB',
          'refuse_above_requests': 5, 'bytes_per_day': '1.5gb', 'metadata_bytes': 7e3, 'max_rows': 8, 'export_bytes': 13, 'timeout_seconds': 9,
          'memory': '1TiB', 'workers': 3, 'spill_bytes': 11, 'cache_bytes': 12}
        """);
    assertThat(config.catalogs())
        .containsExactly(
            new CatalogConfig.Rest(
                "prod",
                URI.create("https://lake.test/rest"),
                Optional.of("wh"),
                new Auth.OAuth2(
                    Optional.of("id"),
                    "hush",
                    Optional.of("read"),
                    Optional.of(URI.create("https://idp.test/token"))),
                Optional.of("eu-west-1"),
                Optional.empty(),
                Map.of("prefix", "p", "s3.path-style-access", "true")));
    assertThat(config.stateDir()).isEqualTo(Path.of("/etc/state"));
    assertThat(config.confirmation()).isEqualTo(Config.Confirmation.CLIENT_PROMPT);
    assertThat(config.timeZone()).isEqualTo(ZoneId.of("Europe/Paris"));
    assertThat(config.rates()).isEqualTo(new Rates(1.5, 2));
    assertThat(config.limits())
        .isEqualTo(
            new Limits(
                0,
                2,
                3000,
                4096,
                5,
                1_500_000_000,
                7000,
                8,
                8,
                Duration.ofSeconds(9),
                1L << 40,
                3,
                11,
                12,
                13,
                LimitOverrides.NONE));
  }

  @Test
  void readsEachKindOfSignIn() {
    String uri = "'catalog_uri': 'https://lake.test', ";
    assertThat(rest(uri + "'auth_type': 'bearer', 'token': 'Bearer t1'").auth())
        .isEqualTo(new Auth.Bearer("t1"));
    assertThat(rest(uri + "'token': 't2'").auth()).isEqualTo(new Auth.Bearer("t2"));
    assertThat(rest(uri + "'auth_type': 'basic', 'username': 'ada', 'password': 'pw'").auth())
        .isEqualTo(new Auth.Basic("ada", "pw"));
    assertThat(rest(uri + "'auth_type': 'google'").auth()).isEqualTo(new Auth.Google());
    assertThat(rest(uri + "'auth_type': 'sigv4', 'aws_region': 'eu-west-1'").auth())
        .isEqualTo(new Auth.SigV4("eu-west-1", "execute-api"));
    assertThat(
            rest(uri
                    + "'auth_type': 'sigv4', 'aws_region': 'eu-west-1', 'sigv4_signing_name': 'glue'")
                .auth())
        .isEqualTo(new Auth.SigV4("eu-west-1", "glue"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      'endpoint_type': 'glue', 'aws_region': 'eu-west-1' | https://glue.eu-west-1.amazonaws.com/iceberg | eu-west-1 | glue
      'endpoint_type': 'GLUE', 'aws_region': 'cn-north-1' | https://glue.cn-north-1.amazonaws.com.cn/iceberg | cn-north-1 | glue
      'endpoint_type': 's3_tables', 'warehouse': 'arn:aws:s3tables:us-east-2:1:bucket/b' | https://s3tables.us-east-2.amazonaws.com/iceberg | us-east-2 | s3tables
      'catalog_uri': 'https://glue.us-gov-west-1.amazonaws.com/iceberg' | https://glue.us-gov-west-1.amazonaws.com/iceberg | us-gov-west-1 | glue
      """)
  void awsSettingsImplyOneAnother(String members, URI uri, String region, String service) {
    CatalogConfig.Rest catalog = rest("'auth_type': 'sigv4', " + members);
    assertThat(catalog.uri()).isEqualTo(uri);
    assertThat(catalog.auth()).isEqualTo(new Auth.SigV4(region, service));
    assertThat(catalog.likelyRegion()).contains(region);
  }

  @Test
  void knowsFivetranByItsHostName() {
    String members =
        "'catalog_uri': 'https://pack-dog.%s.polaris.fivetran.com/api/catalog/', 'oauth2_client_id': 'id', 'oauth2_client_secret': 's'";
    CatalogConfig.Rest catalog = rest(members.replace("%s", "us-west-2.aws"));
    assertThat(catalog.likelyRegion()).contains("us-west-2");
    assertThat(catalog.isPolaris()).isTrue();
    assertThat(((Auth.OAuth2) catalog.auth()).scope()).contains("PRINCIPAL_ROLE:ALL");
    assertThat(rest(members.replace("%s", "us-east4.gcp")).likelyRegion()).isEmpty();
  }

  @Test
  void readsSeveralCatalogsAndMetadataFiles() {
    List<CatalogConfig> catalogs =
        parse(
                """
        'catalogs': [{'catalog_alias': 'a', %s}, {'catalog_alias': 'b', 'tables': {
          'ns.plain': 'copy/v1.metadata.json',
          'ns.inner.moved': {'metadata': 's3://b/v2.metadata.json', 'relocate': {'hdfs://old/': 'here', '*': 's3://b/t'}}}}]
        """
                    .replace("%s", OPEN))
            .catalogs();
    assertThat(catalogs).extracting(CatalogConfig::alias).containsExactly("a", "b");
    assertThat(((CatalogConfig.MetadataFiles) catalogs.get(1)).tables())
        .isEqualTo(
            Map.of(
                List.of("ns", "plain"),
                    new CatalogConfig.MetadataFile("/etc/lake/copy/v1.metadata.json", Map.of()),
                List.of("ns", "inner", "moved"),
                    new CatalogConfig.MetadataFile(
                        "s3://b/v2.metadata.json",
                        Map.of("hdfs://old/", "/etc/lake/here", "*", "s3://b/t"))));
  }

  @ParameterizedTest
  @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
  void readsAFileAsPeopleSaveIt(Charset charset) {
    String saved =
        "\uFEFF{\r\n // Production\r\n \"_note\": \"ours\", \"catalog_uri\": \" https://lake.test// \", # Mind the slash\r\n \"auth_type\": \"NoNe\u00a0\", /* few */ \"limits\": {\"max_rows\": \" 5\",},\r\n}\r\n";
    assertThat(new ConfigLoader(environment).parse(saved.getBytes(charset), FILE))
        .isEqualTo(parse(OPEN + ", 'limits': {'max_rows': 5}"));
  }

  @Test
  void aVariableThatIsUnsetOrBlankGivesWayToItsDefault() {
    environment.putAll(Map.of("BLANK", " ", "HOST", "lake.test"));
    CatalogConfig.Rest catalog =
        rest(
            "'catalog_uri': 'https://${HOST:-other.test}', 'auth_type': '${BLANK:-}', 'oauth2_client_id': '${UNSET:-}', 'token': '${UNSET:-t}'");
    assertThat(catalog.uri()).hasToString("https://lake.test");
    assertThat(catalog.auth()).isEqualTo(new Auth.Bearer("t"));
  }

  /** The first release read these so. */
  @Test
  void aBlankVariableWithoutADefaultStillDecidesTheSignIn() {
    environment.put("BLANK", "");
    String uri = "'catalog_uri': 'https://lake.test', ";
    assertThat(rest(uri + "'auth_type': '${BLANK}'").auth()).isEqualTo(new Auth.None());
    assertThat(rest(uri + "'auth_type': '${BLANK}', 'token': 't'").auth())
        .isEqualTo(new Auth.None());
    assertThat(rest(uri + "'endpoint_type': '${BLANK}', 'aws_region': 'eu-west-1'").auth())
        .isEqualTo(new Auth.SigV4("eu-west-1", "execute-api"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"[]", "''", "null", "['']", "'${BLANK}'", "['${BLANK}']", "'${UNSET:-}'"})
  void aListThatComesToNothingNeverMeansAll(String nothing) {
    environment.put("BLANK", "");
    String members =
        ", 'access': {'allow': %1$s, 'rules': [{'callers': %1$s, 'allow': '*'}, {'groups': %1$s, 'allow': '*'}]}, 'limits': {'overrides': [{'groups': %1$s, 'except_callers': 'bo', 'max_rows': 1}]}";
    assertThatThrownBy(() -> parse(OPEN + members.formatted(nothing)))
        .hasMessageContainingAll(
            "access.allow is empty",
            "access.rules[0].callers is empty",
            "access.rules[1].groups is empty",
            "limits.overrides[0].groups is empty");
  }

  @Test
  void aBlankVariableInAnOverrideLeavesTheGeneralLimit() {
    environment.put("BLANK", "");
    Limits limits =
        parse(
                OPEN
                    + ", 'limits': {'bytes_per_day': 5, 'overrides': [{'callers': 'ana', 'bytes_per_day': '${BLANK}'}]}")
            .limits();
    assertThat(limits.forCaller("ana", Set.of()).bytesPerDay()).isEqualTo(5);
  }

  @Test
  void expandsVariablesOnce() {
    environment.putAll(Map.of("HOST", "lake.test", "TOKEN", "a$1${HOST}\\"));
    CatalogConfig.Rest catalog = rest("'catalog_uri': 'https://${HOST}/x', 'token': '${TOKEN}'");
    assertThat(catalog.uri()).hasToString("https://lake.test/x");
    assertThat(catalog.auth()).isEqualTo(new Auth.Bearer("a$1${HOST}\\"));
  }

  @Test
  void takesAProxyFromTheEnvironment() {
    environment.putAll(
        Map.of(
            "HTTPS_PROXY",
            "http://ada:p%40ss@proxy.test:3128/",
            "no_proxy",
            "other.test, .corp.test"));
    assertThat(rest(OPEN).properties())
        .isEqualTo(
            Map.of(
                "rest.client.proxy.hostname",
                "proxy.test",
                "rest.client.proxy.port",
                "3128",
                "rest.client.proxy.username",
                "ada",
                "rest.client.proxy.password",
                "p@ss"));
    for (String direct :
        List.of("https://lake.corp.test", "https://localhost:8181", "http://lake.test")) {
      assertThat(rest(OPEN.replace("https://lake.test", direct)).properties()).isEmpty();
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '`',
      textBlock =
          """
      OPEN, 'warehose': 'w' | warehose is not a known key (did you mean warehouse?)
      OPEN, 'limits': {'max_row': 1} | limits.max_row is not a known key (did you mean max_rows?)
      OPEN, 'limits': {'max_rows': 0} | limits.max_rows is "0", but must be a whole number from 1
      OPEN, 'limits': {'max_rows': 1.5} | but must be a whole number
      OPEN, 'limits': {'timeout_seconds': 1e30} | but must be a whole number
      OPEN, 'limits': {'cache_bytes': -1} | but must be a size such as
      OPEN, 'limits': {'cache_bytes': '1,5GB'} | but must be a size such as
      OPEN, 'limits': {'cache_bytes': '99999PiB'} | but must be a size such as
      OPEN, 'limits': {'memory': '1MB'} | and at least 16 MiB
      OPEN, 'limits': 5 | limits must be an object
      OPEN, 'rates': {'dollars_per_gib': -1} | a number that is not negative
      OPEN, 'warehouse': ['a'] | warehouse must be a single value
      OPEN, 'warehouse': '${NOPE}' | needs the environment variable NOPE
      OPEN, 'state_dir': 'a\\u0000b' | state_dir holds a NUL character
      OPEN, 'time_zone': 'Mars' | a zone name such as
      OPEN, 'confirmation': 'never' | one of elicit, client_prompt
      OPEN, 'tables': {'a.b': 'c'} | cannot stand beside catalog_uri
      OPEN, 'catalogs': [{OPEN}] | is iceberg_catalog for two catalogs
      OPEN, 'auth_type': 'none' | A key stands twice
      OPEN 'warehouse': 'w' | not valid JSON at line 1, column 58
      'catalogs': {'a': 1} | catalogs must be a list
      'catalogs': [{'auth_type': 'none'}] | catalogs[0].catalog_uri is missing
      'catalogs': [{OPEN}], 'token': 'for none of them' | - catalog_uri is missing
      'catalog_uri': 'lake.test', 'auth_type': 'none' | must start with https://
      'catalog_uri': 'https://lake test', 'auth_type': 'none' | catalog_uri is not a URL
      'catalog_uri': 'https://lake.test', 'auth_type': 'oauth' | one of oauth2, token_exchange, bearer, sigv4, basic, google, none
      'catalog_uri': 'https://lake.test', 'auth_type': 'basic' | password is missing
      'catalog_uri': 'https://lake.test', 'token': 'a\\nb' | token holds a line break
      'catalog_uri': 'https://lake.test', 'oauth2_client_id': 'id:hush' | oauth2_client_id holds a colon
      'endpoint_type': 'glue' | aws_region is missing
      'endpoint_type': 'glue', 'aws_region': 'x.test/' | must be a region such as us-east-1
      'endpoint_type': 's3_tables', 'aws_region': 'us-east-1' | needs the table bucket's ARN
      'tables': {'alone': 'x.json'} | tables.alone must be named namespace.table
      'tables': {'a.b': {}} | tables.a.b.metadata is missing
      """)
  void namesWhatIsWrong(String members, String message) {
    assertThatThrownBy(() -> parse(members.replace("OPEN", OPEN)))
        .isInstanceOfSatisfying(
            ExplorerException.class,
            e ->
                assertThat(e.text())
                    .startsWith("invalid_config:")
                    .contains(FILE.toString(), message));
  }

  @Test
  void refusesWhatIsNoConfigWithoutQuotingIt(@TempDir Path folder) throws IOException {
    ConfigLoader loader = new ConfigLoader(environment);
    assertThatThrownBy(() -> parseText("{\"token\": unquotedsecret}"))
        .hasMessageContaining("line 1")
        .hasMessageNotContaining("unquotedsecret")
        .hasNoCause();
    assertThatThrownBy(() -> parseText("```json\n{}\n```")).hasMessageContaining("Remove the ```");
    assertThatThrownBy(() -> parse("'limits': {'memory': NaN}"))
        .hasMessageContaining("plain number");
    assertThatThrownBy(() -> parseText("")).hasMessageContaining("must hold one JSON object");
    assertThatThrownBy(() -> parseText("[".repeat(100_000)))
        .hasMessageContaining("is not valid JSON");
    assertThatThrownBy(() -> loader.load(folder.resolve("none.json")))
        .hasMessageContaining("There is no config at");
    assertThatThrownBy(() -> loader.load(folder)).hasMessageContaining("Name a readable file");
    Path large = Files.write(folder.resolve("large.json"), new byte[(1 << 20) + 1]);
    assertThatThrownBy(() -> loader.load(large)).hasMessageContaining("over 1 MiB");
  }

  @Test
  void neverLooksInTheWorkingDirectory() {
    ConfigLoader loader = new ConfigLoader(environment);
    environment.put("XDG_CONFIG_HOME", ".");
    assertThat(loader.locate(Optional.empty()))
        .isEqualTo(Path.of("/home/ada/.config/iceberg-explorer/config.json"));
    environment.put("XDG_CONFIG_HOME", "/xdg");
    assertThat(loader.locate(Optional.empty()))
        .isEqualTo(Path.of("/xdg/iceberg-explorer/config.json"));
    environment.put("ICEBERG_EXPLORER_CONFIG", "/named.json");
    assertThat(loader.locate(Optional.empty())).isEqualTo(Path.of("/named.json"));
    assertThat(loader.locate(Optional.of(FILE))).isEqualTo(FILE);
  }

  private CatalogConfig.Rest rest(String members) {
    return (CatalogConfig.Rest) parse(members).catalogs().get(0);
  }

  private Config parse(String members) {
    return parseText("{" + members.replace('\'', '"') + "}");
  }

  private Config parseText(String text) {
    return new ConfigLoader(environment).parse(text.getBytes(UTF_8), FILE);
  }
}
