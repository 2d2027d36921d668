package io.icebergexplorer.catalog;

import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cancellation;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.view.ViewMetadata;

/** A catalog without the tables, views and namespaces that are denied to one caller. */
record FilteredCatalog(String alias, LakeCatalog whole, CallerAccess access)
    implements LakeCatalog {
  private static final Pattern PLAIN_NAME = Pattern.compile("[A-Za-z0-9_-]+");

  @Override
  public Optional<List<Namespace>> namespaces(Namespace parent) {
    return ifShown(parent, () -> whole.namespaces(parent))
        .map(
            children ->
                children.stream()
                    .filter(child -> access.showsNamespace(alias, levels(child)))
                    .toList());
  }

  @Override
  public Optional<Map<String, String>> properties(Namespace namespace) {
    return ifShown(namespace, () -> whole.properties(namespace));
  }

  @Override
  public Optional<List<String>> tables(Namespace namespace) {
    return ifShown(namespace, () -> whole.tables(namespace)).map(names -> shown(namespace, names));
  }

  @Override
  public List<String> views(Namespace namespace) {
    return shown(
        namespace, ifShown(namespace, () -> Optional.of(whole.views(namespace))).orElse(List.of()));
  }

  @Override
  public Optional<TableEntry> table(TableIdentifier table, History history, Call call) {
    return ifShown(
        table,
        () -> tables(table.namespace()).orElse(List.of()),
        () -> whole.table(table, history, call));
  }

  @Override
  public Optional<ViewMetadata> view(TableIdentifier view) {
    return ifShown(view, () -> views(view.namespace()), () -> whole.view(view));
  }

  @Override
  public Optional<List<CatalogRole>> roles(Cancellation cancellation) {
    return whole
        .roles(cancellation)
        .map(
            roles ->
                roles.stream()
                    .map(
                        role ->
                            new CatalogRole(
                                role.name(),
                                role.grants().stream().filter(this::isShown).toList(),
                                role.holders()))
                    .toList());
  }

  private boolean isShown(CatalogRole.Grant grant) {
    return switch (grant.type()) {
      case "table", "view" -> access.showsTable(alias, grant.path());
      default -> access.showsNamespace(alias, grant.path());
    };
  }

  private List<String> shown(Namespace namespace, List<String> names) {
    return names.stream().filter(name -> access.showsTable(alias, path(namespace, name))).toList();
  }

  /**
   * A catalog may answer to other spellings than a pattern knows, as Nessie does to {@code t@main}.
   * So a name that is not plain counts only if the catalog lists it so.
   */
  private <T> Optional<T> ifShown(
      TableIdentifier table, Supplier<List<String>> listing, Supplier<Optional<T>> request) {
    return access.showsTable(alias, path(table.namespace(), table.name()))
            && (isPlain(table.name()) || listing.get().contains(table.name()))
        ? ifShown(table.namespace(), request)
        : Optional.empty();
  }

  private <T> Optional<T> ifShown(Namespace namespace, Supplier<Optional<T>> request) {
    return access.showsNamespace(alias, levels(namespace)) && isPlainOrListed(namespace)
        ? request.get()
        : Optional.empty();
  }

  private boolean isPlainOrListed(Namespace namespace) {
    return levels(namespace).stream().allMatch(FilteredCatalog::isPlain)
        || namespaces(Namespace.of(Arrays.copyOf(namespace.levels(), namespace.length() - 1)))
            .orElse(List.of())
            .contains(namespace);
  }

  private static boolean isPlain(String name) {
    return PLAIN_NAME.matcher(name).matches();
  }

  private static List<String> levels(Namespace namespace) {
    return List.of(namespace.levels());
  }

  private static List<String> path(Namespace namespace, String name) {
    return Stream.concat(levels(namespace).stream(), Stream.of(name)).toList();
  }
}
