package io.icebergexplorer.catalog;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.AccessConfig;
import io.icebergexplorer.config.Auth;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.storage.DataAccess;
import io.icebergexplorer.storage.MetadataFileIO;
import io.icebergexplorer.storage.Stores;
import io.icebergexplorer.storage.TableStorage;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** The configured catalogs, and what their calls share. */
public final class Catalogs implements AutoCloseable {
  private final Map<String, CatalogConfig> byAlias = new LinkedHashMap<>();
  private final Map<String, LakeCatalog> shared = new HashMap<>();
  private final AccessConfig access;
  private final Stores stores = new Stores();
  private final Manifests.Memory manifests = new Manifests.Memory();
  private final DiskCache cache;

  public Catalogs(Config settings, DiskCache cache) {
    this.cache = cache;
    this.access = settings.access();
    for (CatalogConfig config : settings.catalogs()) {
      byAlias.put(config.alias(), config);
      if (!config.isReachedAsCaller()) {
        shared.put(
            config.alias(),
            config instanceof CatalogConfig.Rest rest
                ? new RestLakeCatalog(rest)
                : new MetadataFileCatalog((CatalogConfig.MetadataFiles) config, stores, cache));
      }
    }
  }

  /** The catalogs as one call sees them. */
  public Lakehouse open(Call call) {
    return new Lakehouse(this, call, CallerAccess.of(access, call.caller()));
  }

  /** The way to read data files. Only the gate may hold it. */
  public DataAccess dataAccess() {
    return stores.dataAccess();
  }

  @Override
  public void close() {
    shared.values().forEach(LakeCatalog::close);
    stores.close();
  }

  /** The top of each catalog, the default one first. */
  List<NamespaceName> roots() {
    return byAlias.keySet().stream()
        .map(alias -> new NamespaceName(alias, List.of(), byAlias.size() > 1))
        .toList();
  }

  void trimCache() {
    cache.makeRoom(0);
  }

  /**
   * New connections in a caller's name, by alias, for the catalogs that are reached so. Each call
   * has its own, so that the identity provider is asked every time and what it revokes ends at
   * once.
   */
  Map<String, LakeCatalog> connectAs(Caller caller) {
    Map<String, LakeCatalog> own = new HashMap<>();
    for (CatalogConfig config : byAlias.values()) {
      if (config instanceof CatalogConfig.Rest rest
          && rest.auth() instanceof Auth.TokenExchange auth) {
        own.put(
            rest.alias(),
            new RestLakeCatalog(
                rest, () -> new TokenExchange(rest, auth).sessionProperties(caller)));
      }
    }
    return own;
  }

  LakeCatalog shared(String alias) {
    return requireNonNull(shared.get(alias));
  }

  Optional<Relation> load(
      LakeCatalog catalog, TableName name, History history, Call call, CallerAccess access) {
    return catalog
        .table(name.identifier(), history, call)
        .<Relation>map(
            entry -> {
              TableSupport.check(name, entry.metadata());
              String identity =
                  name.catalog()
                      + "/"
                      + entry.metadata().uuid()
                      + (entry.cachedPerCaller() ? "/" + call.caller().name() : "");
              TableStorage storage =
                  new TableStorage(
                      name.toString(),
                      identity,
                      stores,
                      entry.access(),
                      () ->
                          catalog
                              .table(name.identifier(), History.WHOLE, call)
                              .orElse(entry)
                              .access());
              return new LoadedTable(
                  name,
                  entry,
                  new HiddenColumns(name, entry.metadata(), access),
                  storage,
                  new MetadataFileIO(storage, cache, call),
                  manifests);
            })
        .or(
            () ->
                catalog
                    .view(name.identifier())
                    .map(
                        view ->
                            new ViewAccess(
                                    new LoadedView(name, view),
                                    access,
                                    table -> catalog.table(table, History.CURRENT, call))
                                .checked()));
  }
}
