package io.icebergexplorer.query;

import com.google.common.collect.Iterables;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.math.BigDecimal;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;

/** TPC-DS, from Trino's generator, both as Iceberg tables and in a plain DuckDB. */
final class Tpcds {
  private Tpcds() {}

  static List<Table> tables() {
    return Table.getBaseTables().stream().filter(table -> table != Table.DBGEN_VERSION).toList();
  }

  /**
   * A table that starts with a date is partitioned by about a year of those, so that joins prune.
   */
  static void write(Table table, double scale, TestLake lake, DuckDBConnection plain)
      throws SQLException {
    Schema schema =
        new Schema(
            Stream.of(table.getColumns())
                .map(
                    column ->
                        NestedField.optional(
                            column.getPosition() + 1, column.getName(), type(column.getType())))
                .toList());
    String first = schema.columns().get(0).name();
    PartitionSpec.Builder spec = PartitionSpec.builderFor(schema);
    TableWriter writer;
    synchronized (Tpcds.class) {
      writer =
          lake.create(
              table.getName(),
              (first.matches(".*(sold|returned|inv)_date_sk") ? spec.truncate(first, 365) : spec)
                  .build(),
              "write.parquet.page-row-limit",
              "2000");
    }
    try (DuckDBConnection own = plain.duplicate();
        Statement sql = own.createStatement()) {
      sql.execute(
          "CREATE TABLE t." + table.getName() + " (" + DuckTypes.columns(schema.asStruct()) + ")");
      sql.execute(
          "CREATE TEMP TABLE texts AS SELECT COLUMNS(*)::VARCHAR FROM t." + table.getName());
      try (DuckDBAppender texts = own.createAppender("temp", "main", "texts")) {
        Iterable<Record> rows =
            Iterables.transform(
                Results.constructResults(
                    table, Session.getDefaultSession().withScale(scale).withTable(table)),
                withChildren -> row(withChildren.get(0), writer, texts));
        writer.commit(writer.stream(rows), List.of());
      }
      sql.execute("INSERT INTO t." + table.getName() + " FROM texts");
    }
  }

  private static Record row(List<String> values, TableWriter writer, DuckDBAppender texts) {
    List<NestedField> columns = writer.table().schema().columns();
    try {
      texts.beginRow();
      for (String value : values) {
        texts.append(value);
      }
      texts.endRow();
    } catch (SQLException e) {
      throw new IllegalStateException(e);
    }
    return writer.row(
        IntStream.range(0, columns.size())
            .mapToObj(
                i -> values.get(i) == null ? null : value(values.get(i), columns.get(i).type()))
            .toArray());
  }

  private static Type type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> Types.LongType.get();
      case INTEGER -> Types.IntegerType.get();
      case DATE -> Types.DateType.get();
      case DECIMAL ->
          Types.DecimalType.of(type.getPrecision().orElseThrow(), type.getScale().orElseThrow());
      case VARCHAR, CHAR, TIME -> Types.StringType.get();
    };
  }

  private static Object value(String text, Type type) {
    return switch (type.typeId()) {
      case LONG -> Long.valueOf(text);
      case INTEGER -> Integer.valueOf(text);
      case DATE -> LocalDate.parse(text);
      case DECIMAL -> new BigDecimal(text).setScale(((Types.DecimalType) type).scale());
      default -> text;
    };
  }
}
