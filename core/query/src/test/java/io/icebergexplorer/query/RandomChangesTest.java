package io.icebergexplorer.query;

import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.collect.Sets;
import io.icebergexplorer.query.changes.RowChanges;
import io.icebergexplorer.query.compute.PlainResults;
import io.icebergexplorer.testkit.lake.TestLake;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.TableUtil;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The changes between random versions of random tables, against the difference of a model's rows.
 * For a long run: {@code -Dproperty.tables=200}.
 */
class RandomChangesTest {
  private static final int TABLES =
      Integer.getInteger("property.tables", System.getenv("SLOW_TESTS") == null ? 2 : 24);
  private static final int FIRST_SEED = Integer.getInteger("property.seed", 1);
  private static final int COMPARISONS = 5;

  /** A row of the model: its text, and what a writer keeps when it updates the row. */
  private record ModelRow(String id, String values) {}

  static IntStream seeds() {
    return IntStream.range(FIRST_SEED, FIRST_SEED + TABLES);
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void givesTheDifferenceOfTheModelsRowsFromTheFilesThatDiffer(int seed, @TempDir Path folder)
      throws SQLException {
    Random random = new Random(new SplittableRandom(-seed).nextLong());
    boolean keepsLineage = seed % 4 > 0;
    try (TestLake lake = new TestLake(folder);
        TestUser user = new TestUser(lake.config());
        Connection model = DriverManager.getConnection("jdbc:duckdb:");
        Statement statement = model.createStatement()) {
      statement.execute(
          "SET TimeZone = 'UTC'; SET memory_limit = '256MB'; SET temp_directory = ''");
      RandomTable table = new RandomTable(lake, "random", WriterFault.NONE, random);
      int earlier = table.history.size();
      while (table.history.size() < earlier + 4) {
        table.commitMore(keepsLineage);
      }
      for (int i = 0; i < COMPARISONS; i++) {
        int last = earlier + random.nextInt(4);
        int first = random.nextBoolean() ? last - 1 : random.nextInt(last + 1);
        RandomTable.State from = table.history.get(first);
        RandomTable.State to = table.history.get(last);
        boolean byId = random.nextInt(3) == 0;
        boolean paired = byId || (keepsLineage && TableUtil.formatVersion(table.table()) == 3);
        // The model does not hold the padding.
        Schema compared =
            new Schema(
                to.schema().columns().stream()
                    .filter(
                        column ->
                            column.fieldId() == 1
                                || (column.fieldId() > 2 && random.nextInt(8) > 0))
                    .toList());
        String context =
            "seed %s, commits %s to %s, by id %s, %s\n%s"
                .formatted(
                    seed, first, last, byId, compared.asStruct(), String.join("\n", table.story));

        user.emptyCache();
        lake.s3().clearRequests();
        Answer answer =
            user.compare(
                "t.random",
                from.snapshotId(),
                to.snapshotId(),
                byId ? List.of("id") : List.of(),
                compared.columns().stream().map(NestedField::name).toList());
        Set<String> read =
            lake.dataReads().stream()
                .map(request -> lake.s3().location(request.key()))
                .collect(toSet());
        RowChanges changes = RowChanges.of(answer.outcome().table());

        List<String> expected =
            difference(
                rows(model, table, from, compared), rows(model, table, to, compared), paired);
        assertThat(
                changes.rows().rows().stream()
                    .map(
                        row ->
                            row.get(0).asText()
                                + " "
                                + RandomTablesTest.text(row.subList(1, row.size()))))
            .as(context)
            .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(List.of(changes.inserted(), changes.deleted(), changes.updated()))
            .as(context)
            .isEqualTo(
                Stream.of("insert", "delete", "update_after")
                    .map(type -> expected.stream().filter(row -> row.startsWith(type)).count())
                    .toList());
        assertThat(answer.read().within(answer.price().cost())).as(context).isTrue();
        assertThat(Sets.intersection(read, untouched(table, from, to))).as(context).isEmpty();
        System.out.printf(
            "Seed %d: %d inserted, %d deleted, %d updated%s%n",
            seed,
            changes.inserted(),
            changes.deleted(),
            changes.updated(),
            paired && !byId ? " by lineage" : "");
      }
    }
  }

  private static List<String> difference(
      Set<ModelRow> before, Set<ModelRow> after, boolean paired) {
    Set<ModelRow> removed = Sets.difference(before, after);
    Set<ModelRow> added = Sets.difference(after, before);
    Set<String> updated = paired ? Sets.intersection(ids(removed), ids(added)) : Set.of();
    return Stream.concat(
            removed.stream()
                .map(
                    row ->
                        (updated.contains(row.id()) ? "update_before " : "delete ") + row.values()),
            added.stream()
                .map(
                    row ->
                        (updated.contains(row.id()) ? "update_after " : "insert ") + row.values()))
        .toList();
  }

  private static Set<String> ids(Set<ModelRow> rows) {
    return rows.stream().map(ModelRow::id).collect(toSet());
  }

  private static Set<ModelRow> rows(
      Connection model, RandomTable table, RandomTable.State state, Schema schema)
      throws SQLException {
    try (Statement statement = model.createStatement()) {
      statement.execute("DROP TABLE IF EXISTS state");
      RandomTablesTest.load(
          statement,
          "state",
          table,
          new RandomTable.State(state.snapshotId(), schema, state.rows()));
    }
    int id = schema.columns().indexOf(schema.findField(1));
    return PlainResults.of(model, "FROM state").rows().stream()
        .map(row -> new ModelRow(row.get(id).asText(), RandomTablesTest.text(row)))
        .collect(toSet());
  }

  /**
   * The data files that both versions have, and that no delete file between them can have touched.
   */
  private static Set<String> untouched(
      RandomTable table, RandomTable.State from, RandomTable.State to) {
    boolean deletes =
        table
            .history
            .subList(table.history.indexOf(from) + 1, table.history.indexOf(to) + 1)
            .stream()
            .anyMatch(
                state ->
                    table
                        .table()
                        .snapshot(state.snapshotId())
                        .summary()
                        .containsKey("added-delete-files"));
    return deletes ? Set.of() : Sets.intersection(files(from), files(to));
  }

  private static Set<String> files(RandomTable.State state) {
    return state.rows().stream().map(row -> row.file().location()).collect(toSet());
  }
}
