package io.icebergexplorer.query.draw;

import com.google.common.collect.Comparators;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.Values;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.StructLike;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Orders files so that neighbours are alike: by partition, then by their earliest time, then by
 * when they were added. The order is the same however the manifests list them, so a seed repeats
 * its sample.
 */
public final class TableOrder {
  private record Place(
      PlannedFile file, int specId, List<Value> partition, Optional<Value> start, long sequence) {}

  private static final Comparator<Place> ORDER =
      Comparator.comparingInt(Place::specId)
          .thenComparing(
              Place::partition,
              Comparators.lexicographical(
                  Comparator.<Value>comparingInt(value -> value instanceof Value.Real ? 1 : 0)
                      .thenComparing(Comparator.naturalOrder())))
          .thenComparing(Place::start, Comparators.emptiesLast(Comparator.<Value>naturalOrder()))
          .thenComparingLong(Place::sequence)
          .thenComparing(place -> place.file().file().location());

  private TableOrder() {}

  public static List<PlannedFile> of(List<PlannedFile> files, Schema schema) {
    Optional<NestedField> time =
        schema.columns().stream().filter(column -> Values.isTemporal(column.type())).findFirst();
    return files.stream()
        .map(
            file ->
                new Place(
                    file,
                    file.spec().specId(),
                    partition(file.file().partition()),
                    time.flatMap(file.statistics(schema)::lower),
                    Objects.requireNonNullElse(file.file().dataSequenceNumber(), 0L)))
        .sorted(ORDER)
        .map(Place::file)
        .toList();
  }

  private static List<Value> partition(StructLike partition) {
    return IntStream.range(0, partition.size())
        .mapToObj(field -> partition.get(field, Object.class))
        .<Value>map(
            value ->
                value instanceof Number number
                    ? new Value.Real(number.doubleValue())
                    : Value.Bytes.of(String.valueOf(value)))
        .toList();
  }
}
