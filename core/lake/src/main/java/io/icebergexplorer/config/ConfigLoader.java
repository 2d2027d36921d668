package io.icebergexplorer.config;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;

public final class ConfigLoader {
  static final String VARIABLE = "ICEBERG_EXPLORER_CONFIG";

  private final Map<String, String> environment;

  public ConfigLoader(Map<String, String> environment) {
    this.environment = environment;
  }

  /** The file named on the command line, else by the environment, else the user's own. */
  public Path locate(Optional<Path> named) {
    return named
        .or(
            () ->
                Optional.ofNullable(environment.get(VARIABLE))
                    .filter(path -> !path.isBlank())
                    .map(Path::of))
        .orElseGet(() -> UserFolders.configFile(environment))
        .toAbsolutePath();
  }

  public Config load(Path file) {
    return parse(ConfigFile.bytes(file), file);
  }

  /**
   * The config with one catalog: its own of this alias, else PyIceberg's of this name. The limits
   * hold either way, and the user's default file need not exist.
   */
  public Config loadWithCatalog(Path file, String name) {
    boolean absent = file.equals(UserFolders.configFile(environment)) && Files.notExists(file);
    JsonNode tree =
        absent ? Json.MAPPER.createObjectNode() : ConfigFile.tree(ConfigFile.bytes(file), file);
    return read(
        tree, file, false, root -> List.of(choose(catalogs(root, file, false), name, file)));
  }

  /** Reads {@code content} as if it were saved at {@code file}. */
  public Config parse(byte[] content, Path file) {
    return read(ConfigFile.tree(content, file), file, true, root -> catalogs(root, file, true));
  }

  private Config read(
      JsonNode tree,
      Path file,
      boolean allCatalogs,
      Function<ConfigObject, List<CatalogConfig>> reader) {
    Path folder = folder(file);
    ConfigObject root = new ConfigObject(tree, environment);
    List<CatalogConfig> catalogs = reader.apply(root);
    Config config =
        new Config(
            catalogs,
            root.path("state_dir", folder).orElseGet(() -> UserFolders.stateDir(environment)),
            root.choice("confirmation", Config.Confirmation.ELICIT),
            Limits.read(root.object("limits")),
            LedgerConfig.read(root.object("ledger")),
            Rates.read(root.object("rates")),
            root.parsed(
                "time_zone",
                ZoneId.of("UTC"),
                "a zone name such as Europe/Paris",
                ConfigLoader::zone),
            HealthConfig.read(root),
            AdviceConfig.read(root, folder),
            ServerConfig.read(root, folder),
            root.texts("semantic_models").stream()
                .map(name -> UserFolders.resolve(folder, name))
                .toList(),
            EnginesConfig.read(
                root,
                allCatalogs ? catalogs.stream().map(CatalogConfig::alias).toList() : List.of()),
            AccessConfig.read(root.object("access")));
    finish(root, file.toString());
    return config;
  }

  private CatalogConfig choose(List<CatalogConfig> own, String name, Path file) {
    return own.stream()
        .filter(catalog -> catalog.alias().equalsIgnoreCase(name))
        .findFirst()
        .orElseGet(
            () -> {
              PyIcebergSettings python = new PyIcebergSettings(environment);
              Map<String, String> settings =
                  python
                      .catalog(name)
                      .orElseThrow(
                          () ->
                              unknown(
                                  name,
                                  Stream.concat(
                                          own.stream().map(CatalogConfig::alias),
                                          python.names().stream())
                                      .toList()));
              ConfigObject entry =
                  ConfigObject.literal(PyIcebergCatalog.toConfig(name, settings), environment);
              CatalogConfig catalog = new CatalogConfigReader(entry, folder(file)).read();
              finish(entry, "PyIceberg's catalog " + name);
              return catalog;
            });
  }

  private static ExplorerException unknown(String name, List<String> known) {
    return ErrorCode.INVALID_CONFIG.error(
        "There is no catalog "
            + Words.shorten(name, 100)
            + " in the config, in .pyiceberg.yaml (in $PYICEBERG_HOME or your home folder) or in PYICEBERG_CATALOG__ variables. "
            + (known.isEmpty()
                ? "Add it to one of them."
                : "Give --catalog one of: " + Words.list(known, 20) + "."));
  }

  private static void finish(ConfigObject root, String source) {
    List<String> problems = root.finish().stream().distinct().toList();
    if (!problems.isEmpty()) {
      throw ErrorCode.INVALID_CONFIG.error(
          "Fix " + source + ":\n- " + String.join("\n- ", problems));
    }
  }

  private static List<CatalogConfig> catalogs(ConfigObject root, Path file, boolean required) {
    CatalogConfigReader top = new CatalogConfigReader(root, folder(file));
    List<CatalogConfig> catalogs = new ArrayList<>();
    if (top.isPresent() || (required && !root.has("catalogs"))) {
      catalogs.add(top.read());
    }
    if (root.has("catalogs")) {
      root.objects("catalogs")
          .forEach(entry -> catalogs.add(new CatalogConfigReader(entry, folder(file)).read()));
    }
    Set<String> aliases = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    for (CatalogConfig catalog : catalogs) {
      if (!aliases.add(catalog.alias())) {
        root.problem(
            "catalog_alias", "is " + catalog.alias() + " for two catalogs: give each its own");
      }
    }
    return List.copyOf(catalogs);
  }

  private static Path folder(Path file) {
    return requireNonNull(file.toAbsolutePath().getParent());
  }

  private static Optional<ZoneId> zone(String name) {
    return ZoneId.getAvailableZoneIds().stream()
        .filter(name::equalsIgnoreCase)
        .findFirst()
        .map(ZoneId::of);
  }
}
