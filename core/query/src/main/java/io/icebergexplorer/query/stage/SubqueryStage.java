package io.icebergexplorer.query.stage;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ScalarSubquery;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Runs a subquery of one value, and plans the query again with that value, by which it can prune.
 */
public record SubqueryStage(QueryPlan whole, ScalarSubquery subquery) implements Stage {
  /** The types whose values can stand in SQL as their text. */
  private static final Pattern PLAIN_TYPE =
      Pattern.compile(
          "BOOLEAN|(TINY|SMALL|BIG|HUGE)INT|INTEGER|FLOAT|DOUBLE|DECIMAL\\(\\d+,\\d+\\)|DATE|TIMESTAMP[\\w ]*|VARCHAR|UUID");

  private static final int LONGEST_VALUE = 1000;

  /** One whose value metadata gives, so that it can run while the query is priced. */
  public static Optional<SubqueryStage> free(QueryPlan plan) {
    return candidates(plan).filter(stage -> !stage.plan().readsRows()).findFirst();
  }

  static Optional<Stage> first(Quote quote) {
    return candidates(quote.plan())
        .filter(SubqueryStage::isPromising)
        .map(Stage.class::cast)
        .findFirst();
  }

  private static Stream<SubqueryStage> candidates(QueryPlan plan) {
    return plan.subqueries().stream()
        .filter(subquery -> PLAIN_TYPE.matcher(subquery.plan().columns().get(0).type()).matches())
        .map(subquery -> new SubqueryStage(plan, subquery));
  }

  @Override
  public QueryPlan plan() {
    return subquery.plan();
  }

  @Override
  public Narrowed probe(Quote fetched, Session session) {
    String type = plan().columns().get(0).type();
    List<String> constant = new ArrayList<>();
    StatementFailure.unlessFailed(
        () -> {
          session.query(
              "SELECT text FROM (SELECT value, CAST(value AS VARCHAR) AS text FROM (SELECT (%s) AS value)) WHERE CAST(text AS %s) IS NOT DISTINCT FROM value AND coalesce(length(text), 0) <= %s"
                  .formatted(plan().executable(), type, LONGEST_VALUE),
              row ->
                  constant.add(
                      "CAST("
                          + Optional.ofNullable(row.get(0)).map(Sql::string).orElse("NULL")
                          + " AS "
                          + type
                          + ")"));
          return true;
        });
    // Planning needs a worker too, and there may be only one.
    session.release();
    return new Narrowed(
        constant.stream()
            .findFirst()
            .map(subquery.planWith())
            .orElseGet(() -> whole.without(subquery)));
  }

  @Override
  public String inWords() {
    return "It runs the subquery on "
        + Words.list(plan().tables(), 5)
        + " first, and then reads only what can match its value.";
  }

  private boolean isPromising() {
    return whole.scans().stream()
        .filter(
            scan ->
                !scan.files().isEmpty()
                    && plan().scans().stream().noneMatch(own -> own.source().equals(scan.source())))
        .anyMatch(
            scan ->
                subquery.comparedWith().stream()
                    .flatMap(name -> scan.source().column(name).stream())
                    .anyMatch(
                        column ->
                            column.type().isPrimitiveType()
                                && Clustering.isClustered(scan, column)));
  }
}
