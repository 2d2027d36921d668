package io.icebergexplorer.query.engine;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.price.FileEnds;
import io.icebergexplorer.query.price.Pricer;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RequestFitter;
import io.icebergexplorer.query.stage.Stage;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Quotes the plans of one query, chooses their stages, and keeps them to the price that was given.
 */
final class Quoter {
  private final DiskCache cache;
  private final FileEnds ends;
  private final QueryContext context;
  private Optional<Cost> promisedTotal = Optional.empty();
  private Optional<Cost> promisedFirstStage = Optional.empty();

  Quoter(DiskCache cache, FileEnds ends, QueryContext context) {
    this.cache = cache;
    this.ends = ends;
    this.context = context;
  }

  Quote quote(QueryPlan plan) {
    return Pricer.quote(plan, cache, ends, bytesPerRequest(), context.call().cancellation());
  }

  StagedQuote of(QueryPlan plan, boolean mayStage) {
    Quote whole = quote(plan);
    return kept(mayStage ? best(whole, Stage.first(whole)) : StagedQuote.unstaged(whole));
  }

  /** The quote of the whole plan, with the requests that get the mildest verdict. */
  Quote unstaged(QueryPlan plan) {
    return of(plan, false).first();
  }

  /** What follows a stage of the plan {@code before}. */
  StagedQuote after(QueryPlan before, Stage.Narrowed progress) {
    Quote whole = quote(progress.plan());
    // Fewer rows can cost more, as when they lie in so many runs that a whole chunk is taken.
    if (!fits(StagedQuote.unstaged(whole))) {
      StagedQuote asPriced = StagedQuote.unstaged(quote(before));
      if (fits(asPriced)) {
        return kept(asPriced);
      }
    }
    return kept(
        best(whole, Stream.concat(Stage.first(whole).stream(), progress.next().stream()).toList()));
  }

  /** A staged plan keeps its first stage, even if the cache has since made that less worthwhile. */
  StagedQuote restore(QueryPlan plan, Plans.Saved saved) {
    Cost price = saved.price().cost();
    promise(saved.worstCase().orElse(price));
    if (saved.worstCase().isEmpty()) {
      return of(plan, false);
    }
    promisedFirstStage = Optional.of(price);
    Quote whole = quote(plan);
    return stagings(whole, Stage.first(whole))
        .filter(staged -> staged.firstFitted(price).isPresent())
        .findFirst()
        .map(this::kept)
        .orElseGet(() -> of(plan, true));
  }

  /** Quotes the first stage again, from what the cache holds now. */
  StagedQuote refreshed(StagedQuote staged) {
    return kept(staged.withFirst(quote(staged.first().plan())));
  }

  /**
   * Whether the price that was given has room for these page indexes, even if they save nothing.
   */
  boolean hasRoomFor(StagedQuote staged, Quote.Indexes indexes) {
    return room().stream().allMatch(room -> staged.fitted(room.minus(indexes.cost())).isPresent())
        && firstRoom().stream()
            .allMatch(room -> staged.firstFitted(room.minus(indexes.cost())).isPresent());
  }

  /** Quotes by pages, now that their indexes are cached, unless that cuts the rest too finely. */
  StagedQuote withIndexes(StagedQuote staged) {
    if (staged.stage().isEmpty()) {
      return refreshed(staged);
    }
    StagedQuote byPages =
        StagedQuote.staged(
            quote(staged.whole().plan()), staged.stage().get(), quote(staged.first().plan()));
    return kept(fits(byPages) ? byPages : staged);
  }

  /** Sets the total within which the run keeps from here on. */
  void promise(Cost total) {
    promisedTotal = Optional.of(total);
  }

  /** Like {@link #promise}, but keeps a total that was set earlier. */
  void promiseUnlessGiven(Cost total) {
    promise(promisedTotal.orElse(total));
  }

  void endFirstStage() {
    promisedFirstStage = Optional.empty();
  }

  /** The most that the run will fetch from here on. */
  Cost mostToCome(StagedQuote staged) {
    return room()
        .filter(room -> staged.fitted(room).isPresent())
        .map(staged.most()::min)
        .orElseGet(staged::most);
  }

  private StagedQuote best(Quote whole, List<Stage> stages) {
    List<StagedQuote> searches = new ArrayList<>();
    for (StagedQuote staged : (Iterable<StagedQuote>) stagings(whole, stages)::iterator) {
      if (isWorthwhile(staged)) {
        if (!staged.stage().orElseThrow().searches()) {
          return staged;
        }
        searches.add(staged);
      }
    }
    searches.sort(Comparator.comparingLong(staged -> staged.first().ceiling().bytes()));
    return searches.stream()
        .reduce(StagedQuote::withRoomFor)
        .orElseGet(() -> StagedQuote.unstaged(whole));
  }

  /**
   * A stage can add requests and bytes of its own, so a worst case that was given must have room.
   */
  private Stream<StagedQuote> stagings(Quote whole, List<Stage> stages) {
    return stages.stream()
        .filter(stage -> whole.ceiling().bytes() > 0)
        .map(stage -> StagedQuote.staged(whole, stage, quote(stage.plan())))
        .filter(staged -> fits(staged) || !fits(StagedQuote.unstaged(whole)));
  }

  /**
   * A stage costs round trips of its own, so it must be able to save most of the bytes, or a
   * question that a query of more columns would be spared.
   */
  private boolean isWorthwhile(StagedQuote staged) {
    long whole = staged.whole().ceiling().bytes();
    long first = staged.first().ceiling().bytes();
    if (first <= whole / 2
        && whole - first >= staged.stage().orElseThrow().leastSaving() * bytesPerRequest()) {
      return true;
    }
    return first < whole
        && context.account().rooms().stream()
            .anyMatch(
                room ->
                    RequestFitter.fitPayingOnce(staged.first().reads(), room).isPresent()
                        && RequestFitter.fitPayingOnce(staged.whole().reads(), room).isEmpty());
  }

  private boolean fits(StagedQuote staged) {
    return room().stream().allMatch(room -> staged.fitted(room).isPresent());
  }

  /**
   * Fits the requests to the price that was given. Where they cannot fit, as when a manifest was
   * wrong, the gate judges them anew.
   */
  private StagedQuote kept(StagedQuote staged) {
    StagedQuote mild = mildest(staged);
    StagedQuote first = firstRoom().flatMap(mild::firstFitted).orElse(mild);
    return room().flatMap(first::fitted).orElse(first);
  }

  /**
   * Chooses the requests that get the mildest verdict. Among the choices are those of any query
   * that reads more of the same files, so no such query fares better.
   */
  private StagedQuote mildest(StagedQuote staged) {
    Quote first = staged.first();
    if (first.reads().stream().allMatch(read -> read.gaps().isEmpty())) {
      return staged;
    }
    return context.account().rooms().stream()
        .flatMap(room -> RequestFitter.fitPayingOnce(first.reads(), room).stream())
        .findFirst()
        .map(reads -> staged.withFirst(first.withReads(reads)))
        .orElse(staged);
  }

  private long bytesPerRequest() {
    return context.call().limits().bytesPerRequest();
  }

  private Optional<Cost> firstRoom() {
    return promisedFirstStage.map(price -> price.minus(context.account().read()));
  }

  private Optional<Cost> room() {
    return promisedTotal.map(total -> total.minus(context.account().read()));
  }
}
