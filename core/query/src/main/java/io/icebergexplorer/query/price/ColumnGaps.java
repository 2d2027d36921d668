package io.icebergexplorer.query.price;

import io.icebergexplorer.catalog.LoadedTable;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;

/** Guesses which columns lie between the wanted ones in a file whose footer has not been read. */
final class ColumnGaps {
  /** No gap lists more ids, since those of Iceberg's own columns lie near the largest integer. */
  private static final int FAR_APART = 1000;

  private record Question(LoadedTable table, Set<Integer> leafIds) {}

  private final Map<Question, List<List<Integer>>> known = new ConcurrentHashMap<>();

  /** For each gap between two runs of wanted leaves, the ids of the leaves in it. */
  List<List<Integer>> between(LoadedTable table, Set<Integer> leafIds) {
    return known.computeIfAbsent(
        new Question(table, leafIds),
        question -> {
          // A file has its columns in the order of some schema. Old ones mostly go by id.
          Schema schema = table.metadata().schema();
          List<List<Integer>> byId = byId(schema, leafIds);
          List<List<Integer>> bySchema = bySchema(schema, leafIds);
          return bySchema.size() > byId.size() ? bySchema : byId;
        });
  }

  private static List<List<Integer>> byId(Schema schema, Set<Integer> wanted) {
    List<Integer> sorted = wanted.stream().sorted().toList();
    return IntStream.range(1, sorted.size())
        .mapToObj(
            i ->
                IntStream.range(
                        Math.max(sorted.get(i - 1) + 1, sorted.get(i) - FAR_APART), sorted.get(i))
                    .filter(
                        id -> schema.findType(id) == null || !schema.findType(id).isNestedType())
                    .boxed()
                    .toList())
        .filter(gap -> !gap.isEmpty())
        .toList();
  }

  private static List<List<Integer>> bySchema(Schema schema, Set<Integer> wanted) {
    List<Integer> leaves =
        schema.columns().stream().flatMap(column -> Estimates.leafIds(column).stream()).toList();
    int[] places =
        IntStream.range(0, leaves.size()).filter(i -> wanted.contains(leaves.get(i))).toArray();
    return IntStream.range(1, places.length)
        .mapToObj(i -> leaves.subList(places[i - 1] + 1, places[i]))
        .filter(gap -> !gap.isEmpty())
        .toList();
  }
}
