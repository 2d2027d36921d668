package io.icebergexplorer.query.plan;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * One reference to a table. Each has a stand-in of its own, or every scan of a table would need the
 * columns of all the others.
 *
 * @param standIn the name of the DuckDB table or view that takes the reference's place
 * @param metadataTable set if the reference is to a table such as {@code t$files}
 * @param unlike set to read only the files that this other version lacks, or has with other deletes
 */
public record Source(
    String standIn,
    TableVersion version,
    Optional<MetadataTableType> metadataTable,
    Schema schema,
    Optional<TableVersion> unlike)
    implements StandIn {
  public Source(
      String standIn,
      TableVersion version,
      Optional<MetadataTableType> metadataTable,
      Schema schema) {
    this(standIn, version, metadataTable, schema, Optional.empty());
  }

  /** With one more column after the others. */
  Source with(NestedField column) {
    return new Source(
        standIn,
        version,
        metadataTable,
        new Schema(Stream.concat(schema.columns().stream(), Stream.of(column)).toList()),
        unlike);
  }

  public LoadedTable table() {
    return version.table();
  }

  @Override
  public String name() {
    return table().name()
        + metadataTable.map(type -> "$" + type.name().toLowerCase(Locale.ROOT)).orElse("");
  }

  /** The quoted name under which SQL knows a column, or a field of a struct. */
  public String sqlName(NestedField field) {
    Optional<NestedField> parent =
        Optional.ofNullable(TypeUtil.indexParents(schema.asStruct()).get(field.fieldId()))
            .map(schema::findField);
    StructType owner = parent.map(struct -> struct.type().asStructType()).orElse(schema.asStruct());
    String name = DuckTypes.names(owner).get(owner.fields().indexOf(field));
    return parent
        .map(struct -> "struct_extract(" + sqlName(struct) + ", " + Sql.string(name) + ")")
        .orElse(Sql.identifier(name));
  }

  /** The names under which SQL knows these top-level columns, unquoted. */
  public List<String> names(List<NestedField> columns) {
    List<String> names = DuckTypes.names(schema.asStruct());
    return columns.stream().map(column -> names.get(schema.columns().indexOf(column))).toList();
  }

  /** The top-level column that SQL knows by this name. */
  public Optional<NestedField> column(String name) {
    List<String> names = DuckTypes.names(schema.asStruct());
    return IntStream.range(0, names.size())
        .filter(i -> names.get(i).equalsIgnoreCase(name))
        .mapToObj(schema.columns()::get)
        .findFirst();
  }

  Pin pin() {
    return Pin.of(version, unlike);
  }
}
