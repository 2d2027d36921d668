package io.icebergexplorer.health.survey;

import com.google.common.collect.ImmutableMap;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.health.model.PartitionKey;
import io.icebergexplorer.scan.Partition;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueText;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.iceberg.ContentFile;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.transforms.Transform;
import org.apache.iceberg.transforms.Transforms;
import org.apache.iceberg.types.Types;

/** Names partitions, with one shared key for each. Safe to call from several threads. */
public final class PartitionKeys {
  private final LoadedTable table;
  private final Map<Partition, PartitionKey> keys = new ConcurrentHashMap<>();

  public PartitionKeys(LoadedTable table) {
    table.hidden().checkPaths();
    this.table = table;
  }

  public PartitionKey of(ContentFile<?> file) {
    return keys.computeIfAbsent(Partition.of(table, file), this::name);
  }

  /** A value as people write it: a month as 2025-01 rather than as its ordinal. */
  public static String label(PartitionSpec spec, int position, Value value) {
    String transform = spec.fields().get(position).transform().toString();
    if (!List.of("year", "month", "hour").contains(transform)) {
      return ValueText.of(value, spec.partitionType().fields().get(position).type());
    }
    int ordinal = ((Value.Exact) value).number().intValue();
    Transform<?, Integer> time =
        transform.equals("year")
            ? Transforms.year()
            : transform.equals("month") ? Transforms.month() : Transforms.hour();
    return time.toHumanString(Types.IntegerType.get(), ordinal);
  }

  /** Such as {@code day(created_at)}. */
  public static List<String> fields(PartitionSpec spec) {
    return spec.fields().stream()
        .filter(field -> !field.transform().isVoid())
        .map(
            field -> {
              String source =
                  Objects.requireNonNullElse(
                      spec.schema().findColumnName(field.sourceId()), field.name());
              return field.transform().isIdentity()
                  ? source
                  : field.transform() + "(" + source + ")";
            })
        .toList();
  }

  private PartitionKey name(Partition partition) {
    PartitionSpec spec = table.spec(partition.specId());
    StringJoiner path = new StringJoiner("/");
    ImmutableMap.Builder<String, String> values = ImmutableMap.builder();
    for (int position = 0; position < spec.fields().size(); position++) {
      Types.NestedField field = spec.partitionType().fields().get(position);
      Optional<Value> value = partition.values().get(position);
      if (value.isPresent()) {
        path.add(field.name() + "=" + label(spec, position, value.get()));
        values.put(field.name(), ValueText.of(value.get(), field.type()));
      } else if (!spec.fields().get(position).transform().isVoid()) {
        path.add(field.name() + "=null");
      }
    }
    return new PartitionKey(partition.specId(), path.toString(), values.buildKeepingLast());
  }
}
