package io.icebergexplorer.tools.health;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Lists;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.explore.PartitionListing;
import io.icebergexplorer.health.explore.PartitionWrites;
import io.icebergexplorer.health.model.Overview;
import io.icebergexplorer.health.model.PartitionTotals;
import io.icebergexplorer.health.survey.PartitionKeys;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.ToLongFunction;

final class ListPartitions implements Tool<ListPartitions.Input, ListPartitions.Output> {
  private static final int MOST_PER_PAGE = 200;

  enum Order {
    PARTITION,
    BYTES,
    ROWS,
    FILES,
    LAST_DATA_CHANGE
  }

  enum Direction {
    ASC,
    DESC
  }

  record Input(
      @Description(TableArguments.TABLE) String table,
      @Description(TableArguments.FILTER + " Keeps the partitions that may hold such rows.")
          Optional<String> filter,
      @Description(TableArguments.AT) Optional<String> at,
      @Description("Default: partition.") Optional<Order> orderBy,
      @Description("Default: asc for partition, else desc.") Optional<Direction> direction,
      @Description("The most to list, up to 200.") Optional<Integer> limit,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Entry(
      @Description("Empty where the table is not partitioned.") @Masking(Masking.Level.OWN_SECRETS)
          String partition,
      @Description("Only for an earlier partition spec.") Optional<Integer> specId,
      long rows,
      @Description("False if rows still counts deleted rows.") boolean rowsExact,
      long files,
      long bytes,
      @Description("Files that the filter cannot skip, if fewer than all.")
          Optional<Long> matchingFiles,
      long deleteFiles,
      @JsonInclude(JsonInclude.Include.NON_DEFAULT) long deleteRecords,
      @Description("The partition existed at or before this time. Absent if it is last_write.")
          Optional<Instant> firstWrite,
      @Description("Any commit, compactions too.") Optional<Instant> lastWrite,
      @Description("The last commit that changed its rows.") Optional<Instant> lastDataChange) {}

  record Output(
      String summary, int partitionsTotal, List<Entry> partitions, Optional<String> nextCursor)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "list_partitions",
        "Lists a table's partitions with their rows, files, bytes, deletes, and when each last changed, telling data changes from compactions. Reads no data.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    int limit = input.limit().orElse(MOST_PER_PAGE);
    if (limit < 1) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "limit is " + limit + ". Make it 1 or more, or leave it out.");
    }
    TableVersion version = TableArguments.version(input.table(), input.at(), visit);
    Filter filter = TableArguments.filter(input.filter(), version, visit);
    PartitionListing listing = PartitionListing.of(version, filter, visit.call());
    int currentSpec = version.table().metadata().defaultSpecId();
    Order order = input.orderBy().orElse(Order.PARTITION);
    List<PartitionListing.Entry> all =
        sorted(
            listing.partitions(),
            order,
            input.direction().orElse(order == Order.PARTITION ? Direction.ASC : Direction.DESC));
    Page<Entry> page =
        Page.describing(
            all,
            input.cursor(),
            Math.min(limit, MOST_PER_PAGE),
            batch ->
                batch.stream()
                    .map(partition -> Optional.of(entry(partition, currentSpec)))
                    .toList());
    String summary =
        summary(version, all, input.filter().isPresent())
            + listing
                .changesKnownSince()
                .filter(
                    any ->
                        page.items().stream().anyMatch(entry -> entry.lastDataChange().isEmpty()))
                .map(
                    time ->
                        " Where last_data_change is absent, it cannot be traced back beyond "
                            + time
                            + ".")
                .orElse("")
            + TableArguments.unusedConditions(filter, version)
            + page.note();
    return new Output(summary, all.size(), page.items(), page.nextCursor());
  }

  private static String summary(
      TableVersion version, List<PartitionListing.Entry> all, boolean filtered) {
    List<PartitionTotals> totals = all.stream().map(PartitionListing.Entry::totals).toList();
    List<String> fields = PartitionKeys.fields(version.table().metadata().spec());
    return version.table().name()
        + (fields.isEmpty()
            ? " is not partitioned. "
            : " is partitioned by " + String.join(", ", fields) + ". ")
        + Words.count(all.size(), "partition")
        + (filtered ? " may match the filter" : " in all")
        + ", with "
        + Overview.rows(
            totals.stream().mapToLong(PartitionTotals::records).sum(),
            totals.stream().mapToLong(PartitionTotals::dataFiles).sum(),
            all.stream().allMatch(PartitionListing.Entry::rowsExact))
        + ", "
        + ByteSizes.format(totals.stream().mapToLong(PartitionTotals::dataBytes).sum())
        + " in "
        + Words.count(totals.stream().mapToLong(PartitionTotals::dataFiles).sum(), "data file")
        + "."
        + (filtered ? " The figures are of whole partitions." : "");
  }

  /** The listing comes in the order of the partitions' values, which also settles ties. */
  private static List<PartitionListing.Entry> sorted(
      List<PartitionListing.Entry> listing, Order order, Direction direction) {
    if (order == Order.PARTITION) {
      return direction == Direction.ASC ? listing : Lists.reverse(listing);
    }
    return listing.stream()
        .sorted(direction == Direction.ASC ? comparator(order) : comparator(order).reversed())
        .toList();
  }

  private static Comparator<PartitionListing.Entry> comparator(Order order) {
    ToLongFunction<PartitionListing.Entry> figure =
        switch (order) {
          case PARTITION -> entry -> 0;
          case BYTES -> entry -> entry.totals().dataBytes();
          case ROWS -> entry -> entry.totals().records();
          case FILES -> entry -> entry.totals().dataFiles();
          case LAST_DATA_CHANGE ->
              entry ->
                  entry.times().lastDataChange().map(Instant::toEpochMilli).orElse(Long.MIN_VALUE);
        };
    return Comparator.comparingLong(figure);
  }

  private static Entry entry(PartitionListing.Entry partition, int currentSpec) {
    PartitionTotals totals = partition.totals();
    PartitionWrites.Times times = partition.times();
    return new Entry(
        Words.shorten(totals.partition().path(), 500),
        Optional.of(totals.partition().specId()).filter(id -> id != currentSpec),
        totals.records(),
        partition.rowsExact(),
        totals.dataFiles(),
        totals.dataBytes(),
        Optional.of(partition.matchingFiles()).filter(files -> files < totals.dataFiles()),
        totals.deleteFiles(),
        totals.deleteRecords(),
        times.firstWrite().filter(first -> !times.lastWrite().equals(Optional.of(first))),
        times.lastWrite(),
        times.lastDataChange());
  }
}
