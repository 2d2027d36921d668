package io.icebergexplorer.config;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;

/**
 * Everything that the config file says.
 *
 * @param catalogs the first one is the default
 * @param stateDir holds the cache and the ledger
 * @param timeZone the zone in which SQL runs
 */
public record Config(
    List<CatalogConfig> catalogs,
    Path stateDir,
    Confirmation confirmation,
    Limits limits,
    Rates rates,
    ZoneId timeZone,
    HealthConfig health,
    AdviceConfig advice,
    ServerConfig server,
    EnginesConfig engines,
    AccessConfig access) {

  /** How the person is asked when the client cannot show the server's own question. */
  public enum Confirmation {
    ELICIT,
    CLIENT_PROMPT
  }
}
