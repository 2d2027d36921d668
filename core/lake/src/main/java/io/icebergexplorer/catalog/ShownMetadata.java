package io.icebergexplorer.catalog;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.error.ErrorCode;
import java.util.List;
import java.util.regex.Pattern;
import org.apache.iceberg.SnapshotSummary;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;

/** Cuts hidden columns, and what tells of them, out of a table's metadata. */
final class ShownMetadata {
  // Iceberg's own settings and counts hold no values, whatever words they share with a column.
  private static final Pattern STANDARD_KEY =
      Pattern.compile(
          "operation|(added|deleted|removed|total|changed)-[a-z-]+|(write|read|commit|history|gc)\\.(?!.*column).*");

  private final HiddenColumns hidden;

  private ShownMetadata(HiddenColumns hidden) {
    this.hidden = hidden;
  }

  static TableMetadata of(TableName table, TableMetadata recorded, HiddenColumns hidden) {
    if (hidden.isEmpty()) {
      return recorded;
    }
    if (recorded.schema().columns().stream()
        .allMatch(column -> hidden.contains(column.fieldId()))) {
      throw ErrorCode.FORBIDDEN.error(
          "Every column of table " + table + " is hidden from you. Ask the server's owner.");
    }
    ObjectNode json =
        (ObjectNode) JsonUtil.parse(TableMetadataParser.toJson(recorded), node -> node);
    new ShownMetadata(hidden).cut(json);
    return TableMetadataParser.fromJson(recorded.metadataFileLocation(), json);
  }

  private void cut(ObjectNode table) {
    // Format version 1 repeats its current schema and spec under these keys.
    table.remove(List.of("schema", "partition-spec"));
    for (JsonNode schema : table.path("schemas")) {
      cutFields(schema);
      // A part of a key is no key.
      if (anyHidden(schema.path("identifier-field-ids"))) {
        ((ObjectNode) schema).remove("identifier-field-ids");
      }
    }
    table.path("partition-specs").forEach(spec -> spec.path("fields").forEach(this::blank));
    table.path("sort-orders").forEach(order -> cutOrder((ObjectNode) order, table));
    List<JsonNode> orders = table.path("sort-orders").valueStream().distinct().toList();
    table.putArray("sort-orders").addAll(orders);
    cutSettings(table.path("properties"));
    table.path("snapshots").forEach(snapshot -> cutSettings(snapshot.path("summary")));
    for (JsonNode file : table.path("statistics")) {
      ((ArrayNode) file.path("blob-metadata")).removeIf(blob -> anyHidden(blob.path("fields")));
    }
  }

  private void cutFields(JsonNode type) {
    if (type.get("fields") instanceof ArrayNode fields) {
      fields.removeIf(field -> hidden.contains(field.path("id").asInt()));
      fields.forEach(field -> cutFields(field.path("type")));
    } else if (type.isObject()) {
      cutFields(type.path("element"));
      cutFields(type.path("value"));
    }
  }

  /** The field keeps its place, as a dropped one does in format version 1. */
  private void blank(JsonNode field) {
    if (hidden.contains(field.path("source-id").asInt())) {
      ((ObjectNode) field)
          .put("name", "hidden " + field.path("field-id").asInt())
          .put("transform", "void");
    }
  }

  /** Rows are still sorted by the fields before a hidden one. Only order 0 may have none. */
  private void cutOrder(ObjectNode order, ObjectNode table) {
    List<JsonNode> shown =
        order
            .path("fields")
            .valueStream()
            .takeWhile(field -> !hidden.contains(field.path("source-id").asInt()))
            .toList();
    order.putArray("fields").addAll(shown);
    if (shown.isEmpty()) {
      if (table.path("default-sort-order-id").asInt() == order.path("order-id").asInt()) {
        table.put("default-sort-order-id", 0);
      }
      order.put("order-id", 0);
    }
  }

  private void cutSettings(JsonNode settings) {
    if (settings instanceof ObjectNode object) {
      boolean partitionsAreHidden = hidden.showInPaths();
      object
          .properties()
          .removeIf(
              setting ->
                  (partitionsAreHidden
                          && setting.getKey().startsWith(SnapshotSummary.CHANGED_PARTITION_PREFIX))
                      || (!STANDARD_KEY.matcher(setting.getKey()).matches()
                          && hidden.isNamedIn(
                              setting.getKey() + " " + setting.getValue().asText())));
    }
  }

  private boolean anyHidden(JsonNode ids) {
    return ids.valueStream().anyMatch(id -> hidden.contains(id.asInt()));
  }
}
