package io.icebergexplorer.catalog;

import io.icebergexplorer.config.AccessConfig;
import io.icebergexplorer.config.AccessPattern;
import io.icebergexplorer.error.ExplorerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;

/** Finds the patterns under {@code access} that match nothing, and so are likely mistyped. */
public final class AccessCheck {
  /**
   * @param unsearched why some tables could not be looked at, any of which may match
   */
  public record Outcome(int patterns, List<AccessPattern> unmatched, Optional<String> unsearched) {}

  private final Lakehouse lakehouse;
  private final List<TableName> tables = new ArrayList<>();
  private final List<String> failures = new ArrayList<>();

  private AccessCheck(Lakehouse lakehouse) {
    this.lakehouse = lakehouse;
  }

  /** For checks of the config itself, which would fail on all that is hidden from the operator. */
  public static Lakehouse pastTheRules(Lakehouse lakehouse) {
    return lakehouse.withoutAccessRules();
  }

  /** Looks past the caller's own rules, and gives back nothing that it saw there. */
  public static Outcome run(AccessConfig config, Lakehouse lakehouse) {
    List<AccessPattern> ofTables =
        config.rules().stream()
            .flatMap(
                rule ->
                    Stream.concat(rule.allow().orElse(List.of()).stream(), rule.deny().stream()))
            .toList();
    List<AccessPattern> ofColumns =
        config.rules().stream().flatMap(rule -> rule.hiddenColumns().stream()).toList();
    int count = ofTables.size() + ofColumns.size();
    try (Lakehouse whole = lakehouse.withoutAccessRules()) {
      AccessCheck check = new AccessCheck(whole);
      if (count > 0) {
        whole.roots().forEach(check::list);
      }
      List<AccessPattern> unmatched =
          Stream.concat(
                  ofTables.stream().filter(pattern -> !check.matchesTable(pattern)),
                  ofColumns.stream().filter(pattern -> !check.matchesColumn(pattern)))
              .toList();
      return new Outcome(count, unmatched, check.failures.stream().findFirst());
    }
  }

  private void list(NamespaceName root) {
    try {
      NamespaceTree tree = NamespaceTree.below(List.of(root), lakehouse);
      tables.addAll(tree.tables(lakehouse));
      if (tree.cut()) {
        failures.add("catalog " + root + " has too many namespaces to search");
      }
    } catch (ExplorerException e) {
      failures.add("catalog " + root + " cannot be listed");
    }
  }

  private boolean matchesTable(AccessPattern pattern) {
    return tables.stream().anyMatch(table -> pattern.matches(table.catalog(), table.path()));
  }

  private boolean matchesColumn(AccessPattern pattern) {
    return tables.stream()
        .filter(table -> pattern.mayMatchBelow(table.catalog(), table.path()))
        .anyMatch(
            table ->
                schemas(table).stream()
                    .flatMap(schema -> TypeUtil.indexByName(schema.asStruct()).keySet().stream())
                    .anyMatch(
                        column -> pattern.matchesColumn(table.catalog(), table.path(), column)));
  }

  private List<Schema> schemas(TableName name) {
    try {
      Relation relation = lakehouse.glance(name, History.CURRENT);
      return relation instanceof LoadedTable table
          ? table.metadata().schemas()
          : ((LoadedView) relation).metadata().schemas();
    } catch (ExplorerException e) {
      failures.add("a table of catalog " + name.catalog() + " cannot be loaded");
      return List.of();
    }
  }
}
