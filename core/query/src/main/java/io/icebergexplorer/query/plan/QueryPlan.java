package io.icebergexplorer.query.plan;

import io.icebergexplorer.query.duckdb.Session;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * A checked query and the files that it needs.
 *
 * @param spec makes the same plan again
 * @param executable the SQL that DuckDB runs, over the scans' stand-ins
 * @param joins for each join, the stand-ins on its two sides
 * @param passingRows for a plain query with a LIMIT, the SQL of the rows that pass its filter
 * @param subqueries only while the scans are as they were planned, since each plans them anew
 */
public record QueryPlan(
    QuerySpec spec,
    String executable,
    List<Session.OutputColumn> columns,
    List<Scan> scans,
    List<Set<String>> joins,
    List<JoinKey> joinKeys,
    boolean selectsStar,
    Optional<String> passingRows,
    List<ScalarSubquery> subqueries) {
  public QueryPlan withScans(List<Scan> others) {
    return new QueryPlan(
        spec, executable, columns, others, joins, joinKeys, selectsStar, passingRows, List.of());
  }

  /** With one scan in the place of the one that has its stand-in. */
  public QueryPlan with(Scan changed) {
    return withScans(
        scans.stream()
            .map(
                scan -> scan.source().standIn().equals(changed.source().standIn()) ? changed : scan)
            .toList());
  }

  /** The plan once its LIMIT has been searched for. */
  public QueryPlan withoutPassingRows() {
    return new QueryPlan(
        spec,
        executable,
        columns,
        scans,
        joins,
        joinKeys,
        selectsStar,
        Optional.empty(),
        subqueries);
  }

  /** The plan in which this subquery is left to run with the rest. */
  public QueryPlan without(ScalarSubquery tried) {
    return new QueryPlan(
        spec,
        executable,
        columns,
        scans,
        joins,
        joinKeys,
        selectsStar,
        passingRows,
        subqueries.stream().filter(other -> !other.equals(tried)).toList());
  }

  /** The plan with other SQL that gives the same columns. */
  public QueryPlan running(String sql) {
    return new QueryPlan(
        spec, sql, columns, scans, joins, joinKeys, selectsStar, passingRows, List.of());
  }

  /** The plan once these keys have done their pruning. */
  public QueryPlan without(List<JoinKey> used) {
    return new QueryPlan(
        spec,
        executable,
        columns,
        scans,
        joins,
        joinKeys.stream().filter(key -> !used.contains(key)).toList(),
        selectsStar,
        passingRows,
        subqueries);
  }

  public Scan scan(String standIn) {
    return scans.stream()
        .filter(scan -> scan.source().standIn().equals(standIn))
        .findFirst()
        .orElseThrow();
  }

  public boolean readsRows() {
    return scans.stream().anyMatch(scan -> !scan.files().isEmpty());
  }

  public List<String> tables() {
    return scans.stream().map(scan -> scan.source().name()).distinct().toList();
  }
}
