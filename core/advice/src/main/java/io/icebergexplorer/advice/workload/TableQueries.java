package io.icebergexplorer.advice.workload;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toSet;

import com.google.common.collect.Iterables;
import com.google.common.collect.Streams;
import io.icebergexplorer.advice.model.WorkloadReport;
import io.icebergexplorer.query.plan.TableRead;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.text.Words;
import java.time.Instant;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.TypeUtil;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The part of a log that reads one table. It names the columns to collect; their bounds then
 * complete it.
 */
public final class TableQueries {
  private static final int MOST_PLANNED = 300;

  private record Text(String sql, Optional<String> namespace) {}

  private final QueryLog log;
  private final Target target;
  private final Instant now;
  private final Map<SkipReason, Long> skipped;
  private final Map<SkipReason, String> examples = new EnumMap<>(SkipReason.class);
  private final List<SqlReads.Scan> planned = new ArrayList<>();
  private final Map<String, Long> lost = new LinkedHashMap<>();
  private final List<Observation.Scan> scans = new ArrayList<>();
  private final List<Long> loggedBytes = new ArrayList<>();
  private long used;

  private TableQueries(QueryLog log, Target target, Instant now) {
    this.log = log;
    this.target = target;
    this.now = now;
    this.skipped = log.skipped(name());
  }

  public static TableQueries of(
      QueryLog log,
      List<String> identifier,
      Schema schema,
      SqlPlanning planning,
      ZoneId zone,
      Instant now) {
    TableQueries queries = new TableQueries(log, new Target(identifier, schema), now);
    List<Observation> entries = new ArrayList<>(log.of(queries.name()).sample);
    // In random order, so that stopping early leaves a fair sample.
    Collections.shuffle(entries, new Random(0));
    queries.bind(
        entries,
        text ->
            planning.read(
                session ->
                    new SqlReads(session, queries.target, zone, now)
                        .of(text.sql(), text.namespace())));
    return queries;
  }

  private void bind(List<Observation> entries, Function<Text, SqlReads.Result> reads) {
    Map<Text, SqlReads.Result> known = new HashMap<>();
    for (int i = 0; i < entries.size(); i++) {
      if (entries.get(i) instanceof Observation.Scan scan) {
        add(scan);
      } else if (entries.get(i) instanceof Observation.Statement statement) {
        Text text = new Text(statement.sql(), statement.namespace());
        SqlReads.Result result = known.get(text);
        if (result == null && known.size() == MOST_PLANNED) {
          skipped.merge(SkipReason.NOT_SAMPLED, (long) entries.size() - i, Long::sum);
          break;
        }
        result = result != null ? result : reads.apply(text);
        known.put(text, result);
        add(statement, result);
      }
    }
  }

  private void add(Observation.Scan scan) {
    if (!target.isNamed(scan.table(), Optional.empty())) {
      skipped.merge(SkipReason.OTHER_TABLE, 1L, Long::sum);
    } else if (scans.size() >= 4 * MOST_PLANNED) {
      skipped.merge(SkipReason.NOT_SAMPLED, 1L, Long::sum);
    } else {
      used++;
      scans.add(scan);
      scan.bytes().ifPresent(loggedBytes::add);
    }
  }

  private void add(Observation.Statement statement, SqlReads.Result result) {
    result
        .skipped()
        .ifPresentOrElse(
            reason -> {
              skipped.merge(reason, 1L, Long::sum);
              if (reason == SkipReason.UNREADABLE) {
                examples.putIfAbsent(
                    reason, Words.shorten(statement.sql().strip().replaceAll("\\s+", " "), 160));
              }
            },
            () -> used++);
    planned.addAll(result.scans());
    result.lost().forEach(condition -> lost.merge(Words.shorten(condition, 160), 1L, Long::sum));
    if (result.alone()) {
      statement.bytes().ifPresent(loggedBytes::add);
    }
  }

  /** The ids of the primitive columns whose statistics matter, the filtered ones first. */
  public List<Integer> columnIds() {
    List<Workload.Read> reads =
        reads(new ConditionBinder(target.schema(), (column, share) -> Optional.empty(), now));
    Stream<Integer> hidden =
        Stream.concat(
                scans.stream().map(Observation.Scan::condition),
                planned.stream().map(SqlReads.Scan::unknown))
            .flatMap(Condition::columns)
            .flatMap(name -> ConditionBinder.column(target.schema(), name).stream())
            .map(NestedField::fieldId);
    Stream<Integer> read =
        reads.stream()
            .flatMap(each -> each.columnIds().stream())
            .distinct()
            .sorted()
            .flatMap(
                id ->
                    Stream.concat(
                        Stream.of(id),
                        Stream.of(target.schema().findType(id))
                            .filter(Type::isNestedType)
                            .flatMap(type -> TypeUtil.getProjectedIds(type).stream())));
    return Streams.concat(
            Workload.uses(reads, target.schema()).stream().map(use -> use.column().id()),
            hidden,
            read)
        .distinct()
        .filter(id -> target.schema().findType(id).isPrimitiveType())
        .toList();
  }

  public Workload workload(TypicalValues typical) {
    ConditionBinder binder = new ConditionBinder(target.schema(), typical, now);
    List<Workload.Read> reads = reads(binder);
    long mentions = log.of(name()).count;
    double scale =
        (double) mentions
            / Math.max(1, mentions - skipped.getOrDefault(SkipReason.NOT_SAMPLED, 0L));
    return new Workload(
        log.source(),
        used,
        reads,
        Workload.uses(reads, target.schema()),
        skipped.entrySet().stream()
            .filter(reason -> reason.getValue() > 0)
            .map(
                reason ->
                    new WorkloadReport.Skipped(
                        reason.getKey().text(),
                        reason.getValue(),
                        Optional.ofNullable(examples.get(reason.getKey()))))
            .toList(),
        log.days().filter(days -> used > 0).map(days -> used * scale * 30 / days),
        loggedBytes.stream().sorted().skip(loggedBytes.size() / 2).findFirst(),
        binder.guessed(),
        lost.entrySet().stream()
            .sorted(Map.Entry.<String, Long>comparingByValue().reversed())
            .map(
                condition ->
                    new WorkloadReport.LostFilter(condition.getKey(), condition.getValue()))
            .toList());
  }

  private List<Workload.Read> reads(ConditionBinder binder) {
    Stream<TableRead> logged =
        scans.stream()
            .map(
                scan ->
                    new TableRead(
                        scan.columns().stream()
                            .flatMap(name -> ConditionBinder.column(target.schema(), name).stream())
                            .map(NestedField::fieldId)
                            .collect(toSet()),
                        binder.bind(scan.condition())));
    return Stream.concat(
            planned.stream()
                .map(
                    scan ->
                        new TableRead(
                            scan.read().columnIds(),
                            Filter.and(
                                List.of(scan.read().filter(), binder.bind(scan.unknown()))))),
            logged)
        .collect(groupingBy(need -> need, LinkedHashMap::new, Collectors.counting()))
        .entrySet()
        .stream()
        .map(
            alike ->
                new Workload.Read(
                    alike.getKey().columnIds(), alike.getKey().filter(), alike.getValue()))
        .toList();
  }

  private String name() {
    return requireNonNull(Iterables.getLast(target.identifier()));
  }
}
