package io.icebergexplorer.scan;

import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.error.ErrorCode;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.types.Types.StructType;

/**
 * An equality delete's key, from its top-level column down. It is looked up in the latest schema
 * that has it, because a dropped column still deletes rows.
 */
public record FieldPath(Schema schema, List<NestedField> fields) {

  public static List<FieldPath> keysOf(LoadedTable table, DeleteFile delete) {
    return keyIds(table, delete).stream().map(id -> of(table, id)).toList();
  }

  public static List<Integer> keyIds(LoadedTable table, DeleteFile delete) {
    if (delete.equalityFieldIds() == null || delete.equalityFieldIds().isEmpty()) {
      throw table
          .storage()
          .corrupt(delete.location(), "it is an equality delete without key columns");
    }
    return delete.equalityFieldIds().stream().sorted().toList();
  }

  public static FieldPath of(LoadedTable table, int id) {
    return table.recordedSchemas().stream()
        .sorted(Comparator.comparingInt(Schema::schemaId).reversed())
        .flatMap(
            schema ->
                find(schema.asStruct(), id).map(fields -> new FieldPath(schema, fields)).stream())
        .findFirst()
        .orElseThrow(
            () ->
                ErrorCode.UNSUPPORTED.error(
                    "Table %s has equality deletes on field %s, which none of its schemas holds outside a list or map. Its owner must compact it."
                        .formatted(table.name(), id)));
  }

  public NestedField top() {
    return fields.get(0);
  }

  public NestedField leaf() {
    return fields.get(fields.size() - 1);
  }

  private static Optional<List<NestedField>> find(StructType struct, int id) {
    for (NestedField field : struct.fields()) {
      Optional<List<NestedField>> below =
          field.fieldId() == id
              ? Optional.of(List.of())
              : field.type().isStructType()
                  ? find(field.type().asStructType(), id)
                  : Optional.empty();
      if (below.isPresent()) {
        return Optional.of(Stream.concat(Stream.of(field), below.get().stream()).toList());
      }
    }
    return Optional.empty();
  }
}
