package io.icebergexplorer.catalog;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.icebergexplorer.config.Auth;
import io.icebergexplorer.config.CatalogConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Goes the way of a first query through one catalog, to the first step that fails. It reads no
 * rows.
 */
public final class CatalogCheck {
  private static final int NAMESPACES_AT_ONCE = 50;
  private static final int MOST_TABLES = 10;

  public enum Step {
    SIGN_IN,
    CATALOG,
    TABLE,
    STORAGE
  }

  public sealed interface StepResult {
    Step step();

    /** What was found. */
    record Passed(Step step, String detail) implements StepResult {}

    /** Why there was nothing to try. */
    record Skipped(Step step, String reason) implements StepResult {}

    /** The failure, which names its fix. */
    record Failed(Step step, ExplorerException failure) implements StepResult {}
  }

  private final CatalogConfig config;
  private final Lakehouse lakehouse;
  private final List<StepResult> outcomes = new ArrayList<>();

  private CatalogCheck(CatalogConfig config, Lakehouse lakehouse) {
    this.config = config;
    this.lakehouse = lakehouse;
  }

  /** Tries the named table, or else the first one that has a snapshot. */
  public static List<StepResult> run(
      CatalogConfig config, Optional<String> table, Lakehouse lakehouse) {

    CatalogCheck check = new CatalogCheck(config, lakehouse);
    check
        .catalog(table.isPresent())
        .flatMap(namespaces -> check.table(namespaces, table))
        .ifPresent(check::storage);
    return List.copyOf(check.outcomes);
  }

  private Optional<List<NamespaceName>> catalog(boolean tableIsNamed) {
    try {
      List<NamespaceName> namespaces = lakehouse.children(lakehouse.root(config.alias()));
      signedIn();
      String where =
          config instanceof CatalogConfig.Rest rest ? " at " + rest.uri() : " of metadata files";
      outcomes.add(
          new StepResult.Passed(
              Step.CATALOG, Words.count(namespaces.size(), "top-level namespace") + where));
      return Optional.of(namespaces);
    } catch (ExplorerException e) {
      if (e.code() == ErrorCode.UNAUTHORIZED || e.getCause() instanceof SignInFailure) {
        outcomes.add(new StepResult.Failed(Step.SIGN_IN, e));
        return Optional.empty();
      }
      // A user may be granted one table, and no listing.
      if (tableIsNamed && e.code() == ErrorCode.FORBIDDEN) {
        outcomes.add(new StepResult.Skipped(Step.CATALOG, "this user may not list its namespaces"));
        return Optional.of(List.of());
      }
      outcomes.add(new StepResult.Failed(Step.CATALOG, e));
      return Optional.empty();
    }
  }

  private void signedIn() {
    if (config instanceof CatalogConfig.Rest rest && !(rest.auth() instanceof Auth.None)) {
      outcomes.add(
          new StepResult.Passed(
              Step.SIGN_IN,
              "auth_type "
                  + (rest.isReachedAsCaller()
                      ? "token_exchange"
                      : rest.auth().getClass().getSimpleName().toLowerCase(Locale.ROOT))
                  + " is accepted"));
    }
  }

  private Optional<LoadedTable> table(List<NamespaceName> namespaces, Optional<String> named) {
    try {
      Optional<LoadedTable> table = named.map(lakehouse::table).or(() -> anyTable(namespaces));
      outcomes.add(
          table
              .<StepResult>map(
                  found ->
                      new StepResult.Passed(
                          Step.TABLE,
                          found.name() + ", format version " + found.metadata().formatVersion()))
              .orElse(
                  new StepResult.Skipped(
                      Step.TABLE,
                      lakehouse.hidesTables()
                          ? "found none that access allows to this caller; allow one, so that storage is tried"
                          : "found none; name one with --table")));
      return table;
    } catch (ExplorerException e) {
      outcomes.add(new StepResult.Failed(Step.TABLE, e));
      return Optional.empty();
    }
  }

  /** One table that is off limits or empty says nothing of the others. */
  private Optional<LoadedTable> anyTable(List<NamespaceName> tops) {
    Optional<LoadedTable> empty = Optional.empty();
    Optional<ExplorerException> refused = Optional.empty();
    for (TableName name : someTables(tops)) {
      try {
        if (lakehouse.load(name) instanceof LoadedTable table) {
          if (table.metadata().currentSnapshot() != null) {
            return Optional.of(table);
          }
          empty = Optional.of(table);
        }
      } catch (ExplorerException e) {
        if (e.code() != ErrorCode.FORBIDDEN) {
          throw e;
        }
        refused = Optional.of(e);
      }
    }
    if (empty.isEmpty() && refused.isPresent()) {
      throw refused.get();
    }
    return empty;
  }

  private List<TableName> someTables(List<NamespaceName> tops) {
    return lakehouse
        .levels(tops, NamespaceTree.ENOUGH)
        .flatMap(level -> Lists.partition(level, NAMESPACES_AT_ONCE).stream())
        .limit(NamespaceTree.ENOUGH / NAMESPACES_AT_ONCE)
        .map(namespaces -> lakehouse.eachReadable(namespaces, lakehouse::tables))
        .filter(tables -> !tables.isEmpty())
        .findFirst()
        .orElse(List.of())
        .stream()
        .limit(MOST_TABLES)
        .toList();
  }

  private void storage(LoadedTable table) {
    Optional<String> file =
        Optional.ofNullable(table.metadata().currentSnapshot())
            .map(
                snapshot ->
                    requireNonNullElse(
                        snapshot.manifestListLocation(), table.metadata().metadataFileLocation()));
    if (table.serverScans().isPresent()) {
      outcomes.add(
          new StepResult.Skipped(
              Step.STORAGE, "the catalog plans scans itself, so only a query reaches storage"));
    } else if (file.isEmpty()) {
      outcomes.add(
          new StepResult.Skipped(Step.STORAGE, "the table is empty; name another with --table"));
    } else {
      try {
        table.probe(file.get());
        outcomes.add(
            new StepResult.Passed(
                Step.STORAGE, "read a manifest list of " + table.metadata().location()));
      } catch (ExplorerException e) {
        outcomes.add(new StepResult.Failed(Step.STORAGE, e));
      }
    }
  }
}
