package io.icebergexplorer.query.stage;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.Quote;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** A small read whose rows can show that most of a plan's files or pages are not needed. */
public sealed interface Stage permits BloomStage, JoinStage, LimitStage, MatchStage, SubqueryStage {
  /** What a stage has found. */
  sealed interface Progress {}

  /** The stage's own rows give the query's answer. */
  record Answered() implements Progress {}

  /**
   * The query goes on.
   *
   * @param plan gives the same answer as the plan before, from no more rows
   * @param next stages that carry on where this one stopped
   */
  record Narrowed(QueryPlan plan, List<Stage> next) implements Progress {
    Narrowed(QueryPlan plan) {
      this(plan, List.of());
    }
  }

  /** The stages that a plan could start with, the most promising first. */
  static List<Stage> first(Quote whole) {
    return Stream.of(
            SubqueryStage.first(whole),
            JoinStage.first(whole),
            BloomStage.first(whole),
            LimitStage.first(whole),
            MatchStage.first(whole))
        .flatMap(Optional::stream)
        .toList();
  }

  /**
   * The first of those that read only what the whole plan would, and that rule out blocks by what
   * they find.
   */
  static Optional<Stage> firstPruning(Quote whole) {
    return SubqueryStage.first(whole).or(() -> JoinStage.first(whole));
  }

  /** The scans that the stage reads. */
  QueryPlan plan();

  /** Looks at the stage's rows, through the views of {@code fetched}. */
  Progress probe(Quote fetched, Session session);

  /** Whether it looks for the very rows of the answer. Of such stages the cheapest goes first. */
  default boolean searches() {
    return false;
  }

  /** How many requests' worth of bytes it must be able to save. */
  default int leastSaving() {
    return 0;
  }

  /**
   * The requests that it and its later rounds add by cutting chunks, beyond what its quote shows.
   */
  default long laterRequests(Quote own) {
    return 0;
  }

  String inWords();
}
