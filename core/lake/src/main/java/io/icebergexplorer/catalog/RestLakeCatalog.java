package io.icebergexplorer.catalog;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.config.Hosts;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.storage.StorageAccess;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.exceptions.ValidationException;
import org.apache.iceberg.rest.Endpoint;
import org.apache.iceberg.rest.RESTResponse;
import org.apache.iceberg.rest.RESTUtil;
import org.apache.iceberg.rest.responses.GetNamespaceResponse;
import org.apache.iceberg.rest.responses.ListNamespacesResponse;
import org.apache.iceberg.rest.responses.ListTablesResponse;
import org.apache.iceberg.rest.responses.LoadViewResponse;
import org.apache.iceberg.view.ViewMetadata;

/** A REST catalog, with allowance for the ways in which real ones bend the spec. */
final class RestLakeCatalog implements LakeCatalog {
  private static final int MOST_PAGES = 10_000;

  private final CatalogConfig.Rest config;
  private final RestConnection connection;

  RestLakeCatalog(CatalogConfig.Rest config) {
    this(config, () -> RestProperties.of(config));
  }

  RestLakeCatalog(CatalogConfig.Rest config, Supplier<Map<String, String>> sessionProperties) {
    this.config = config;
    this.connection = new RestConnection(config, sessionProperties);
  }

  @Override
  public Optional<List<Namespace>> namespaces(Namespace parent) {
    // At the top, a 404 can only mean a wrong address or prefix.
    return parent.isEmpty()
        ? Optional.of(connection.require(rest -> children(rest, parent)))
        : connection.find(
            rest -> unless(Set.of(400, 406), () -> children(rest, parent)).orElse(List.of()));
  }

  @Override
  public Optional<Map<String, String>> properties(Namespace namespace) {
    return connection
        .find(
            rest ->
                rest.mayServe(Endpoint.V1_LOAD_NAMESPACE)
                    ? unlessTooDeep(
                        namespace,
                        () ->
                            rest.get(
                                    rest.paths().namespace(namespace),
                                    Map.of(),
                                    GetNamespaceResponse.class)
                                .properties())
                    : unlessTooDeep(namespace, () -> names(rest, rest.paths().tables(namespace)))
                        .map(tables -> Map.<String, String>of()))
        .flatMap(Function.identity());
  }

  @Override
  public Optional<List<String>> tables(Namespace namespace) {
    return connection.find(rest -> names(rest, rest.paths().tables(namespace)));
  }

  @Override
  public List<String> views(Namespace namespace) {
    return ifViewsServed(Endpoint.V1_LIST_VIEWS, rest -> names(rest, rest.paths().views(namespace)))
        .orElse(List.of());
  }

  @Override
  public Optional<ViewMetadata> view(TableIdentifier view) {
    return ifViewsServed(
        Endpoint.V1_LOAD_VIEW,
        rest -> rest.get(rest.paths().view(view), Map.of(), LoadViewResponse.class).metadata());
  }

  @Override
  public Optional<TableEntry> table(TableIdentifier table, History history, Call call) {
    return connection
        .find(rest -> unlessTooDeep(table.namespace(), () -> load(rest, table, history)))
        .flatMap(Function.identity());
  }

  @Override
  public Optional<List<CatalogRole>> roles(Cancellation cancellation) {
    return config.isPolaris()
        ? Optional.of(new PolarisRoles(config, connection, cancellation).list())
        : Optional.empty();
  }

  @Override
  public void close() {
    connection.close();
  }

  /**
   * A catalog that cannot vend keys, or not to this user, refuses the request that asks for them.
   */
  private TableEntry load(RestSession rest, TableIdentifier table, History history) {
    Map<String, String> delegation =
        history == History.WHOLE ? RestProperties.delegation(rest.properties()) : Map.of();
    try {
      try {
        return entry(rest, table, rest.loadTable(table, history, delegation), Optional.empty());
      } catch (Refusal e) {
        if ((delegation.isEmpty() && history != History.CURRENT)
            || !Set.of(400, 403, 422).contains(Refusal.statusOf(e))) {
          throw e;
        }
        return entry(
            rest,
            table,
            rest.loadTable(table, history == History.CURRENT ? History.RECENT : history, Map.of()),
            Optional.of(ExplorerException.rootMessage(e)));
      }
    } catch (IllegalArgumentException | UnsupportedOperationException | ValidationException e) {
      throw TableSupport.unreadable(table.toString(), e);
    }
  }

  private TableEntry entry(
      RestSession rest, TableIdentifier table, TableReply loaded, Optional<String> whyNoKeys) {
    Secrets.rememberVended(loaded.config());
    Map<String, String> properties =
        RestProperties.storage(config, rest.properties(), loaded.config());
    StorageAccess access =
        new StorageAccess(
            properties,
            RestProperties.credentials(loaded.credentials()),
            RestProperties.storageAddresses(config),
            Optional.of(RemoteSigner.of(connection, rest, table, loaded, properties)),
            Map.of(),
            Hosts.isLoopback(config.uri()),
            whyNoKeys);
    Optional<ServerPlanner> planner = Optional.empty();
    if ("server".equalsIgnoreCase(properties.get("scan-planning-mode"))) {
      Map<String, String> headers = new HashMap<>(RestProperties.delegation(rest.properties()));
      headers.putAll(RestProperties.tableToken(loaded));
      planner = Optional.of(new ServerPlanner(connection, table, headers));
    }
    return new TableEntry(
        loaded.table(),
        access,
        planner,
        loaded.restricted(),
        config.isReachedAsCaller() && !RestProperties.hasStorageKeys(config, loaded));
  }

  private static List<Namespace> children(RestSession rest, Namespace parent) {
    // The client encodes query values itself, so the separator goes in unencoded.
    String separator =
        RESTUtil.decodeString(rest.properties().getOrDefault("namespace-separator", "%1F"));
    Map<String, String> query =
        parent.isEmpty() ? Map.of() : Map.of("parent", String.join(separator, parent.levels()));
    // A server that ignores the parent would otherwise make namespaces their own children.
    return pages(
            rest,
            rest.paths().namespaces(),
            query,
            ListNamespacesResponse.class,
            ListNamespacesResponse::namespaces,
            ListNamespacesResponse::nextPageToken)
        .stream()
        .filter(child -> child.length() > parent.length())
        .toList();
  }

  private static List<String> names(RestSession rest, String path) {
    return pages(
            rest,
            path,
            Map.of(),
            ListTablesResponse.class,
            ListTablesResponse::identifiers,
            ListTablesResponse::nextPageToken)
        .stream()
        .map(TableIdentifier::name)
        .toList();
  }

  private static <R extends RESTResponse, T> List<T> pages(
      RestSession rest,
      String path,
      Map<String, String> query,
      Class<R> type,
      Function<R, List<T>> items,
      Function<R, String> nextToken) {
    Map<String, String> parameters = new HashMap<>(query);
    Optional.ofNullable(rest.properties().get("rest-page-size"))
        .ifPresent(size -> parameters.put("pageSize", size));
    Set<T> all = new LinkedHashSet<>();
    Set<String> tokens = new HashSet<>();
    // The first page's token is empty, so an empty one at the end stops the loop as a repeat.
    for (String token = ""; token != null && tokens.add(token); ) {
      if (tokens.size() > MOST_PAGES) {
        throw ErrorCode.LIMIT_EXCEEDED.error(
            "The catalog sent over "
                + MOST_PAGES
                + " pages of one list. Raise rest-page-size in the config's properties.");
      }
      parameters.put("pageToken", token);
      R page = rest.get(path, parameters, type);
      all.addAll(items.apply(page));
      token = nextToken.apply(page);
    }
    return List.copyOf(all);
  }

  /** Catalogs without views refuse these requests in many ways, none of which is a fault. */
  private <T> Optional<T> ifViewsServed(Endpoint endpoint, Function<RestSession, T> work) {
    return connection
        .find(
            rest ->
                rest.mayServe(endpoint)
                    ? unless(Set.of(400, 403, 405, 406, 501), () -> work.apply(rest))
                    : Optional.<T>empty())
        .flatMap(Function.identity());
  }

  /** Catalogs without nesting, such as Glue, answer 400 to a name of several levels. */
  private static <T> Optional<T> unlessTooDeep(Namespace namespace, Supplier<T> request) {
    return unless(namespace.length() > 1 ? Set.of(400) : Set.of(), request);
  }

  private static <T> Optional<T> unless(Set<Integer> statuses, Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (Refusal e) {
      if (statuses.contains(Refusal.statusOf(e))) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
