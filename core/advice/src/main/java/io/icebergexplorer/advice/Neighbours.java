package io.icebergexplorer.advice;

import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.History;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.LoadedView;
import io.icebergexplorer.catalog.NamespaceTree;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.error.ExplorerException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.iceberg.TableProperties;

/** Finds the tables that lie in another's folder. Its orphan removal would delete their files. */
public final class Neighbours {
  private static final int MOST_TABLES = 1000;

  private record Places(TableName table, List<String> folders) {}

  private final Lakehouse lakehouse;
  private final Cancellation cancellation;
  private final Map<String, List<Optional<Places>>> byCatalog = new ConcurrentHashMap<>();

  public Neighbours(Lakehouse lakehouse, Cancellation cancellation) {
    this.lakehouse = lakehouse;
    this.cancellation = cancellation;
  }

  /** Empty if none was found, but some tables of the catalog could not be looked at. */
  public Optional<List<String>> of(LoadedTable table) {
    List<Optional<Places>> all = byCatalog.computeIfAbsent(table.name().catalog(), this::survey);
    String home = folder(table.metadata().location());
    List<String> inside =
        all.stream()
            .flatMap(Optional::stream)
            .filter(
                other ->
                    !other.table().equals(table.name())
                        && other.folders().stream().anyMatch(folder -> folder.startsWith(home)))
            .map(other -> other.table().toString())
            .toList();
    return inside.isEmpty() && all.contains(Optional.<Places>empty())
        ? Optional.empty()
        : Optional.of(inside);
  }

  /** An empty item stands for what could not be looked at. */
  private List<Optional<Places>> survey(String catalog) {
    List<Optional<Places>> found = new ArrayList<>();
    try {
      NamespaceTree tree = NamespaceTree.below(List.of(lakehouse.root(catalog)), lakehouse);
      List<TableName> names = tree.tables(lakehouse);
      found.addAll(
          Parallel.map(cancellation, names.stream().limit(MOST_TABLES).toList(), this::places));
      if (tree.cut() || lakehouse.hidesTables() || names.size() > MOST_TABLES) {
        found.add(Optional.empty());
      }
    } catch (ExplorerException e) {
      cancellation.check();
      found.add(Optional.empty());
    }
    return found;
  }

  private Optional<Places> places(TableName name) {
    try {
      Relation relation = lakehouse.glance(name, History.CURRENT);
      Stream<String> locations =
          relation instanceof LoadedTable table
              ? Stream.of(
                  table.metadata().location(),
                  table.metadata().properties().get(TableProperties.WRITE_DATA_LOCATION),
                  table.metadata().properties().get(TableProperties.WRITE_METADATA_LOCATION))
              : Stream.of(((LoadedView) relation).metadata().location());
      return Optional.of(
          new Places(name, locations.filter(Objects::nonNull).map(Neighbours::folder).toList()));
    } catch (ExplorerException e) {
      cancellation.check();
      return Optional.empty();
    }
  }

  private static String folder(String location) {
    return location
        .replaceFirst("^s3[an]:", "s3:")
        .replaceFirst("^file:/*", "/")
        .replaceFirst("/*$", "/");
  }
}
