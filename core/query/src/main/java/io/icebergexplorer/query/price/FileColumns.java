package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.filter.RowColumn;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The top-level columns to read from a data or delete file.
 *
 * @param mapping gives ids to the columns of a file that has none
 */
public record FileColumns(Set<Integer> ids, Set<Integer> leafIds, Optional<NameMapping> mapping) {
  public static final Schema POSITION_DELETES =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private static final FileColumns POSITIONS =
      of(POSITION_DELETES.columns(), Optional.of(MappingUtil.create(POSITION_DELETES)));

  public static FileColumns of(Collection<NestedField> columns, Optional<NameMapping> mapping) {
    List<NestedField> stored =
        columns.stream()
            .filter(column -> RowColumn.of(column).map(RowColumn::isLineage).orElse(true))
            .toList();
    return new FileColumns(
        stored.stream().map(NestedField::fieldId).collect(toSet()),
        stored.stream().flatMap(column -> Estimates.leafIds(column).stream()).collect(toSet()),
        mapping);
  }

  public static FileColumns ofDeletes(
      LoadedTable table, DeleteFile deletes, Optional<NameMapping> mapping) {
    return deletes.content() == FileContent.POSITION_DELETES
        ? POSITIONS
        : of(FieldPath.keysOf(table, deletes).stream().map(FieldPath::top).toList(), mapping);
  }

  /** The file's schema, with an id on every field that has or is given one. */
  public FileNode.Struct identify(FileNode.Struct schema) {
    return mapping.map(names -> schema.mapped(names.asMappedFields())).orElse(schema);
  }

  public List<FileNode.Field> in(Footer footer) {
    return identify(footer.schema()).fields().stream()
        .filter(field -> field.id().isPresent() && ids.contains(field.id().getAsInt()))
        .toList();
  }
}
