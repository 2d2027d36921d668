package io.icebergexplorer.server.analyst;

import static org.apache.iceberg.types.Types.NestedField.optional;
import static org.apache.iceberg.types.Types.NestedField.required;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.util.List;
import java.util.stream.IntStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;

/** A few tables about flying, which this package's tests share and never change. */
final class AnalystLake {
  static final TestLake LAKE = create();

  private AnalystLake() {}

  /** The rows of a query as JSON, with single quotes for double ones. */
  static String rows(McpTestClient client, String sql) {
    return plain(client.call("run_query", "sql", sql).get("rows"));
  }

  static String plain(JsonNode json) {
    return json.toString().replace('"', '\'');
  }

  private static TestLake create() {
    TestLake lake = TestLake.untilExit();
    Schema legs =
        new Schema(
            required(1, "carrier", Types.StringType.get()),
            optional(2, "origin", Types.StringType.get(), "Where it took off"),
            optional(3, "depDelay", Types.IntegerType.get()));
    TableWriter flights =
        lake.create(
            "bts_legs",
            PartitionSpec.builderFor(legs).identity("carrier").build(),
            "comment",
            "One row for each departure.");
    flights.append(
        IntStream.rangeClosed(1, 100)
            .mapToObj(
                i ->
                    flights.row(
                        i <= 60 ? "AA" : i <= 90 ? "LH" : "LX",
                        i % 4 == 0 ? "ZRH" : "ORD",
                        i > 80 ? null : i))
            .toList());
    Types.StructType place =
        Types.StructType.of(
            optional(5, "city", Types.StringType.get()),
            optional(6, "altitude", Types.DoubleType.get()));
    TableWriter airports =
        lake.create(
            "airports",
            new Schema(
                required(1, "iata", Types.StringType.get()),
                optional(2, "Full Name", Types.StringType.get()),
                optional(3, "place", place),
                optional(4, "gates", Types.ListType.ofOptional(7, Types.IntegerType.get()))));
    airports.append(
        airports.row(
            "ORD",
            "Chicago O'Hare International",
            TableWriter.record(place, "Chicago", 204.0),
            List.of(1, 2)),
        airports.row(
            "ZRH", "Flughafen Zürich", TableWriter.record(place, "Zürich", Double.NaN), null));
    lake.create("airports_archive_2019", new Schema(required(1, "iata", Types.StringType.get())));
    lake.create(
        "crew",
        new Schema(
            required(1, "base", Types.StringType.get()),
            optional(2, "salary", Types.IntegerType.get())));
    return lake;
  }
}
