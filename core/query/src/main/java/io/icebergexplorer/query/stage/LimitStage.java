package io.icebergexplorer.query.stage;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.RowLimit;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Estimates;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.Filter;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import software.amazon.awssdk.services.s3.model.Progress;

/**
 * Reads the most promising rows of a query with a LIMIT. If enough of them pass the filter, a plain
 * LIMIT is done, and a top-N knows the worst value that can still make the list.
 *
 * @param passing selects the scan's rows that pass the whole filter
 */
record LimitStage(QueryPlan whole, RowLimit limit, String passing, ReadScope.FirstRows scope)
    implements Stage {
  /** Later rounds take whole row groups, so that the worst case need not allow for more cuts. */
  private static final int ROUNDS_BY_PAGES = 3;

  private static final int FILES_FOR_EACH_ROW = 4;

  static Optional<Stage> first(Quote quote) {
    QueryPlan plan = quote.plan();
    return plan.passingRows()
        .flatMap(
            passing -> {
              Scan scan = plan.scans().get(0);
              int growth = scan.filter().conjuncts().isEmpty() ? 1 : ReadScope.FirstRows.GROWTH;
              return scan.limit()
                  .filter(limit -> limit.rows() > 0 && limit.rows() * growth < scan.rows())
                  .filter(
                      limit ->
                          limit.order().stream()
                              .allMatch(
                                  order ->
                                      Probes.canRead(order.column().type())
                                          && !Clustering.sharesFirstValue(scan, order)))
                  .map(
                      limit ->
                          new LimitStage(
                              plan.withoutPassingRows(),
                              limit,
                              passing,
                              new ReadScope.FirstRows(
                                  limit.rows() * growth, leastParts(scan, limit), 0, true)));
            });
  }

  @Override
  public QueryPlan plan() {
    List<PlannedFile> files =
        limit.mostPromising(
            scan().files(),
            scope,
            file -> file.rows().orElse(0),
            file -> file.facts(scan().source().schema()));
    return whole.with(scan().only(files, scope));
  }

  @Override
  public Progress probe(Quote fetched, Session session) {
    String nth = " LIMIT 1 OFFSET " + (limit.rows() - 1);
    if (limit.order().isEmpty()) {
      return session.texts("SELECT 1 FROM (" + passing + ")" + nth).isEmpty()
          ? more(fetched)
          : new Answered();
    }
    RowLimit.Order order = limit.order().get();
    String column = scan().source().sqlName(order.column());
    return Probes.values(
            session,
            order.column().type(),
            "SELECT "
                + column
                + " AS value FROM ("
                + passing
                + ") ORDER BY 1"
                + (order.descending() ? " DESC" : " ASC")
                + (order.nullsFirst() ? " NULLS FIRST" : " NULLS LAST")
                + nth)
        .stream()
        .findFirst()
        .<Progress>map(
            worst ->
                new Narrowed(
                    whole.with(
                        scan().narrowed(new Filter.In(order.column(), order.asGoodAs(worst))))))
        .orElseGet(() -> more(fetched));
  }

  @Override
  public boolean searches() {
    return true;
  }

  @Override
  public long laterRequests(Quote own) {
    boolean mayCut = own.scans().get(0).skipsPages() || !own.footers().isEmpty();
    long chunks =
        scan().fields().prune(scan().columns()).stream()
            .mapToLong(column -> Estimates.leafIds(column).size())
            .sum();
    // A round's pages and their dictionary can each split what is left of a chunk.
    return mayCut ? 2 * chunks * ROUNDS_BY_PAGES : 0;
  }

  @Override
  public String inWords() {
    return "It reads "
        + (limit.order().isPresent() ? "the most promising rows first" : "a few rows first")
        + ", and stops once it has the rows for its LIMIT.";
  }

  /**
   * Where values are scattered, the top 5 of the best file rule out little. The 5 best files hold 5
   * values that beat every other file.
   */
  private static int leastParts(Scan scan, RowLimit limit) {
    return limit.rows() * FILES_FOR_EACH_ROW <= scan.files().size()
            && limit
                .order()
                .filter(order -> !Clustering.isClustered(scan, order.column()))
                .isPresent()
        ? (int) limit.rows()
        : 1;
  }

  private Scan scan() {
    return whole.scans().get(0);
  }

  /** The round by row groups is for when the price has no room for the one by pages. */
  private Progress more(Quote fetched) {
    ScanRead read = fetched.scans().get(0);
    long seen = read.isGuess() ? scope.rows() : Math.max(scope.rows(), read.rows());
    long rows = seen * ReadScope.FirstRows.GROWTH;
    int round = scope.round() + 1;
    return new Narrowed(
        whole,
        Stream.of(true, false)
            .filter(byPages -> rows < scan().rows() && (round < ROUNDS_BY_PAGES || !byPages))
            .<Stage>map(
                byPages ->
                    new LimitStage(
                        whole,
                        limit,
                        passing,
                        new ReadScope.FirstRows(rows, scope.leastParts(), round, byPages)))
            .toList());
  }
}
