package io.icebergexplorer.catalog;

import static java.util.stream.Collectors.toSet;

import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;

/**
 * What one call has listed or described without loading it, in the catalogs that are reached as the
 * caller. Their grants can take a name away, while a shared catalog shows all callers the same.
 */
final class SeenNames {
  private final Set<String> catalogs;
  private final Set<SourceTables.Source> outlines = ConcurrentHashMap.newKeySet();
  private final Set<SourceTables.Listing> listings = ConcurrentHashMap.newKeySet();

  SeenNames(Set<String> catalogs) {
    this.catalogs = catalogs;
  }

  Relation outline(Relation relation) {
    if (catalogs.contains(relation.name().catalog())) {
      outlines.add(SourceTables.Source.of(relation));
    }
    return relation;
  }

  List<NamespaceName> children(NamespaceName parent, List<NamespaceName> children) {
    note(parent, true, children.stream().map(NamespaceName::levels));
    return children;
  }

  List<TableName> tables(NamespaceName parent, List<TableName> tables) {
    note(parent, false, tables.stream().map(TableName::path));
    return tables;
  }

  List<SourceTables.Source> outlines() {
    return List.copyOf(outlines);
  }

  List<SourceTables.Listing> listings() {
    return List.copyOf(listings);
  }

  private void note(NamespaceName parent, boolean ofNamespaces, Stream<List<String>> paths) {
    if (catalogs.contains(parent.catalog())) {
      listings.add(
          new SourceTables.Listing(
              parent.catalog(), parent.levels(), ofNamespaces, paths.collect(toSet())));
    }
  }
}
