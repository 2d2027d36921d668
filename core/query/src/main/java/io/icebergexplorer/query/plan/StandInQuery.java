package io.icebergexplorer.query.plan;

import com.google.common.collect.Streams;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import java.time.ZoneId;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.types.Type;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;

/**
 * What binding tells of SQL that this server has derived from a plan's, over the same stand-ins.
 *
 * @param plan the plan with any further columns that the SQL reads
 */
public record StandInQuery(QueryPlan plan, List<Session.OutputColumn> columns) {
  private static final int FIRST_ADDED_ID = 1 << 30;

  /** Binds SQL for which the view of {@code sampled} tells each row's block. */
  public static StandInQuery bind(
      Session session, String sql, QueryPlan plan, Scan sampled, ZoneId zone) {
    List<Source> sources =
        plan.scans().stream()
            .map(
                scan ->
                    scan.source().standIn().equals(sampled.source().standIn())
                        ? withAddedColumns(scan)
                        : scan.source())
            .toList();
    ShadowedFunctions.define(session, plan.spec().clock(), plan.executable());
    LogicalPlan logical = LogicalPlan.of(session, sql, sources);
    List<Scan> scans =
        Streams.zip(
                plan.scans().stream(),
                sources.stream(),
                (scan, source) ->
                    scan.alsoReading(ScanNeed.of(source, logical.gets(source), zone).fieldIds()))
            .toList();
    return new StandInQuery(plan.withScans(scans), session.describe(sql));
  }

  private static Source withAddedColumns(Scan scan) {
    Map<String, Type> added =
        new LinkedHashMap<>(Map.of(ReadScope.Sample.ORIGIN, Types.LongType.get()));
    scan.summary()
        .ifPresent(
            summary -> {
              added.put(SummaryShape.SUMMARIZED, Types.BooleanType.get());
              added.put(SummaryShape.WEIGHT, Types.LongType.get());
              summary
                  .shape()
                  .counted()
                  .forEach(
                      column -> added.put(SummaryShape.weightOf(column), Types.LongType.get()));
            });
    Source source = scan.source();
    int id = FIRST_ADDED_ID;
    for (Map.Entry<String, Type> column : added.entrySet()) {
      source = source.with(NestedField.optional(id++, column.getKey(), column.getValue()));
    }
    return source;
  }
}
