package io.icebergexplorer.query.engine;

import static java.util.stream.Collectors.toSet;

import com.google.common.collect.ListMultimap;
import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.cache.DownloadClaims;
import io.icebergexplorer.cache.Workspace;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Limits;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.fetch.CacheLoss;
import io.icebergexplorer.query.fetch.Fetcher;
import io.icebergexplorer.query.fetch.LocalFiles;
import io.icebergexplorer.query.gate.Permit;
import io.icebergexplorer.query.price.ChunkForecast;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RemoteFile;
import io.icebergexplorer.query.report.PlanReport;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.storage.Slice;
import io.icebergexplorer.storage.Span;
import io.icebergexplorer.text.ByteSizes;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Supplier;

/** Takes each fetch of one query through the gate. */
final class GatedFetcher {
  /** A file's tail, the rest of a long footer, and one more for a tail that was evicted. */
  static final int MOST_ROUNDS = 3;

  /** Foreseen chunks wait on the heap until their footers have come. */
  private static final long MOST_FORESEEN_BYTES = 16 * ByteSizes.MIB;

  /** How a query came to be priced. */
  enum Occasion {
    /** Its price may be shown, and so must be as exact as footers can make it. */
    NEW_PLAN,
    /** It runs straight away, and nobody sees a price unless the gate has a question. */
    DIRECT_RUN,
    /** Its price was promised. What the cache loses ends the plan, and is not fetched again. */
    SAVED_PLAN
  }

  /** The latest quote, and the fetched files. There are none if the person must be asked first. */
  private record Attempt(StagedQuote staged, Optional<LocalFiles> files) {}

  private final DiskCache cache;
  private final Quoter quoter;
  private final Limits limits;
  private final QueryContext context;
  private final Fetcher fetcher;
  private final Occasion occasion;
  private final ChunkForecast forecast;
  private final AtomicLong fetched = new AtomicLong();

  GatedFetcher(
      DiskCache cache,
      FileEnds ends,
      Quoter quoter,
      Limits limits,
      QueryContext context,
      Occasion occasion) {
    this.forecast = ends.forecast();
    this.cache = cache;
    this.quoter = quoter;
    this.limits = limits;
    this.context = context;
    this.fetcher = new Fetcher(cache, ends, context.call());
    this.occasion = occasion;
  }

  static ExplorerException lost() {
    return ErrorCode.PLAN_EXPIRED.error(
        "The cache has lost data that the price counted on. Call explain_query again; if this repeats, raise limits.cache_bytes.");
  }

  /** Reads the footers that would make a quote exact, if that needs nobody's approval. */
  boolean readFooters(Quote quote) {
    List<FileRead.Unopened> wanted = quote.footers();
    if (wanted.isEmpty()
        || foreseen(quote).isPresent()
        || !context.account().footersAreWithinLimits(cost(wanted))) {
      return false;
    }
    DownloadClaims.Claim claim =
        claim(wanted.stream().map(read -> read.file().location()).collect(toSet()));
    try (claim) {
      // Another call may have read them since they were quoted.
      List<FileRead.Unopened> footers = quoter.quote(quote.plan()).footers();
      if (footers.isEmpty()) {
        return true;
      }
      Optional<Permit> permit = context.account().permitFooters(cost(footers));
      permit.ifPresent(granted -> fetcher.open(footers, granted, bytes -> {}));
      return permit.isPresent();
    }
  }

  /** The same for the page indexes that may make it cheaper. */
  boolean readIndexes(Quote.Indexes indexes) {
    if (indexes.reads().isEmpty() || !context.account().footersAreWithinLimits(indexes.cost())) {
      return false;
    }
    Optional<Permit> permit = context.account().permitFooters(indexes.cost());
    permit.ifPresent(granted -> fetcher.fetchIndexes(indexes, granted));
    return permit.isPresent();
  }

  /** Runs {@code work} for a quote that reads no file, and so needs no permit. */
  <T> T withoutFiles(Quote quote, Function<LocalFiles, T> work) {
    try (Workspace workspace = cache.newWorkspace()) {
      return work.apply(fetcher.nothing(quote, workspace));
    }
  }

  /** Fetches the first stage, and runs {@code work} while its files exist. */
  <T> T load(
      StagedQuote staged, Supplier<PlanReport> report, BiFunction<Quote, LocalFiles, T> work) {
    StagedQuote current = staged;
    for (int losses = 0; ; ) {
      try (Workspace workspace = cache.newWorkspace()) {
        Attempt attempt = fetch(current, workspace);
        current = attempt.staged();
        if (attempt.files().isPresent()) {
          return work.apply(current.first(), attempt.files().get());
        }
        context
            .account()
            .seekApproval(current.first().ceiling(), quoter.mostToCome(current), report)
            .ifPresent(quoter::promise);
      } catch (CacheLoss e) {
        if (occasion == Occasion.SAVED_PLAN || ++losses == MOST_ROUNDS) {
          throw lost();
        }
        current = quoter.refreshed(current);
      }
    }
  }

  /** The claim ends before any question, so that no other call waits for this one's person. */
  private Attempt fetch(StagedQuote stale, Workspace workspace) {
    Set<String> locations = stale.first().locationsToFetch();
    try (DownloadClaims.Claim claim = claim(locations)) {
      // Another call may have fetched some of it since it was quoted.
      StagedQuote staged = locations.isEmpty() ? stale : quoter.refreshed(stale);
      staged = withForeseenChunks(staged, workspace);
      Optional<Permit> permit = Optional.empty();
      for (int round = 0; round <= MOST_ROUNDS; round++) {
        // A permit for indexes ends the one before.
        permit = staged.first().indexes().reads().isEmpty() ? permit : Optional.empty();
        staged = withIndexes(staged);
        Quote quote = staged.first();
        permit = permit.filter(open -> open.hasRoomFor(quote.ceiling())).or(() -> permit(quote));
        if (permit.isEmpty()) {
          return new Attempt(staged, Optional.empty());
        }
        if (quote.unopened().stream().allMatch(FileRead.Unopened::isWhole)) {
          Optional<LocalFiles> files =
              fetcher.fetch(quote, permit.get(), workspace, claim, progress(quote));
          if (files.isPresent()) {
            return new Attempt(staged, files);
          }
        } else {
          fetcher.open(quote.unopened(), permit.get(), progress(quote));
        }
        staged = quoter.refreshed(staged);
      }
      throw lost();
    }
  }

  /** Saves a round trip, by fetching the chunks that manifests point to beside their footers. */
  private StagedQuote withForeseenChunks(StagedQuote staged, Workspace workspace) {
    Quote quote = staged.first();
    Optional<Permit> permit = foreseen(quote).flatMap(context.account()::permitUnlessQuestion);
    if (permit.isEmpty()) {
      return staged;
    }
    ListMultimap<RemoteFile, Slice> slices =
        fetcher.openWithChunks(quote.unopened(), permit.get(), progress(quote));
    fetcher.keep(slices, quoter.quote(quote.plan()), workspace);
    StagedQuote rest = quoter.refreshed(staged);
    rest.first().reads().stream()
        .filter(read -> slices.containsKey(read.file()) && !read.requests().isEmpty())
        .forEach(missed -> forecast.giveUp(missed.file().table()));
    return rest;
  }

  /**
   * The cost of the unopened files, if all are foreseen and even a miss would bring no question.
   */
  private Optional<Cost> foreseen(Quote quote) {
    List<FileRead.Unopened> footers = quote.footers();
    if (occasion != Occasion.DIRECT_RUN
        || footers.isEmpty()
        || footers.stream().anyMatch(read -> read.foreseen().isEmpty())
        || quote.localBytes() > limits.cacheBytes()
        || context.account().wasApproved()) {
      return Optional.empty();
    }
    List<Span.Range> ranges = footers.stream().flatMap(read -> read.foreseen().stream()).toList();
    return Optional.of(
            cost(quote.unopened())
                .plus(new Cost(ranges.stream().mapToLong(Span::length).sum(), ranges.size())))
        .filter(cost -> cost.bytes() <= MOST_FORESEEN_BYTES)
        .filter(
            cost ->
                context.account().rooms().stream()
                    .limit(1)
                    .anyMatch(cost.plus(quote.ceiling())::within));
  }

  /**
   * Fetches the page indexes that pricing has not, if that takes no question and breaks no price.
   */
  private StagedQuote withIndexes(StagedQuote staged) {
    Quote.Indexes indexes = staged.first().indexes();
    if (indexes.reads().isEmpty()
        || !quoter.hasRoomFor(staged, indexes)
        || !keepsVerdict(staged.first().ceiling(), indexes.cost())) {
      return staged;
    }
    Optional<Permit> permit = context.account().permitUnlessQuestion(indexes.cost());
    permit.ifPresent(granted -> fetcher.fetchIndexes(indexes, granted));
    return permit.isPresent() ? quoter.withIndexes(staged) : staged;
  }

  /** Indexes may save nothing, so they must not push a query over a limit that it fits without. */
  private boolean keepsVerdict(Cost price, Cost indexes) {
    List<Cost> rooms = context.account().rooms();
    return rooms.stream().anyMatch(indexes::within)
        && rooms.stream().filter(price::within).allMatch(price.plus(indexes)::within);
  }

  private DownloadClaims.Claim claim(Set<String> locations) {
    return cache.downloads().claim(locations, context.call().cancellation());
  }

  private Optional<Permit> permit(Quote quote) {
    if (quote.localBytes() > limits.cacheBytes()
        && context.account().judge(quote.ceiling(), Optional.empty()).verdict()
            != Verdict.REFUSED) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The query needs %s of data at once, and the cache holds %s (limits.cache_bytes). Ask for less, or have the limit raised."
              .formatted(
                  ByteSizes.format(quote.localBytes()), ByteSizes.format(limits.cacheBytes())));
    }
    return context.account().permitUnlessQuestion(quote.ceiling());
  }

  private LongConsumer progress(Quote quote) {
    long total = fetched.get() + quote.ceiling().bytes();
    return bytes -> context.call().caller().progress(fetched.addAndGet(bytes), total);
  }

  private static Cost cost(List<FileRead.Unopened> footers) {
    return new Cost(footers.stream().mapToLong(read -> read.end().length()).sum(), footers.size());
  }
}
