package io.icebergexplorer.catalog;

import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;

/**
 * The name of a table or view.
 *
 * @param showsCatalog whether the alias is needed to tell it from a table of another catalog
 */
public record TableName(String catalog, List<String> namespace, String name, boolean showsCatalog) {
  /** The namespace's levels, and then the name. */
  List<String> path() {
    return Stream.concat(namespace.stream(), Stream.of(name)).toList();
  }

  TableIdentifier identifier() {
    return TableIdentifier.of(Namespace.of(namespace.toArray(String[]::new)), name);
  }

  /** The name as it is written in SQL and in arguments. */
  @Override
  public String toString() {
    return (showsCatalog ? Sql.name(catalog) + "." : "")
        + Sql.path(namespace)
        + "."
        + Sql.name(name);
  }
}
