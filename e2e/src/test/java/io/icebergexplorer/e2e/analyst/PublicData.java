package io.icebergexplorer.e2e.analyst;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Splitter;
import com.google.common.collect.Maps;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Sql;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.OverwriteFiles;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.Namespace;
import org.apache.iceberg.catalog.SupportsNamespaces;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;

/**
 * The tables of vega-datasets with their published descriptions: in a DuckDB of their own, and
 * copied from there to Iceberg.
 */
final class PublicData implements AutoCloseable {
  private static final Map<String, String> FILES =
      Map.of(
          "climate",
              "co2-concentration.csv global-temp.csv iowa-electricity.csv seattle-weather.csv seattle-weather-hourly-normals.csv weather.csv windvectors.csv",
          "culture", "movies.json football.json monarchs.json github.csv",
          "markets",
              "sp500-2000.csv sp500.csv stocks.csv ohlc.json budget.json budgets.json political-contributions.json",
          "nature",
              "penguins.json earthquakes.json disasters.csv barley.json species.csv bird-migration.csv burtin.json",
          "society",
              "gapminder.json gapminder-health-income.csv countries.json income.json jobs.json la-riots.csv obesity.json population.json crimea.json unemployment-across-industries.json unemployment.tsv us-employment.csv zipcodes.csv",
          "travel",
              "airports.csv birdstrikes.csv cars.json driving.json flights-3m.parquet flights-10k.json flights-20k.json flights-2k.json flights-airport.csv");

  private final Connection duck = DriverManager.getConnection("jdbc:duckdb:");
  private final Map<TableIdentifier, JsonNode> descriptions = new LinkedHashMap<>();

  PublicData(Path folder) throws SQLException, IOException {
    Map<String, JsonNode> resources =
        Maps.uniqueIndex(
            Json.MAPPER.readTree(folder.resolve("datapackage.json").toFile()).get("resources"),
            resource -> resource.get("path").asText());
    execute(
        "SET autoinstall_known_extensions = false; SET memory_limit = '400MB'; CREATE TABLE loaded (namespace VARCHAR, name VARCHAR, columns INT)");
    for (Map.Entry<String, String> namespace : new TreeMap<>(FILES).entrySet()) {
      for (String file : Splitter.on(' ').split(namespace.getValue())) {
        String name = file.replaceFirst("\\..*", "").replace('-', '_');
        String source = Sql.string(folder.resolve("data").resolve(file).toString());
        execute(
            "CREATE VIEW "
                + name
                + " AS "
                + (name.equals("earthquakes")
                    ? "SELECT f.id, f.properties FROM (SELECT unnest(features) AS f FROM "
                        + source
                        + ")"
                    : "FROM " + source));
        execute(
            "INSERT INTO loaded SELECT '%s', '%2$s', count(*) FROM (DESCRIBE %2$s)"
                .formatted(namespace.getKey(), name));
        descriptions.put(TableIdentifier.of(namespace.getKey(), name), resources.get(file));
      }
    }
  }

  /** Every value that SQL over the published files gives. */
  List<Object> values(String sql) {
    List<Object> values = new ArrayList<>();
    forEachRow(sql, values::addAll);
    return values;
  }

  /** Writes every table, and the later commits that some questions ask about. */
  void writeTo(Catalog catalog) {
    FILES
        .keySet()
        .forEach(name -> ((SupportsNamespaces) catalog).createNamespace(Namespace.of(name)));
    descriptions.forEach(
        (name, description) -> {
          TableWriter writer = create(catalog, name, name.name(), description);
          switch (name.name()) {
            case "sp500_2000" -> commitEachYear(writer);
            case "airports" -> reviseAirports(writer);
            case "flights_3m" ->
                values("SELECT DISTINCT month(date) FROM flights_3m")
                    .forEach(
                        month -> append(writer, "FROM flights_3m WHERE month(date) = " + month));
            default -> append(writer, "FROM " + name.name());
          }
        });
    TableWriter curated =
        create(
            catalog,
            TableIdentifier.of("culture", "films_curated"),
            "movies",
            Json.MAPPER.createObjectNode().put("description", "Films worth keeping."));
    append(curated, "FROM movies");
    replace(curated, "FROM movies WHERE coalesce(\"IMDB Rating\" >= 2, true)");
  }

  @Override
  public void close() throws SQLException {
    duck.close();
  }

  private void commitEachYear(TableWriter writer) {
    for (Object year : values("SELECT DISTINCT year(date) FROM sp500_2000 ORDER BY 1")) {
      append(writer, "FROM sp500_2000 WHERE year(date) = " + year);
      if (year.equals(2018L)) {
        tag(writer, "end_2018");
      }
    }
  }

  private void reviseAirports(TableWriter writer) {
    append(writer, "FROM airports");
    tag(writer, "as_published");
    replace(
        writer,
        """
        SELECT * REPLACE (if(iata IN ('ORD', 'SEA'), city || ' Airport', name) AS name) FROM airports WHERE iata <> 'CGX'
        UNION ALL SELECT 'XNW', 'New Field', 'Newtown', 'TX', 'USA', 31.0::DOUBLE, -99.0::DOUBLE""");
  }

  private static void tag(TableWriter writer, String name) {
    writer
        .table()
        .manageSnapshots()
        .createTag(name, writer.table().currentSnapshot().snapshotId())
        .commit();
  }

  private TableWriter create(
      Catalog catalog, TableIdentifier name, String view, JsonNode description) {
    Map<String, String> comments = new HashMap<>();
    description
        .at("/schema/fields")
        .forEach(
            field ->
                comments.put(field.get("name").asText(), field.path("description").textValue()));
    Schema schema = new Schema(struct("FROM " + view, comments, new AtomicInteger()).fields());
    return new TableWriter(
        catalog.createTable(
            name,
            schema,
            view.equals("flights_3m")
                ? PartitionSpec.builderFor(schema).day("date").build()
                : PartitionSpec.unpartitioned(),
            Map.of("comment", description.path("description").asText())));
  }

  private Types.StructType struct(String select, Map<String, String> comments, AtomicInteger ids) {
    List<Types.NestedField> fields = new ArrayList<>();
    forEachRow(
        "DESCRIBE " + select,
        column -> {
          String name = (String) column.get(0);
          String type = (String) column.get(1);
          fields.add(
              Types.NestedField.optional(
                  ids.incrementAndGet(),
                  name,
                  switch (type) {
                    case "BIGINT" -> Types.LongType.get();
                    case "INTEGER" -> Types.IntegerType.get();
                    case "DOUBLE", "BOOLEAN", "DATE", "TIMESTAMP" ->
                        Types.fromPrimitiveString(type);
                    default ->
                        type.startsWith("STRUCT")
                            ? struct(
                                "SELECT " + Sql.identifier(name) + ".* FROM (" + select + ")",
                                Map.of(),
                                ids)
                            : Types.StringType.get();
                  },
                  comments.get(name)));
        });
    return Types.StructType.of(fields);
  }

  private void append(TableWriter writer, String sql) {
    writer.commit(files(writer, sql), List.of());
  }

  private void replace(TableWriter writer, String sql) {
    OverwriteFiles overwrite =
        writer.table().newOverwrite().overwriteByRowFilter(Expressions.alwaysTrue());
    files(writer, sql).forEach(overwrite::addFile);
    overwrite.commit();
  }

  private List<DataFile> files(TableWriter writer, String sql) {
    List<Record> rows = new ArrayList<>();
    forEachRow(sql, row -> rows.add(record(writer.table().schema().asStruct(), row)));
    return writer.byPartition(rows).stream().map(writer::dataFile).toList();
  }

  private static Record record(Types.StructType type, List<Object> values) {
    return TableWriter.record(
        type,
        IntStream.range(0, values.size())
            .mapToObj(
                i -> {
                  Type field = type.fields().get(i).type();
                  Object value = values.get(i);
                  if (value instanceof List<?> parts && field.isStructType()) {
                    return record(field.asStructType(), new ArrayList<>(parts));
                  }
                  return value != null && field.typeId() == Type.TypeID.STRING
                      ? value.toString()
                      : value;
                })
            .toArray());
  }

  private void forEachRow(String sql, Consumer<List<Object>> action) {
    try (Statement statement = duck.createStatement();
        ResultSet rows = statement.executeQuery(sql)) {
      while (rows.next()) {
        List<Object> row = new ArrayList<>();
        for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
          Object value = rows.getObject(i);
          row.add(
              value instanceof Struct struct
                  ? Arrays.asList(struct.getAttributes())
                  : value instanceof java.sql.Timestamp
                      ? rows.getObject(i, LocalDateTime.class)
                      : value);
        }
        action.accept(row);
      }
    } catch (SQLException e) {
      throw new IllegalStateException(sql, e);
    }
  }

  private void execute(String sql) throws SQLException {
    try (Statement statement = duck.createStatement()) {
      statement.execute(sql);
    }
  }
}
