package io.icebergexplorer.scan.filter;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.BoundType;
import com.google.common.collect.Range;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;

/** Writes a filter for the plan report. */
public final class FilterText {
  private static final int LONGEST = 160;
  private static final int MOST_VALUES = 5;

  private record Text(String sql, boolean needsBrackets) {}

  private FilterText() {}

  public static String of(Filter filter, Schema schema) {
    Text text =
        written(filter)
            .fold(
                in -> {
                  String sql =
                      in(
                          Objects.toString(
                              schema.findColumnName(in.column().fieldId()), in.column().name()),
                          in);
                  return new Text(sql, hasAlternatives(in.passing()));
                },
                opaque -> new Text(opaque.text(), false),
                parts -> new Text(join(parts, " AND ", "true"), false),
                parts -> new Text(join(parts, " OR ", "false"), true));
    return Words.shorten(text.sql(), LONGEST);
  }

  /** A decided condition reads better as it was written than as the ranges that it passes. */
  private static Filter written(Filter filter) {
    if (filter instanceof Filter.And all) {
      return new Filter.And(all.parts().stream().map(FilterText::written).toList());
    } else if (filter instanceof Filter.Or any) {
      return new Filter.Or(any.parts().stream().map(FilterText::written).toList());
    }
    return filter instanceof Filter.Decided decided ? decided.condition() : filter;
  }

  private static boolean hasAlternatives(ValueSet set) {
    boolean listed =
        set.points().isPresent()
            || new ValueSet(set.values().complement(), false).points().isPresent();
    return (set.hasNull() && !set.values().isEmpty())
        || (!listed && set.values().asRanges().size() > 1);
  }

  private static String join(List<Text> parts, String word, String empty) {
    return parts.isEmpty()
        ? empty
        : parts.stream()
            .map(part -> part.needsBrackets() ? "(" + part.sql() + ")" : part.sql())
            .collect(joining(word));
  }

  private static String in(String column, Filter.In filter) {
    ValueSet set = filter.passing();
    Type type = filter.column().type();
    List<String> ways = new ArrayList<>();
    if (!set.values().isEmpty()) {
      ways.add(
          set.points()
              .map(points -> column + (points.size() == 1 ? " = " : " IN ") + list(points, type))
              .or(
                  () ->
                      new ValueSet(set.values().complement(), false)
                          .points()
                          .map(
                              points ->
                                  column
                                      + (points.isEmpty()
                                          ? " IS NOT NULL"
                                          : (points.size() == 1 ? " <> " : " NOT IN ")
                                              + list(points, type))))
              .orElseGet(
                  () ->
                      set.values().asRanges().stream()
                          .limit(MOST_VALUES)
                          .map(range -> range(column, range, type))
                          .collect(joining(" OR "))));
    }
    if (set.hasNull()) {
      ways.add(column + " IS NULL");
    }
    return ways.isEmpty() ? "false" : String.join(" OR ", ways);
  }

  private static String list(List<Value> points, Type type) {
    String list =
        Words.list(points.stream().map(point -> literal(point, type)).toList(), MOST_VALUES);
    return points.size() == 1 ? list : "(" + list + ")";
  }

  private static String range(String column, Range<Value> range, Type type) {
    List<String> ends = new ArrayList<>();
    if (range.hasLowerBound()) {
      ends.add(
          column
              + (range.lowerBoundType() == BoundType.CLOSED ? " >= " : " > ")
              + literal(range.lowerEndpoint(), type));
    }
    if (range.hasUpperBound()) {
      ends.add(
          column
              + (range.upperBoundType() == BoundType.CLOSED ? " <= " : " < ")
              + literal(range.upperEndpoint(), type));
    }
    return String.join(" AND ", ends);
  }

  private static String literal(Value value, Type type) {
    String text = ValueText.of(value, type);
    return value instanceof Value.Bytes
            || Values.isTemporal(type)
            || type.typeId() == Type.TypeID.TIME
        ? Sql.string(text)
        : text;
  }
}
