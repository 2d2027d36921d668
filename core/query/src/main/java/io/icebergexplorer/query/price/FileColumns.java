package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.toSet;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.query.parquet.FileNode;
import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.FieldChoice;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.scan.FieldPath;
import io.icebergexplorer.scan.filter.RowColumn;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.FileContent;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.apache.iceberg.mapping.MappingUtil;
import org.apache.iceberg.mapping.NameMapping;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The columns to read from a data or delete file.
 *
 * @param mapping gives ids to the columns of a file that has none
 */
public record FileColumns(FieldChoice fields, Set<Integer> leafIds, Optional<NameMapping> mapping) {
  public static final Schema POSITION_DELETES =
      new Schema(MetadataColumns.DELETE_FILE_PATH, MetadataColumns.DELETE_FILE_POS);

  private static final FileColumns POSITIONS =
      of(POSITION_DELETES.columns(), Optional.of(MappingUtil.create(POSITION_DELETES)));

  public static FileColumns of(Collection<NestedField> columns, Optional<NameMapping> mapping) {
    return of(columns, FieldChoice.whole(columns), mapping);
  }

  /**
   * What a scan reads of a data file in which these columns are settled, and whose equality deletes
   * have these keys.
   */
  public static FileColumns of(Scan scan, Set<NestedField> settled, Set<Integer> keyIds) {
    LoadedTable table = scan.source().table();
    List<NestedField> keys = keyIds.stream().map(id -> FieldPath.of(table, id).top()).toList();
    return of(
        Stream.concat(scan.columns().stream(), keys.stream()).toList(),
        scan.fields().without(settled).withWhole(keys),
        table.mappings().usable());
  }

  private static FileColumns of(
      Collection<NestedField> columns, FieldChoice fields, Optional<NameMapping> mapping) {
    return new FileColumns(
        fields,
        fields.prune(columns).stream()
            .filter(column -> RowColumn.of(column).map(RowColumn::isLineage).orElse(true))
            .flatMap(column -> Estimates.leafIds(column).stream())
            .collect(toSet()),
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

  /** The stored fields that are read whole. */
  public List<FileNode.Field> in(Footer footer) {
    return in(identify(footer.schema())).toList();
  }

  private Stream<FileNode.Field> in(FileNode.Struct struct) {
    return struct.fields().stream()
        .filter(field -> field.id().isPresent() && fields.includes(field.id().getAsInt()))
        .flatMap(
            field ->
                fields.isPartial(field.id().getAsInt())
                        && field.node() instanceof FileNode.Struct inner
                    ? in(inner)
                    : Stream.of(field));
  }
}
