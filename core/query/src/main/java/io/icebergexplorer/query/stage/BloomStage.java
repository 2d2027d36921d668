package io.icebergexplorer.query.stage;

import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import java.util.List;
import java.util.Optional;
import software.amazon.awssdk.services.s3.model.Progress;

/** Reads bloom filters into the cache, where the next quote finds them. */
record BloomStage(QueryPlan whole, List<Scan> scans) implements Stage {
  static Optional<Stage> first(Quote quote) {
    List<Scan> scans =
        quote.scans().stream().filter(ScanRead::hasUnreadBloomFilters).map(ScanRead::scan).toList();
    return scans.isEmpty() ? Optional.empty() : Optional.of(new BloomStage(quote.plan(), scans));
  }

  @Override
  public QueryPlan plan() {
    return whole.withScans(
        scans.stream().map(scan -> scan.only(scan.files(), new ReadScope.BloomFilters())).toList());
  }

  @Override
  public Progress probe(Quote fetched, Session session) {
    return new Narrowed(whole);
  }

  @Override
  public String inWords() {
    return "It reads bloom filters first, and then only the row groups that may hold its keys.";
  }
}
