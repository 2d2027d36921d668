package io.icebergexplorer.config;

import java.nio.file.Path;
import java.time.ZoneId;
import java.util.List;
import java.util.Set;

/**
 * Everything that the config file says.
 *
 * @param catalogs the first one is the default
 * @param stateDir holds the cache and the ledger
 * @param timeZone the zone in which SQL runs
 * @param semanticModels Apache Ossie files
 */
public record Config(
    List<CatalogConfig> catalogs,
    Path stateDir,
    Confirmation confirmation,
    Limits limits,
    LedgerConfig ledger,
    Rates rates,
    ZoneId timeZone,
    HealthConfig health,
    AdviceConfig advice,
    ServerConfig server,
    List<Path> semanticModels,
    EnginesConfig engines,
    AccessConfig access) {

  /** How the person is asked when the client cannot show the server's own question. */
  public enum Confirmation {
    ELICIT,
    CLIENT_PROMPT
  }

  /** The config as it holds for one caller, who may have limits of their own. */
  public Config forCaller(String caller, Set<String> groups) {
    return new Config(
        catalogs,
        stateDir,
        confirmation,
        limits.forCaller(caller, groups),
        ledger,
        rates,
        timeZone,
        health,
        advice,
        server,
        semanticModels,
        engines,
        access);
  }
}
