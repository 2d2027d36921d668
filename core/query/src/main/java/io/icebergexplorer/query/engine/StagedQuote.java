package io.icebergexplorer.query.engine;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.price.FileRead;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.RequestFitter;
import io.icebergexplorer.query.stage.Stage;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a plan costs now.
 *
 * @param first the quote of its first stage, or of the whole if it has no stages
 * @param later the reads that can follow that stage
 * @param spare room in the worst case for what later stages may add, such as page indexes
 */
record StagedQuote(
    Quote whole, Optional<Stage> stage, Quote first, List<FileRead> later, Cost spare) {
  private static final int FEW_FILES = 8;

  static StagedQuote unstaged(Quote whole) {
    return new StagedQuote(whole, Optional.empty(), whole, List.of(), Cost.ZERO);
  }

  static StagedQuote staged(Quote whole, Stage stage, Quote first) {
    return new StagedQuote(
        whole,
        Optional.of(stage),
        first,
        whole.readsAfter(first),
        whole.indexes().most().plus(new Cost(0, stage.laterRequests(first))));
  }

  /** With room to take another stage after its own, which then splits the same requests. */
  StagedQuote withRoomFor(StagedQuote other) {
    Cost added = other.most().minus(other.spare).minus(whole.ceiling()).max(Cost.ZERO);
    return new StagedQuote(whole, stage, first, later, spare.plus(added));
  }

  /** The page indexes to fetch first. Those of a few files may show that no stage is needed. */
  Quote.Indexes indexes() {
    int files = whole.indexes().reads().size();
    return files > 0 && files <= FEW_FILES ? whole.indexes() : first.indexes();
  }

  StagedQuote withFirst(Quote other) {
    return new StagedQuote(stage.isEmpty() ? other : whole, stage, other, later, spare);
  }

  /** The worst case, which also holds if the plan comes to be staged differently when it runs. */
  Cost most() {
    return stage.isEmpty()
        ? first.ceiling()
        : first
            .ceiling()
            .max(FileRead.ceiling(first.reads().stream().map(FileRead::inAnyStages).toList()))
            .plus(FileRead.ceiling(later))
            .plus(spare);
  }

  /** Chooses the first requests so that they and all that can follow stay within {@code room}. */
  Optional<StagedQuote> fitted(Cost room) {
    if (RequestFitter.fit(later, room.minus(first.ceiling())).isPresent()) {
      return Optional.of(this);
    }
    return RequestFitter.fit(Stream.concat(first.reads().stream(), later.stream()).toList(), room)
        .map(all -> withFirst(first.withReads(all.subList(0, first.reads().size()))));
  }

  /** Chooses the first requests so that they alone stay within {@code room}. */
  Optional<StagedQuote> firstFitted(Cost room) {
    return RequestFitter.fit(first.reads(), room).map(reads -> withFirst(first.withReads(reads)));
  }
}
