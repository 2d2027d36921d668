package io.icebergexplorer.query.stage;

import com.google.common.collect.Range;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.query.plan.JoinKey;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.scan.filter.Value;
import io.icebergexplorer.scan.filter.ValueSet;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import software.amazon.awssdk.services.s3.model.Progress;

/**
 * Reads the small sides of joins, and rules out the parts of the large sides that hold none of
 * their keys.
 */
record JoinStage(QueryPlan whole, List<JoinKey> keys) implements Stage {
  private static final int MOST_KEYS = 1000;
  private static final int LARGER_BY = 10;

  /** An unfiltered side with more keys than can be listed is likely to hold all that there are. */
  private static final int LARGER_THAN_UNFILTERED_BY = 1000;

  static Optional<Stage> first(Quote quote) {
    QueryPlan plan = quote.plan();
    List<JoinKey> keys = plan.joinKeys().stream().filter(key -> isPromising(key, plan)).toList();
    // A table in the middle of a chain is pruned first, and prunes the next in a later stage.
    List<JoinKey> outermost =
        keys.stream()
            .filter(
                key ->
                    keys.stream()
                        .noneMatch(other -> other.pruned().standIn().equals(key.by().standIn())))
            .toList();
    return outermost.isEmpty() ? Optional.empty() : Optional.of(new JoinStage(plan, outermost));
  }

  @Override
  public QueryPlan plan() {
    return whole.withScans(
        keys.stream().map(key -> key.by().standIn()).distinct().map(whole::scan).toList());
  }

  @Override
  public Progress probe(Quote fetched, Session session) {
    QueryPlan plan = whole.without(keys);
    for (JoinKey key : keys) {
      Optional<Filter> needed =
          StatementFailure.unlessFailed(() -> values(key.by(), session))
              .flatMap(key.pruned().having());
      if (needed.isPresent()) {
        plan = plan.with(plan.scan(key.pruned().standIn()).narrowed(needed.get()));
      }
    }
    return new Narrowed(plan);
  }

  @Override
  public String inWords() {
    return "It reads %s first, and then only the parts of %s that can join."
        .formatted(names(key -> key.by().standIn()), names(key -> key.pruned().standIn()));
  }

  private String names(Function<JoinKey, String> standIn) {
    return Words.list(
        keys.stream()
            .map(key -> whole.scan(standIn.apply(key)).source().name())
            .distinct()
            .toList(),
        5);
  }

  /** The keys one by one, or if there are many, the range that they span. */
  private ValueSet values(JoinKey.By side, Session session) {
    Scan scan = whole.scan(side.standIn());
    String passing =
        "SELECT "
            + side.key().sql()
            + " AS value FROM "
            + RowCondition.of(scan).passingRows(side.key().columns());
    List<Value> points =
        Probes.values(
            session,
            side.type(),
            "SELECT DISTINCT value FROM ("
                + passing
                + ") WHERE value IS NOT NULL LIMIT "
                + (MOST_KEYS + 1));
    return points.size() <= MOST_KEYS
        ? ValueSet.of(points.stream().map(Range::singleton).toList(), false)
        : ValueSet.of(
            Range.encloseAll(
                Probes.values(
                    session,
                    side.type(),
                    "SELECT unnest([min(value), max(value)]) AS value FROM (" + passing + ")")),
            false);
  }

  private static boolean isPromising(JoinKey key, QueryPlan plan) {
    Scan small = plan.scan(key.by().standIn());
    Scan large = plan.scan(key.pruned().standIn());
    boolean selective = small.rows() <= MOST_KEYS || !RowCondition.of(small).columns().isEmpty();
    return Probes.canRead(key.by().type())
        && !large.files().isEmpty()
        && small.rows() * (selective ? LARGER_BY : LARGER_THAN_UNFILTERED_BY) <= large.rows()
        && Clustering.isClustered(large, key.pruned().field());
  }
}
