package io.icebergexplorer.config;

import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One catalog: a REST service, or a list of metadata files. */
public sealed interface CatalogConfig {
  String alias();

  Optional<String> storageRegion();

  /** Passed to Iceberg as they are. */
  Map<String, String> properties();

  /** Whether it is reached as the person who calls, and not with one identity for all. */
  default boolean isReachedAsCaller() {
    return this instanceof Rest rest && rest.auth() instanceof Auth.TokenExchange;
  }

  /**
   * A catalog behind Iceberg's REST protocol.
   *
   * @param likelyRegion the storage region that its address suggests, for when nobody names one
   */
  record Rest(
      String alias,
      URI uri,
      Optional<String> warehouse,
      Auth auth,
      Optional<String> storageRegion,
      Optional<String> likelyRegion,
      Map<String, String> properties)
      implements CatalogConfig {
    /** Whether it has Polaris's management API beside it. */
    public boolean isPolaris() {
      // Snowflake Horizon, which alone takes no client id, has Polaris's path and roles of its own.
      return Vendors.isPolaris(uri)
          && !(auth instanceof Auth.OAuth2 oauth && oauth.clientId().isEmpty());
    }
  }

  /** Tables named one by one in the config, keyed by namespace levels and then the table's name. */
  record MetadataFiles(
      String alias,
      Map<List<String>, MetadataFile> tables,
      Optional<String> storageRegion,
      Map<String, String> properties)
      implements CatalogConfig {}

  /**
   * A table's metadata file.
   *
   * @param location an absolute path or a URL
   * @param relocate from a prefix of the recorded paths to where those files are now; {@code *}
   *     stands for the table's recorded location
   */
  record MetadataFile(String location, Map<String, String> relocate) {}
}
