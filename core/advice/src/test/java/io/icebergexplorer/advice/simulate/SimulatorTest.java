package io.icebergexplorer.advice.simulate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.google.common.collect.Range;
import io.icebergexplorer.advice.layout.Order;
import io.icebergexplorer.advice.layout.Rewrite;
import io.icebergexplorer.advice.layout.TableColumn;
import io.icebergexplorer.advice.model.Engine;
import io.icebergexplorer.advice.workload.Workload;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.Catalogs;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.collect.Collector;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.TableLayout;
import io.icebergexplorer.query.sample.TableSample;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Ten files of one day each, which all hold the whole range of users. */
class SimulatorTest {
  private static final NestedField DAY = NestedField.required(1, "day", Types.IntegerType.get());
  private static final NestedField USER = NestedField.required(2, "user", Types.LongType.get());
  private static final Schema SCHEMA = new Schema(DAY, USER);

  static Artifact artifact;

  @BeforeAll
  static void collect(@TempDir Path folder) {
    try (TestLake lake = new TestLake(folder)) {
      TableWriter t = lake.create("visits", SCHEMA);
      Random random = new Random(1);
      t.commit(
          IntStream.range(0, 10)
              .mapToObj(
                  day ->
                      t.dataFile(
                          random
                              .longs(20_000, 0, 1_000_000_000)
                              .mapToObj(user -> t.row(day, user))
                              .toList()))
              .toList(),
          List.of());
      Config config = new ConfigLoader(Map.of()).load(lake.config());
      try (Catalogs catalogs = new Catalogs(config, new DiskCache(config.stateDir(), 1 << 24));
          Call call = new Call(new Caller() {}, new Cancellation(), config.limits())) {
        artifact =
            Collector.collect(
                catalogs.open(call).table("t.visits"),
                CollectOptions.PROFILE.withColumnStats(column -> true),
                config.health(),
                call);
      }
    }
  }

  @Test
  void withoutAWorkloadAQueryReadsTheWholeTable() {
    Simulator simulator =
        new Simulator(
            artifact,
            TableLayout.of(artifact),
            Workload.NONE,
            Engine.SPARK,
            TableSample.NONE,
            new Cancellation());
    Reading reading = simulator.read(simulator.today());
    assertThat(reading.files()).isEqualTo(10);
    assertThat(reading.bytes())
        .isCloseTo((double) artifact.stats().totals().dataBytes(), withinPercentage(5));
  }

  @Test
  void sortingMovesThePruningFromOneColumnToTheOther() {
    assertThat(filesBeforeAndAfterSortingByUser(DAY, 3)).containsExactly(1L, 10L);
    assertThat(filesBeforeAndAfterSortingByUser(USER, 450_000_000)).containsExactly(10L, 1L);
  }

  @Test
  void compactionRewritesEachByteOnceIntoOneFile() {
    Simulator simulator = simulator(DAY, 3);
    Layout merged =
        simulator.after(
            simulator.today(),
            new Rewrite(
                Rewrite.Scope.SMALL,
                Optional.empty(),
                List.of(),
                Order.NONE,
                new Rewrite.Sizes(1 << 24, 1 << 26, 1 << 26)));
    assertThat(merged.fileCount()).isEqualTo(1);
    assertThat(merged.rewrittenBytes())
        .isCloseTo((double) artifact.stats().totals().dataBytes(), withinPercentage(5));
  }

  private static List<Long> filesBeforeAndAfterSortingByUser(NestedField column, long value) {
    Simulator simulator = simulator(column, value);
    long size = artifact.stats().totals().dataBytes() / 10 + 1000;
    Order byUser =
        new Order(Order.Kind.SORT, List.of(TableColumn.of(SCHEMA, USER.fieldId()).orElseThrow()));
    Layout sorted =
        simulator.after(
            simulator.today(),
            new Rewrite(
                Rewrite.Scope.ALL,
                Optional.empty(),
                List.of(),
                byUser,
                new Rewrite.Sizes(size / 2, size, size)));
    return Stream.of(simulator.today(), sorted)
        .map(layout -> Math.round(simulator.read(layout).files()))
        .toList();
  }

  private static Simulator simulator(NestedField column, long value) {
    Value wanted = Value.Exact.of(value, 1);
    Workload.Read lookup =
        new Workload.Read(
            Set.of(1, 2), new Filter.In(column, ValueSet.of(Range.singleton(wanted), false)), 1);
    List<Workload.Use> uses =
        Stream.of(DAY, USER)
            .map(
                each ->
                    new Workload.Use(
                        TableColumn.of(SCHEMA, each.fieldId()).orElseThrow(),
                        1,
                        0,
                        each.equals(column) ? List.of(wanted) : List.of()))
            .toList();
    return new Simulator(
        artifact,
        TableLayout.of(artifact),
        new Workload(
            "test",
            1,
            List.of(lookup),
            uses,
            List.of(),
            Optional.empty(),
            Optional.empty(),
            false,
            List.of()),
        Engine.SPARK,
        TableSample.NONE,
        new Cancellation());
  }
}
