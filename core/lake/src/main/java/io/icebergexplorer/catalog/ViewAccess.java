package io.icebergexplorer.catalog;

import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.types.TypeUtil;

/**
 * Refuses a view that names a hidden column, since its SQL and its own columns would tell of that.
 * The SQL may be in any dialect, so every name in it is tried both as a table and as a column.
 */
final class ViewAccess {
  private ViewAccess() {}

  static LoadedView checked(LoadedView view, CallerAccess access) {
    if (access.hiddenColumns().isEmpty()) {
      return view;
    }
    Set<List<String>> written = new HashSet<>();
    view.definitions().forEach(definition -> written.addAll(dottedNames(definition.sql())));
    Set<String> columns =
        new HashSet<>(TypeUtil.indexByName(view.metadata().schema().asStruct()).keySet());
    written.forEach(name -> endings(name).forEach(ending -> columns.add(String.join(".", ending))));
    String catalog = view.name().catalog();
    if (Stream.concat(
            Stream.of(view.name().path()), written.stream().flatMap(name -> asTable(name, view)))
        .filter(table -> access.mayHideColumnsOf(catalog, table))
        .anyMatch(
            table ->
                columns.stream().anyMatch(column -> access.hidesColumn(catalog, table, column)))) {
      throw view.readsHiddenColumn();
    }
    return view;
  }

  /** A longer name may start with the writer's name for its catalog. */
  private static Stream<List<String>> asTable(List<String> name, LoadedView view) {
    Namespace given = view.metadata().currentVersion().defaultNamespace();
    List<String> home = given.isEmpty() ? view.name().namespace() : List.of(given.levels());
    return name.size() == 1
        ? Stream.of(Stream.concat(home.stream(), name.stream()).toList())
        : endings(name).filter(ending -> ending.size() > 1);
  }

  private static Stream<List<String>> endings(List<String> name) {
    return IntStream.range(0, name.size()).mapToObj(start -> name.subList(start, name.size()));
  }

  private static List<List<String>> dottedNames(String sql) {
    List<List<String>> names = new ArrayList<>();
    boolean afterDot = false;
    for (SqlToken token : SqlToken.split(sql, SqlToken.Dialect.OTHERS)) {
      if (token.kind() == SqlToken.Kind.WORD || token.kind() == SqlToken.Kind.QUOTED_NAME) {
        if (!afterDot || names.isEmpty()) {
          names.add(new ArrayList<>());
        }
        Sql.parsePath(token.withStandardQuotes()).ifPresent(names.get(names.size() - 1)::addAll);
      }
      afterDot = token.is(".");
    }
    return names;
  }
}
