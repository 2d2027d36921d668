package io.icebergexplorer.server.query;

import static io.icebergexplorer.server.query.AnalystLake.CLIENT;
import static io.icebergexplorer.server.query.AnalystLake.LAKE;
import static io.icebergexplorer.server.query.AnalystLake.table;
import static io.icebergexplorer.server.query.AnalystLake.text;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Lists;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.apache.iceberg.variants.Variant;
import org.apache.iceberg.variants.Variants;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

class TableChangesTest {
  @Test
  void seesEightRowsThroughACopyOnWriteAndACompaction() {
    TableWriter t = table("orders", "id long, status string");
    DataFile untouched = t.append(t.row(-1L, "old")).get(0);
    DataFile old =
        t.append(LongStream.range(0, 5105).mapToObj(id -> t.row(id, "open")).toList()).get(0);
    String before = head(t);
    List<Record> kept =
        LongStream.range(3, 5106).mapToObj(id -> t.row(id, id < 7 ? "paid" : "open")).toList();
    DataFile copy = t.dataFile(kept);
    t.table().newOverwrite().deleteFile(old).addFile(copy).commit();
    String written = head(t);
    t.table().newRewrite().deleteFile(copy).addFile(t.dataFile(Lists.reverse(kept))).commit();
    LAKE.s3().clearRequests();

    JsonNode changes =
        CLIENT.call("table_changes", "table", "t.orders", "from", before, "key", List.of("ID"));

    assertThat(counts(changes)).containsExactly(1L, 3L, 4L);
    assertThat(text(changes.get("rows")))
        .startsWith(
            "[['delete',0,'open'],['delete',1,'open'],['delete',2,'open'],['update_before',3,'open'],['update_after',3,'paid'],")
        .endsWith("['insert',5105,'open']]");
    assertThat(changes.get("summary").asText())
        .contains("1 row inserted, 3 deleted and 4 updated; fetched")
        .endsWith("Updates are paired by id. They changed status (4 rows).");
    assertThat(LAKE.dataReads())
        .isNotEmpty()
        .noneMatch(request -> untouched.location().endsWith(request.key()));

    JsonNode unpaired = CLIENT.call("table_changes", "table", "t.orders");
    assertThat(counts(unpaired)).containsExactly(5L, 7L, 0L);
    assertThat(unpaired.get("summary").asText()).contains("From snapshot " + before, "pass key");
    assertThat(counts(CLIENT.call("table_changes", "table", "t.orders", "from", written)))
        .containsExactly(0L, 0L, 0L);
    assertThat(counts(CLIENT.call("table_changes", "table", "t.orders", "columns", List.of("id"))))
        .containsExactly(1L, 3L, 0L);
    assertThat(
            CLIENT
                .call("table_history", "table", "t.orders", "from", before)
                .get("summary")
                .asText())
        .contains("2 snapshots", "1 of these commits changed rows", "table_changes");

    assertThat(CLIENT.error("table_changes", "table", "t.orders", "from", written, "to", before))
        .contains("Swap them");
    assertThat(CLIENT.error("table_changes", "table", "t.orders", "key", List.of("statu")))
        .startsWith("invalid_argument:")
        .contains("Did you mean status?");
    assertThat(
            CLIENT.error(
                "table_changes", "table", "t.orders", "from", "2001-01-01", "max_bytes", 1))
        .startsWith("refused:")
        .endsWith("two versions that are closer together.");
  }

  @Test
  void historySaysWhenItsTotalsCountDeletedRows() {
    TableWriter t = table("with_deletes", "id long");
    DataFile file = t.append(t.row(1L), t.row(2L)).get(0);
    assertThat(CLIENT.call("table_history", "table", "t.with_deletes").get("summary").asText())
        .doesNotContain("total_rows");
    t.delete(t.positionDeletes(Map.of(file, List.of(0L))));
    assertThat(CLIENT.call("table_history", "table", "t.with_deletes").get("summary").asText())
        .contains("total_rows still counts");
  }

  @Test
  void pairsByIdentifierFieldsAndCountsRepeatedRows() {
    TableWriter t =
        LAKE.create(
            "stock",
            new Schema(
                List.of(
                    NestedField.required(1, "sku", Types.StringType.get()),
                    NestedField.optional(2, "copies", Types.IntegerType.get())),
                Set.of(1)));
    t.append(t.row("a", 1), t.row("b", 1), t.row("b", 1), t.row("c", 1));
    Schema key = t.table().schema().select("sku");
    t.commit(
        List.of(t.dataFile(List.of(t.row("a", 2), t.row("b", 2), t.row("c", 1)))),
        List.of(
            t.equalityDeletes(
                List.of("sku"),
                Stream.of("a", "b", "c")
                    .map(sku -> TableWriter.record(key.asStruct(), sku))
                    .toArray(Record[]::new))));

    JsonNode changes = CLIENT.call("table_changes", "table", "t.stock");

    assertThat(text(changes.get("rows")))
        .isEqualTo(
            "[['update_before','a',1],['update_after','a',2],['delete','b',1],['delete','b',1],['insert','b',2]]");
    assertThat(changes.get("summary").asText())
        .contains("paired by sku, which is not unique: 3 of");
  }

  @Test
  void aSchemaChangeIsNoChangeOfRowsAndCountsOnlyInItsRange() {
    TableWriter t = table("evolved", "id int, gone string");
    t.append(t.row(0, "x"));
    t.table().updateSchema().addColumn("early", Types.StringType.get()).commit();
    DataFile old = t.append(t.row(1, "y", null)).get(0);
    String before = head(t);
    t.table().updateSchema().renameColumn("id", "number").deleteColumn("gone").commit();
    t.table().updateSchema().updateColumn("number", Types.LongType.get()).commit();
    t.table()
        .newOverwrite()
        .deleteFile(old)
        .addFile(t.dataFile(List.of(t.row(1L, null), t.row(2L, "z"))))
        .commit();
    String after = head(t);
    t.table().updateSchema().addColumn("late", Types.StringType.get()).commit();

    JsonNode changes =
        CLIENT.call("table_changes", "table", "t.evolved", "from", before, "to", after);
    assertThat(text(changes.get("rows"))).isEqualTo("[['insert',2,'z']]");
    assertThat(changes.get("summary").asText()).contains("dropped gone", "renamed id to number");

    JsonNode history =
        CLIENT.call("table_history", "table", "t.evolved", "from", before, "to", after);
    assertThat(history.get("summary").asText())
        .contains("Its schema changed 2 times in this range.");
    assertThat(history.get("schema_changes").toString()).doesNotContain("early", "late");
    assertThat(
            CLIENT.call("table_history", "table", "t.evolved", "from", after).get("schema_changes"))
        .hasSize(1);
    assertThat(
            CLIENT.call("table_history", "table", "t.evolved", "to", before).get("schema_changes"))
        .hasSize(1);
    assertThat(
            CLIENT
                .call("table_history", "table", "t.evolved", "from", after, "to", after)
                .get("summary")
                .asText())
        .doesNotContain("schema");
    assertThat(CLIENT.call("table_history", "table", "t.evolved").get("schema_changes")).hasSize(4);
  }

  @Test
  void comparesMapsInAnyOrderAndVariants() {
    TableWriter t =
        LAKE.create(
            "nested",
            new Schema(
                NestedField.optional(
                    1,
                    "tags",
                    Types.MapType.ofOptional(
                        3, 4, Types.StringType.get(), Types.IntegerType.get())),
                NestedField.optional(2, "v", Types.VariantType.get())),
            "format-version",
            "3");
    IntFunction<Variant> variant =
        number -> Variant.of(Variants.emptyMetadata(), Variants.of(number));
    DataFile old =
        t.append(
                t.row(ImmutableMap.of("a", 1, "b", 2), variant.apply(1)),
                t.row(null, variant.apply(2)))
            .get(0);
    t.table()
        .newOverwrite()
        .deleteFile(old)
        .addFile(
            t.dataFile(
                List.of(
                    t.row(ImmutableMap.of("b", 2, "a", 1), variant.apply(1)),
                    t.row(null, variant.apply(3)))))
        .commit();

    assertThat(text(CLIENT.call("table_changes", "table", "t.nested").get("rows")))
        .isEqualTo("[['delete',null,2],['insert',null,3]]");
  }

  @Test
  void countsAllAndPagesTheFirstRows() {
    TableWriter t = table("loaded", "id long");
    t.append(LongStream.range(0, 12_000).mapToObj(t::row).toList());

    JsonNode first = CLIENT.call("table_changes", "table", "t.loaded");
    JsonNode second =
        CLIENT.call(
            "table_changes", "table", "t.loaded", "cursor", first.get("next_cursor").asText());

    assertThat(first.get("summary").asText()).startsWith("From the empty table");
    assertThat(counts(second)).containsExactly(12_000L, 0L, 0L);
    assertThat(text(second.at("/rows/0"))).isEqualTo("['insert',100]");
  }

  @Tag("slow")
  @Test
  void aWideTableShowsTheColumnsThatChanged() {
    TableWriter t =
        table(
            "wide_changes",
            IntStream.range(0, 600)
                .mapToObj(i -> "measurement_" + i + " int")
                .collect(joining(", ")));
    Object[] values = IntStream.range(0, 600).boxed().toArray();
    DataFile old = t.append(t.row(values)).get(0);
    values[599] = -1;
    t.table().newOverwrite().deleteFile(old).addFile(t.dataFile(List.of(t.row(values)))).commit();

    JsonNode changes =
        CLIENT.call("table_changes", "table", "t.wide_changes", "key", "measurement_0");

    assertThat(changes.toString()).hasSizeLessThan(18_000);
    assertThat(text(changes.at("/rows/1"))).startsWith("['update_after',0,-1,1,");
  }

  @Tag("slow")
  @Test
  void asksThePersonAndOtherwiseSaysHowTheyCanBeAsked() {
    TableWriter t = table("gated", "id long");
    t.append(t.row(1L));
    Path config =
        LAKE.config("\"limits\": {\"ask_above_bytes\": 0}", "\"confirmation\": \"client_prompt\"");
    try (McpTestClient client =
        McpTestClient.builder()
            .withoutElicitation()
            .inProcess(Main::run, "serve", "--config", config)) {
      String error = client.error("table_changes", "table", "t.gated");
      Matcher way =
          Pattern.compile(
                  "(?s)plan_id (\\w+), the same sql and price \\{\"bytes\":(\\d+),\"requests\":(\\d+)}.*The sql:\n(.*)")
              .matcher(error);
      assertThat(way.find()).as(error).isTrue();
      client.call(
          "confirm_query",
          "plan_id",
          way.group(1),
          "sql",
          way.group(4),
          "price",
          Map.of("bytes", way.group(2), "requests", way.group(3)));
      assertThat(counts(client.call("table_changes", "table", "t.gated")))
          .containsExactly(1L, 0L, 0L);
    }
  }

  private static String head(TableWriter t) {
    return String.valueOf(t.table().currentSnapshot().snapshotId());
  }

  private static List<Long> counts(JsonNode changes) {
    return Stream.of("inserted", "deleted", "updated")
        .map(name -> changes.get(name).asLong())
        .toList();
  }
}
