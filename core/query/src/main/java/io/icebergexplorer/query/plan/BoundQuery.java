package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * All that binding a query over its stand-ins tells.
 *
 * @param needs one for each source
 * @param planLength of DuckDB's plan as JSON, which is more than this takes of the heap
 */
record BoundQuery(
    List<Session.OutputColumn> columns,
    List<ScanNeed> needs,
    List<Set<String>> joins,
    List<JoinKey> joinKeys,
    Optional<String> passingRows,
    List<SubqueryPlace> subqueries,
    int planLength) {
  /** {@code sql} is {@code query} as text. */
  static BoundQuery of(
      Session session,
      ObjectNode query,
      String sql,
      List<Source> sources,
      Instant clock,
      ZoneId zone) {
    ShadowedFunctions.define(session, clock, sql);
    LogicalPlan plan = LogicalPlan.of(session, sql, sources);
    List<ScanNeed> needs =
        sources.stream().map(source -> ScanNeed.of(source, plan.gets(source), zone)).toList();
    return new BoundQuery(
        session.describe(sql).stream().map(BoundQuery::withoutEnumValues).toList(),
        needs,
        plan.joins(),
        JoinKeys.of(plan, sources, zone),
        needs.size() == 1 && needs.get(0).limit().isPresent()
            ? PassingRows.of(query, session)
            : Optional.empty(),
        SubqueryPlace.in(query, sources, session),
        plan.length());
  }

  private static Session.OutputColumn withoutEnumValues(Session.OutputColumn column) {
    return column.type().startsWith("ENUM(") && column.type().endsWith(")")
        ? new Session.OutputColumn(column.name(), "ENUM")
        : column;
  }
}
