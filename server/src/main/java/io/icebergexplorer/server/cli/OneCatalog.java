package io.icebergexplorer.server.cli;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import java.util.List;

/** A config without its other catalogs. */
record OneCatalog(ConfigSource source, String alias) implements ConfigSource {
  @Override
  public Config load() {
    return narrow(source.load());
  }

  @Override
  public Config preview() {
    return narrow(source.preview());
  }

  @Override
  public void close() {
    source.close();
  }

  private Config narrow(Config config) {
    List<CatalogConfig> named =
        config.catalogs().stream()
            .filter(catalog -> catalog.alias().equalsIgnoreCase(alias))
            .toList();
    if (named.isEmpty()) {
      throw ErrorCode.INVALID_CONFIG.error(
          "The config has no catalog %s. Give --catalog one of: %s."
              .formatted(
                  alias,
                  config.catalogs().stream().map(CatalogConfig::alias).collect(joining(", "))));
    }
    return new Config(
        named,
        config.stateDir(),
        config.confirmation(),
        config.limits(),
        config.ledger(),
        config.rates(),
        config.timeZone(),
        config.health(),
        config.advice(),
        config.server(),
        config.semanticModels(),
        config.engines(),
        config.access());
  }
}
