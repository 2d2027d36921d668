package io.icebergexplorer.query.changes;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.query.compute.NestedValues;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Writes the query behind a {@link RowComparison}. Each row counts -1 in the earlier version and +1
 * in the later, so a row that was only moved to another file cancels out. What remains is paired by
 * key. {@link RowChanges} reads the result.
 */
final class ChangesSql {
  /** Enough to put like rows side by side. */
  private static final int MOST_SORTED_COLUMNS = 8;

  // A rewrite may store a map's entries in another order.
  private static final NestedValues COMPARABLE =
      new NestedValues((type, sql) -> sql, (type, sql) -> sql, true);

  private static final String QUERY =
      """
      -- The rows of %s that differ between two versions. Only the files that differ are read.
      WITH sides(%s) AS (%s UNION ALL %s),
      net AS (SELECT * EXCLUDE (side), sum(side) AS copies FROM sides GROUP BY ALL HAVING sum(side) <> 0),
      %s,
      counted AS (SELECT *,
        sum(CASE WHEN copies > 0 AND NOT paired THEN copies ELSE 0 END) OVER () AS inserted,
        sum(CASE WHEN copies < 0 AND NOT paired THEN -copies ELSE 0 END) OVER () AS deleted,
        sum(CASE WHEN copies > 0 AND paired THEN 1 ELSE 0 END) OVER () AS updated,
        sum(CASE WHEN ambiguous THEN abs(copies) ELSE 0 END) OVER () AS unpaired,
        unnest(range(CAST(least(abs(copies), %s) AS BIGINT))) AS copy FROM changes)
      SELECT inserted, deleted, updated, unpaired,
        CASE WHEN paired THEN if(copies < 0, 'update_before', 'update_after') ELSE if(copies < 0, 'delete', 'insert') END AS _change_type,
        %s
      FROM counted ORDER BY %s""";

  private static final String WITHOUT_KEY =
      "changes AS (SELECT *, false AS paired, false AS ambiguous FROM net)";

  /**
   * A key is updated if it lost one row and gained one. With more, none can be told from another.
   */
  private static final String BY_KEY =
      """
      changes AS (SELECT *,
        count(*) OVER same = 2 AND min(copies) OVER same = -1 AND max(copies) OVER same = 1 AS paired,
        min(copies) OVER same < 0 AND max(copies) OVER same > 0 AND NOT paired AS ambiguous
        FROM net WINDOW same AS (PARTITION BY %s))""";

  /** Some writers give rewritten rows new ids, so what is left unpaired cancels out by value. */
  private static final String BY_LINEAGE =
      """
      keyed AS (SELECT *,
        k0 IS NOT NULL AND count(*) OVER same = 2 AND min(copies) OVER same = -1 AND max(copies) OVER same = 1 AS paired
        FROM net WINDOW same AS (PARTITION BY k0)),
      changes AS (SELECT if(paired, keyed.k0, NULL) AS k0, * EXCLUDE (k0, copies), false AS ambiguous, sum(keyed.copies) AS copies
        FROM keyed GROUP BY ALL HAVING sum(keyed.copies) <> 0)""";

  private final RowComparison comparison;
  private final Source source;
  private final List<String> names;
  private final List<String> keys;

  ChangesSql(RowComparison comparison) {
    this.comparison = comparison;
    this.source = new Source("", comparison.to(), Optional.empty(), comparison.schema());
    this.names = source.names(comparison.columns());
    this.keys =
        IntStream.range(0, comparison.key().fields().size()).mapToObj(i -> "k" + i).toList();
  }

  String write() {
    String pairing =
        switch (comparison.key().kind()) {
          case NONE -> WITHOUT_KEY;
          case KEY, IDENTIFIER_FIELDS -> BY_KEY.formatted(String.join(", ", keys));
          case ROW_LINEAGE -> BY_LINEAGE;
        };
    List<String> columns = IntStream.range(0, names.size()).mapToObj(i -> "c" + i).toList();
    return QUERY.formatted(
        Words.visibleOnOneLine(source.name()),
        Stream.of(List.of("side"), keys, columns).flatMap(List::stream).collect(joining(", ")),
        side(-1, comparison.from()),
        side(1, comparison.to()),
        pairing,
        RowCap.KEPT_ROWS + 1,
        IntStream.range(0, names.size())
            .mapToObj(i -> "c" + i + " AS " + Sql.identifier(names.get(i)))
            .collect(joining(", ")),
        order());
  }

  private String side(int count, TableVersion version) {
    Stream<String> key =
        comparison.key().fields().stream()
            .map(
                field ->
                    RowColumn.of(field).isPresent()
                        ? field.name()
                        : comparable(field, source.sqlName(field)));
    Stream<String> values =
        IntStream.range(0, names.size())
            .mapToObj(i -> comparable(comparison.columns().get(i), Sql.identifier(names.get(i))));
    return Stream.concat(key, values)
            .collect(joining(", ", "SELECT " + count + ", ", " FROM " + source.name()))
        + version
            .snapshot()
            .map(snapshot -> " AT (VERSION => " + snapshot.snapshotId() + ")")
            .orElse("");
  }

  private static String comparable(NestedField field, String sql) {
    return COMPARABLE.of(DuckTypes.of(field.type()), sql);
  }

  /**
   * Puts the two rows of an update together, the earlier first. Qualified, since a label may be one
   * of these names.
   */
  private String order() {
    Stream<String> values =
        IntStream.range(0, names.size())
            .filter(i -> comparison.columns().get(i).type().isPrimitiveType())
            .limit(MOST_SORTED_COLUMNS)
            .mapToObj(i -> "counted.c" + i);
    return Stream.of(
            keys.stream().map(key -> "counted." + key),
            Stream.of("if(counted.paired, counted.copies, 0)"),
            values,
            Stream.of("counted.copies"))
        .flatMap(terms -> terms)
        .collect(joining(", "));
  }
}
