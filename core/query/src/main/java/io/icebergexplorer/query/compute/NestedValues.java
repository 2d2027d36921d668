package io.icebergexplorer.query.compute;

import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.stream.IntStream;

/**
 * Writes the SQL that changes each leaf of a value, however deep it lies. A part in which nothing
 * changes is left as it is.
 *
 * @param value gives the SQL of a leaf, from its type's name and its SQL so far
 * @param key the same for a leaf of a map's key
 * @param sortsMaps whether maps get their entries in order, so that equal ones compare as equal
 */
public record NestedValues(
    BinaryOperator<String> value, BinaryOperator<String> key, boolean sortsMaps) {
  public String of(String type, String sql) {
    return of(ResultType.parse(type), sql, value, 0);
  }

  private String of(ResultType type, String sql, BinaryOperator<String> leaf, int depth) {
    String item = "item" + depth;
    if (type instanceof ResultType.Leaf plain) {
      return leaf.apply(plain.name(), sql);
    } else if (type instanceof ResultType.ListOf list) {
      String changed = of(list.element(), item, leaf, depth + 1);
      return changed.equals(item)
          ? sql
          : "list_transform(%s, lambda %s: %s)".formatted(sql, item, changed);
    } else if (type instanceof ResultType.MapOf map) {
      List<String> parts = List.of(field(item, "key"), field(item, "value"));
      List<String> changed =
          List.of(
              of(map.key(), parts.get(0), key, depth + 1),
              of(map.value(), parts.get(1), leaf, depth + 1));
      String entries =
          "list_transform(map_entries(%s), lambda %s: struct_pack(key := %s, value := %s))"
              .formatted(sql, item, changed.get(0), changed.get(1));
      return sortsMaps
          ? "map_from_entries(list_sort(" + entries + "))"
          : changed.equals(parts) ? sql : "map_from_entries(" + entries + ")";
    } else if (type instanceof ResultType.Tuple tuple) {
      List<String> parts =
          IntStream.rangeClosed(1, tuple.parts().size())
              .mapToObj(i -> "struct_extract(" + sql + ", " + i + ")")
              .toList();
      List<String> changed =
          IntStream.range(0, parts.size())
              .mapToObj(i -> of(tuple.parts().get(i), parts.get(i), leaf, depth))
              .toList();
      return changed.equals(parts)
          ? sql
          : unlessNull(sql, "row(" + String.join(", ", changed) + ")");
    }
    List<String> fields = new ArrayList<>();
    boolean changes = false;
    for (Map.Entry<String, ResultType> field : ((ResultType.Struct) type).fields().entrySet()) {
      String part = field(sql, field.getKey());
      String changed = of(field.getValue(), part, leaf, depth);
      changes |= !changed.equals(part);
      fields.add(Sql.identifier(field.getKey()) + " := " + changed);
    }
    return changes ? unlessNull(sql, "struct_pack(" + String.join(", ", fields) + ")") : sql;
  }

  private static String field(String struct, String name) {
    return "struct_extract(" + struct + ", " + Sql.string(name) + ")";
  }

  static String unlessNull(String whole, String rebuilt) {
    return "CASE WHEN " + whole + " IS NOT NULL THEN " + rebuilt + " END";
  }
}
