package io.icebergexplorer.query.plan;

import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.Words;
import java.util.Comparator;
import java.util.List;

/**
 * Every namespace or table that the caller may see. SQL cannot say that rows are missing, so a part
 * that cannot be listed fails it.
 */
final class CatalogListing {
  private static final int MOST_NAMESPACES = 5000;

  private CatalogListing() {}

  static List<NamespaceName> namespaces(List<NamespaceName> roots, Lakehouse lakehouse) {
    List<NamespaceName> all =
        roots.stream()
            .flatMap(
                root ->
                    lakehouse.descendants(root, MOST_NAMESPACES).stream()
                        .sorted(Comparator.comparing(NamespaceName::toString)))
            .toList();
    if (all.size() >= MOST_NAMESPACES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "There are over "
              + Words.number(MOST_NAMESPACES)
              + " namespaces. Name one, in SHOW TABLES FROM or in list_tables.");
    }
    return all;
  }

  static List<String> row(NamespaceName namespace) {
    return List.of(namespace.catalog(), String.join(".", namespace.levels()));
  }

  static List<String> row(TableName table) {
    return List.of(table.catalog(), String.join(".", table.namespace()), table.name());
  }
}
