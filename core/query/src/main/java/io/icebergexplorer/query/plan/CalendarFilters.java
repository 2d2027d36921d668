package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableRangeSet;
import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.RowExpression;
import io.icebergexplorer.scan.filter.TimeGrain;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.scan.filter.Values;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types.NestedField;

/**
 * Lets a condition such as {@code month(ts) = 3} prune. No range of times stands for it, so DuckDB
 * tests it on each day or hour that the files span.
 */
final class CalendarFilters {
  private static final int MOST_CONDITIONS = 20;
  private static final long MOST_PERIODS = 100_000;

  /** A file that spans more is not likely to be ruled out, and may hold a made-up date. */
  private static final long MOST_PERIODS_OF_A_FILE = 800;

  private static final long FARTHEST_DAY = 1_000_000;

  /** More than any zone's offset, with the slack that {@link Calendars#shift} adds. */
  private static final int DAYS_OF_MARGIN = 3;

  private final ZoneId zone;
  private final Function<String, Optional<List<String>>> texts;

  /** {@code texts} gives the first column of a query, unless that fails. */
  CalendarFilters(ZoneId zone, Function<String, Optional<List<String>>> texts) {
    this.zone = zone;
    this.texts = texts;
  }

  /** The filter with its calendar conditions decided for the times of these files. */
  Filter decide(Filter filter, List<PlannedFile> files, Schema schema) {
    AtomicInteger decided = new AtomicInteger();
    return filter.replacingOpaque(
        condition ->
            condition
                .expression()
                .filter(
                    test ->
                        test.grain().isPresent()
                            && test.columns().size() == 1
                            && decided.incrementAndGet() <= MOST_CONDITIONS)
                .flatMap(test -> decide(condition, test, files, schema))
                .orElse(condition));
  }

  private Optional<Filter> decide(
      Filter.Opaque condition, RowExpression test, List<PlannedFile> files, Schema schema) {
    NestedField column = test.columns().iterator().next();
    long unit = Value.NANOS_PER_DAY / (test.grain().orElseThrow() == TimeGrain.HOUR ? 24 : 1);
    RangeSet<Long> periods = periods(column, unit, files, schema);
    if (periods.isEmpty()
        || periods.asRanges().stream()
                .mapToLong(range -> range.upperEndpoint() - range.lowerEndpoint())
                .sum()
            > MOST_PERIODS) {
      return Optional.empty();
    }
    Optional<List<String>> passing = texts.apply(query(test, column, unit, periods));
    if (passing.isEmpty()) {
      return Optional.empty();
    }
    RangeSet<Long> possible = TreeRangeSet.create(periods.complement());
    RangeSet<Long> sure = TreeRangeSet.create();
    boolean nullPasses = false;
    for (String row : passing.get()) {
      List<String> cells = Splitter.on(' ').splitToList(row);
      if (cells.get(0).equals("null")) {
        nullPasses = true;
      } else {
        long period = Long.parseLong(cells.get(0));
        possible.add(Range.closedOpen(period, period + 1));
        if (cells.get(1).equals("2")) {
          sure.add(Range.closedOpen(period, period + 1));
        }
      }
    }
    boolean exact = !Values.hasZone(column.type()) || Calendars.isFixed(zone);
    return Optional.of(
        new Filter.Decided(
            condition,
            column,
            values(possible, unit, column, nullPasses),
            values(exact ? sure : ImmutableRangeSet.of(), unit, column, nullPasses)));
  }

  /** The numbers, since 1970, of the periods on the wall clock that the files touch. */
  private RangeSet<Long> periods(
      NestedField column, long unit, List<PlannedFile> files, Schema schema) {
    long perDay = Value.NANOS_PER_DAY / unit;
    long margin = Values.hasZone(column.type()) ? DAYS_OF_MARGIN * perDay : 0;
    RangeSet<Long> periods = TreeRangeSet.create();
    for (PlannedFile file : files) {
      ValueSet values = file.facts(schema).values(column);
      if (values.lower().orElse(null) instanceof Value.Exact lower
          && values.upper().orElse(null) instanceof Value.Exact upper) {
        long first = lower.in(unit);
        long last = upper.in(unit);
        if (last - first <= MOST_PERIODS_OF_A_FILE && Math.abs(first) <= FARTHEST_DAY * perDay) {
          periods.add(Range.closedOpen(first - margin, last + 1 + margin));
        }
      }
    }
    return periods;
  }

  /** Gives each period that passes, and at how many of its two ends, which should never differ. */
  private static String query(
      RowExpression test, NestedField column, long unit, RangeSet<Long> periods) {
    return """
        SELECT concat(coalesce(CAST(period AS VARCHAR), 'null'), ' ', count(*)) FROM (
          SELECT period, CAST(make_timestamp(period * %s + edge) AS %s) AS %s
          FROM (SELECT unnest(flatten([%s, [NULL]])) AS period), (VALUES (0), (%s)) AS edges(edge))
        WHERE %s GROUP BY period
        """
        .formatted(
            unit / 1000,
            DuckTypes.of(column.type()),
            RowExpression.name(column),
            periods.asRanges().stream()
                .map(range -> "range(" + range.lowerEndpoint() + ", " + range.upperEndpoint() + ")")
                .collect(joining(", ")),
            unit / 1000 - 1,
            test.sql());
  }

  private ValueSet values(RangeSet<Long> periods, long unit, NestedField column, boolean hasNull) {
    return ValueSet.of(
        periods.asRanges().stream()
            .map(
                range -> {
                  Range<Value> from =
                      range.hasLowerBound()
                          ? Range.atLeast(Value.Exact.of(range.lowerEndpoint(), unit))
                          : Range.all();
                  Range<Value> times =
                      range.hasUpperBound()
                          ? from.intersection(
                              Range.lessThan(Value.Exact.of(range.upperEndpoint(), unit)))
                          : from;
                  return Values.hasZone(column.type()) ? Calendars.shift(times, zone, -1) : times;
                })
            .toList(),
        hasNull);
  }
}
