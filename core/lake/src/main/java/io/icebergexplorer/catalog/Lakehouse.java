package io.icebergexplorer.catalog;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * All catalogs, for one call. Each table is loaded afresh once per call, so that revoked access
 * also closes the cache. What the config's access rules keep from the caller is not there. Names
 * are matched exactly first, then without regard to case, as in SQL.
 */
public final class Lakehouse implements AutoCloseable {

  private final Catalogs catalogs;
  private final Call call;
  private final CallerAccess access;
  private final Map<String, LakeCatalog> ownCatalogs;
  private final Map<TableName, Relation> loaded = new ConcurrentHashMap<>();
  private final Set<TableName> inspected = ConcurrentHashMap.newKeySet();
  private final SeenNames seen;

  Lakehouse(Catalogs catalogs, Call call, CallerAccess access) {
    this.access = access;
    this.ownCatalogs = catalogs.connectAs(call.caller());
    this.seen = new SeenNames(ownCatalogs.keySet());
    this.catalogs = catalogs;
    this.call = call;
  }

  /** Splits a name from a tool's argument. */
  public static List<String> parse(String name) {
    return Optional.of(name)
        .filter(text -> text.length() <= 2000)
        .flatMap(Sql::parsePath)
        .orElseThrow(
            () ->
                ErrorCode.INVALID_ARGUMENT.error(
                    "Cannot read the name '"
                        + Words.shorten(name, 100)
                        + "'. Join its parts with dots, and put double quotes around a part that holds a dot."));
  }

  /** The top of each catalog, the default one first. */
  public List<NamespaceName> roots() {
    return catalogs.roots();
  }

  public NamespaceName root(String alias) {
    return rootNamed(alias)
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "There is no catalog %s. The config has: %s."
                        .formatted(
                            Words.shorten(alias, 100),
                            roots().stream().map(NamespaceName::toString).collect(joining(", ")))));
  }

  /** Finds the namespace {@code [alias.]level...}, or a catalog's top by its alias alone. */
  public NamespaceName namespace(List<String> path) {
    for (NamespaceName guess : readings(path)) {
      Optional<NamespaceName> found =
          guess.levels().isEmpty()
                  || ask(guess, catalog -> catalog.properties(guess.namespace())).isPresent()
              ? Optional.of(guess)
              : ignoringCase(guess);
      if (found.isPresent()) {
        return found.get();
      }
    }
    List<String> known =
        descendants(readings(path).get(0).withLevels(List.of()), NamespaceTree.ENOUGH).stream()
            .map(NamespaceName::toString)
            .toList();
    throw ErrorCode.NOT_FOUND.error(
        "There is no namespace %s.%s list_namespaces shows them all."
            .formatted(Sql.path(path), Nearest.hint(Sql.path(path), known)));
  }

  /** Who may do what in a Polaris catalog. */
  public List<CatalogRole> roles(NamespaceName root) {
    return ask(root, catalog -> catalog.roles(call.cancellation()))
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "Catalog "
                        + root
                        + " is not a Polaris catalog, so it cannot list its roles. Use its vendor's console."));
  }

  public List<NamespaceName> children(NamespaceName parent) {
    return seen.children(parent, listChildren(parent));
  }

  private List<NamespaceName> listChildren(NamespaceName parent) {
    return ask(parent, catalog -> catalog.namespaces(parent.namespace())).orElse(List.of()).stream()
        .map(child -> parent.withLevels(List.of(child.levels())))
        .sorted(Comparator.comparing(NamespaceName::toString))
        .toList();
  }

  /** The namespaces below one, level by level, until at least {@code enough} are found. */
  public List<NamespaceName> descendants(NamespaceName top, int enough) {
    return levels(children(top), enough).flatMap(List::stream).toList();
  }

  /**
   * These namespaces, then their children, and so on. A level is listed only once it is asked for.
   */
  Stream<List<NamespaceName>> levels(List<NamespaceName> first, int enough) {
    AtomicInteger found = new AtomicInteger();
    return Stream.iterate(
        first,
        level -> !level.isEmpty(),
        level ->
            found.addAndGet(level.size()) >= enough
                ? List.of()
                : eachReadable(level, this::children));
  }

  public Map<String, String> properties(NamespaceName namespace) {
    return Secrets.redact(
        ask(namespace, catalog -> catalog.properties(namespace.namespace())).orElse(Map.of()));
  }

  /** The tables and views directly in a namespace, sorted. */
  public List<TableName> tables(NamespaceName namespace) {
    return seen.tables(namespace, listTables(namespace));
  }

  private List<TableName> listTables(NamespaceName namespace) {
    if (namespace.levels().isEmpty()) {
      return List.of();
    }
    Set<String> names =
        new TreeSet<>(
            ask(namespace, catalog -> catalog.tables(namespace.namespace())).orElse(List.of()));
    names.addAll(ask(namespace, catalog -> catalog.views(namespace.namespace())));
    return names.stream().map(namespace::table).toList();
  }

  /** Lists what lies in several namespaces at once, passing over those that are off limits. */
  public <T> List<T> eachReadable(
      List<NamespaceName> namespaces, Function<NamespaceName, List<T>> listing) {
    return Parallel.map(
            call.cancellation(),
            namespaces,
            namespace -> {
              try {
                return listing.apply(namespace);
              } catch (ExplorerException e) {
                if (e.code() != ErrorCode.FORBIDDEN) {
                  throw e;
                }
                return List.<T>of();
              }
            })
        .stream()
        .flatMap(List::stream)
        .toList();
  }

  /** Loads the table that a tool's argument names, unless the catalog restricts its rows. */
  public LoadedTable table(String name) {
    Relation relation = load(parse(name));
    if (relation instanceof LoadedTable table) {
      table.checkUnrestricted();
      inspected.add(table.name());
      return table;
    }
    throw ErrorCode.INVALID_ARGUMENT.error(
        relation.name() + " is a view. load_table shows its definition; name one of its tables.");
  }

  public Relation load(List<String> path) {
    return find(path).orElseThrow(() -> notFound(path));
  }

  public Relation load(TableName name) {
    Relation relation = find(name).orElseThrow(() -> gone(name));
    inspected.add(name);
    return relation;
  }

  /** Loads a table for a list of many: with only so much history, and without keeping it. */
  public Relation glance(TableName name, History history) {
    return seen.outline(
        Parallel.run(call.cancellation(), () -> fetch(name, history))
            .orElseThrow(() -> gone(name)));
  }

  /** Finds the table or view {@code [alias.]level....name}. */
  public Optional<Relation> find(List<String> path) {
    String name = path.get(path.size() - 1);
    List<NamespaceName> guesses =
        readings(path.subList(0, path.size() - 1)).stream()
            .filter(guess -> !guess.levels().isEmpty())
            .toList();
    for (int i = 0; i < guesses.size(); i++) {
      try {
        Optional<Relation> found = find(guesses.get(i), name);
        if (found.isPresent()) {
          return found;
        }
      } catch (ExplorerException e) {
        // A name that starts with an alias is not the fault of the default catalog.
        if (i == 0 || call.cancellation().isCancelled()) {
          throw e;
        }
      }
    }
    return Optional.empty();
  }

  /**
   * Whether the caller may see less than the server can. A route that goes around this class must
   * then refuse.
   */
  public boolean isLimited() {
    return access.isLimited() || !ownCatalogs.isEmpty();
  }

  /** Whether the config may be keeping tables out of the listings. */
  public boolean hidesTables() {
    return access.hidesTables();
  }

  /** The tables that this call has opened outside SQL, to show their files or history. */
  public Set<TableName> inspected() {
    return Set.copyOf(inspected);
  }

  /** What this call has loaded or listed so far. Keep it beside a result that outlives the call. */
  public SourceTables sourceTables() {
    return new SourceTables(
        loaded.values().stream().map(SourceTables.Source::of).toList(),
        seen.outlines(),
        seen.listings(),
        access.fingerprint());
  }

  /** Throws unless the caller could make a kept result again, by their own load of each table. */
  public void checkStillVisible(SourceTables sources) {
    if (!isStillVisible(sources)) {
      throw ErrorCode.NOT_FOUND.error(
          "This is no longer available: a table that it was made from is gone, or your access has changed. Make it again.");
    }
  }

  /** Whether all that a kept result was made from is there for the caller now. */
  public boolean isStillVisible(SourceTables sources) {
    return (!isLimited() || sources.access().equals(access.fingerprint()))
        && all(sources.tables(), source -> isSame(source, this::find))
        && all(sources.listings(), this::isStillListed)
        && all(sources.outlines(), this::isSameAfresh);
  }

  /**
   * Throws unless a person can still load the tables that this call has loaded in their name. Their
   * access may have been revoked while the call waited for an approval.
   */
  public void checkStillLoadable() {
    if (ownCatalogs.isEmpty()) {
      return;
    }
    try (Lakehouse reconnected = new Lakehouse(catalogs, call, access)) {
      // An expired sign-in cannot be traded again, but the token that it was traded for is younger.
      Lakehouse now =
          call.caller().accessToken().filter(AccessToken::hasExpired).isPresent()
              ? this
              : reconnected;
      if (!all(sourceTables().tables(), now::isSameAfresh)) {
        throw ErrorCode.NOT_FOUND.error(
            "While this waited for an approval, one of its tables went away or your access changed. Call again.");
      }
    }
  }

  /** The failure, without the file paths that could hold values of a hidden column. */
  public ExplorerException withoutHiddenValues(ExplorerException failure) {
    return loaded.values().stream()
            .anyMatch(
                relation -> relation instanceof LoadedTable table && table.hidden().showInPaths())
        ? failure.reworded(HiddenColumns::withoutPaths)
        : failure;
  }

  /** Counts what the call has cached against the cache's cap. */
  @Override
  public void close() {
    ownCatalogs.values().forEach(LakeCatalog::close);
    catalogs.trimCache();
  }

  Lakehouse withoutAccessRules() {
    return new Lakehouse(catalogs, call, CallerAccess.EVERYTHING);
  }

  private <T> boolean all(List<T> items, Predicate<T> test) {
    return !Parallel.map(call.cancellation(), items, test::test).contains(false);
  }

  private boolean isSame(
      SourceTables.Source source, Function<TableName, Optional<Relation>> loader) {
    return rootNamed(source.catalog())
        .flatMap(root -> loader.apply(root.withLevels(source.namespace()).table(source.name())))
        .map(SourceTables.Source::of)
        .equals(Optional.of(source));
  }

  private boolean isSameAfresh(SourceTables.Source source) {
    return isSame(source, name -> fetch(name, History.CURRENT));
  }

  private boolean isStillListed(SourceTables.Listing listing) {
    return rootNamed(listing.catalog())
        .map(root -> root.withLevels(listing.namespace()))
        .map(
            parent ->
                listing.ofNamespaces()
                    ? listChildren(parent).stream().map(NamespaceName::levels)
                    : listTables(parent).stream().map(TableName::path))
        .filter(now -> now.collect(toSet()).containsAll(listing.paths()))
        .isPresent();
  }

  private LakeCatalog catalog(String alias) {
    LakeCatalog whole =
        Objects.requireNonNullElseGet(ownCatalogs.get(alias), () -> catalogs.shared(alias));
    return access.isLimited() ? new FilteredCatalog(alias, whole, access) : whole;
  }

  private Optional<Relation> fetch(TableName name, History history) {
    return catalogs.load(catalog(name.catalog()), name, history, call, access);
  }

  private Optional<Relation> find(NamespaceName guess, String name) {
    return find(guess.table(name))
        .or(
            () ->
                ignoringCase(guess)
                    .flatMap(
                        namespace ->
                            only(
                                listTables(namespace),
                                table -> table.name().equalsIgnoreCase(name)))
                    .flatMap(this::find));
  }

  private Optional<Relation> find(TableName name) {
    return Optional.ofNullable(loaded.get(name))
        .or(
            () ->
                Parallel.run(call.cancellation(), () -> fetch(name, History.WHOLE))
                    .map(fresh -> loaded.merge(name, fresh, (first, second) -> first)));
  }

  private static ExplorerException gone(TableName name) {
    return ErrorCode.NOT_FOUND.error(
        "Table " + name + " no longer exists. list_tables shows those that do.");
  }

  private ExplorerException notFound(List<String> path) {
    NamespaceName top = readings(path).get(0).withLevels(List.of());
    List<TableName> known =
        eachReadable(
            descendants(top, NamespaceTree.ENOUGH).stream().limit(NamespaceTree.ENOUGH).toList(),
            this::tables);
    String name = path.get(path.size() - 1);
    List<TableName> sameName =
        known.stream().filter(table -> table.name().equalsIgnoreCase(name)).toList();
    List<TableName> alike =
        known.stream()
            .filter(table -> Nearest.to(name, List.of(table.name())).isPresent())
            .toList();
    List<TableName> candidates = sameName.isEmpty() ? alike : sameName;
    String hint =
        Nearest.to(Sql.path(path), candidates, TableName::toString)
            .or(() -> Nearest.to(name, candidates, TableName::name))
            .map(table -> " Did you mean " + table + "?")
            .orElse("");
    return ErrorCode.NOT_FOUND.error(
        "There is no table %s.%s Tables are named namespace.table; list_tables shows them."
            .formatted(Words.shorten(Sql.path(path), 200), hint));
  }

  /** A path that starts with an alias may mean that catalog, or a namespace of the default one. */
  private List<NamespaceName> readings(List<String> path) {
    Optional<NamespaceName> aliased =
        path.stream()
            .findFirst()
            .flatMap(this::rootNamed)
            .map(root -> root.withLevels(path.subList(1, path.size())));
    NamespaceName plain = roots().get(0).withLevels(path);
    return aliased
        .map(
            first ->
                first.levels().isEmpty() && !plain.showsCatalog()
                    ? List.of(plain, first)
                    : List.of(first, plain))
        .orElse(List.of(plain));
  }

  private Optional<NamespaceName> rootNamed(String alias) {
    return roots().stream().filter(root -> root.catalog().equalsIgnoreCase(alias)).findFirst();
  }

  private Optional<NamespaceName> ignoringCase(NamespaceName guess) {
    Optional<NamespaceName> found = Optional.of(guess.withLevels(List.of()));
    for (String level : guess.levels()) {
      List<NamespaceName> children = found.map(this::listChildren).orElse(List.of());
      found =
          only(children, child -> lastLevel(child).equals(level))
              .or(() -> only(children, child -> lastLevel(child).equalsIgnoreCase(level)));
    }
    return found;
  }

  private static String lastLevel(NamespaceName namespace) {
    return namespace.levels().get(namespace.levels().size() - 1);
  }

  private static <T> Optional<T> only(List<T> items, Predicate<T> test) {
    return Optional.of(items.stream().filter(test).toList())
        .filter(matches -> matches.size() == 1)
        .map(matches -> matches.get(0));
  }

  private <T> T ask(NamespaceName where, Function<LakeCatalog, T> request) {
    return Parallel.run(call.cancellation(), () -> request.apply(catalog(where.catalog())));
  }
}
