package io.icebergexplorer.catalog;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.SqlToken;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.types.TypeUtil;

/**
 * Refuses a view that names a hidden column, since its SQL and its own columns would tell of that.
 * The SQL may be in any dialect, so it is only split into names.
 *
 * @param tables loads a table of the view's catalog
 */
record ViewAccess(
    LoadedView view, CallerAccess access, Function<TableIdentifier, Optional<TableEntry>> tables) {
  /**
   * @param inFrom whether it stands where a table is named
   */
  private record Name(List<String> parts, boolean inFrom) {}

  LoadedView checked() {
    if (!access.hiddenColumns().isEmpty()) {
      List<Name> names =
          view.definitions().stream()
              .flatMap(definition -> names(definition.sql()).stream())
              .distinct()
              .toList();
      Set<String> columns =
          new HashSet<>(TypeUtil.indexByName(view.metadata().schema().asStruct()).keySet());
      names.forEach(
          name -> endings(name.parts()).forEach(ending -> columns.add(String.join(".", ending))));
      if (matchesPattern(view.name().path(), columns)
          || names.stream()
              .filter(Name::inFrom)
              .flatMap(name -> asTable(name.parts()))
              .distinct()
              .filter(table -> access.mayHideColumnsOf(view.name().catalog(), table))
              .anyMatch(table -> matchesPattern(table, columns) || hasOtherName(table, columns))) {
        throw view.readsHiddenColumn();
      }
    }
    return view;
  }

  private boolean matchesPattern(List<String> table, Set<String> columns) {
    return columns.stream()
        .anyMatch(column -> access.hidesColumn(view.name().catalog(), table, column));
  }

  /** Only the table knows what else its hidden columns are or were called. */
  private boolean hasOtherName(List<String> path, Set<String> columns) {
    TableName table =
        new TableName(
            view.name().catalog(),
            path.subList(0, path.size() - 1),
            path.get(path.size() - 1),
            false);
    try {
      return tables
          .apply(table.identifier())
          .filter(
              entry ->
                  new HiddenColumns(table, entry.metadata(), access)
                      .isNamedIn(String.join(" ", columns)))
          .isPresent();
    } catch (ExplorerException e) {
      // A catalog may answer so for a name that is no table's, such as a CTE's.
      if (e.code() == ErrorCode.FORBIDDEN) {
        return false;
      }
      throw e;
    }
  }

  /** A longer name may start with the writer's name for its catalog. */
  private Stream<List<String>> asTable(List<String> name) {
    Namespace given = view.metadata().currentVersion().defaultNamespace();
    List<String> home = given.isEmpty() ? view.name().namespace() : List.of(given.levels());
    return name.size() == 1
        ? Stream.of(Stream.concat(home.stream(), name.stream()).toList())
        : endings(name).filter(ending -> ending.size() > 1);
  }

  private static Stream<List<String>> endings(List<String> name) {
    return IntStream.range(0, name.size()).mapToObj(start -> name.subList(start, name.size()));
  }

  private static List<Name> names(String sql) {
    List<SqlToken> tokens =
        SqlToken.split(sql, SqlToken.Dialect.OTHERS).stream()
            .filter(token -> token.kind() != SqlToken.Kind.COMMENT)
            .toList();
    List<Name> names = new ArrayList<>();
    Deque<Boolean> outside = new ArrayDeque<>();
    boolean inFrom = false;
    for (int i = 0; i < tokens.size(); i++) {
      SqlToken token = tokens.get(i);
      SqlToken before = tokens.get(Math.max(0, i - 1));
      if (token.is("(")) {
        outside.push(inFrom);
      } else if (token.is(")")) {
        inFrom = Boolean.TRUE.equals(outside.poll());
      } else if (!before.is(".") && token.is("FROM", "SELECT", "WHERE", "HAVING", "BY")) {
        inFrom = token.is("FROM");
      } else if (token.kind() == SqlToken.Kind.WORD || token.kind() == SqlToken.Kind.QUOTED_NAME) {
        if (!before.is(".") || names.isEmpty()) {
          names.add(new Name(new ArrayList<>(), inFrom && before.is("FROM", "JOIN", ",", "(")));
        }
        Sql.parsePath(token.withStandardQuotes())
            .ifPresent(names.get(names.size() - 1).parts()::addAll);
      }
    }
    return names;
  }
}
