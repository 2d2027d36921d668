package io.icebergexplorer.query.price;

import static java.util.stream.Collectors.groupingBy;

import io.icebergexplorer.call.Cost;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * Trades requests for bytes, or bytes for requests, to keep reads within a limit: one of the
 * gate's, or a price that was given before the cache changed. A cached column between two needed
 * ones turns one request into two, which that price may have no room for.
 */
public final class RequestFitter {
  private record Choice(int read, RequestLayout.Gap gap) {}

  private RequestFitter() {}

  /**
   * The same reads, in the same order, at a cost within the limit. Cached bytes are fetched again
   * only if nothing else keeps to it. Empty if nothing does.
   */
  public static Optional<List<FileRead>> fit(List<FileRead> reads, Cost limit) {
    return fitPayingOnce(reads, limit).or(() -> closeSmallest(reads, limit, gap -> true));
  }

  /** The same, but no cached byte is ever fetched again. */
  public static Optional<List<FileRead>> fitPayingOnce(List<FileRead> reads, Cost limit) {
    return FileRead.ceiling(reads).within(limit)
        ? Optional.of(reads)
        : closeSmallest(reads, limit, gap -> !gap.holdsCachedBytes());
  }

  /** Each closed gap saves one request, so the smallest ones save enough for the fewest bytes. */
  private static Optional<List<FileRead>> closeSmallest(
      List<FileRead> reads, Cost limit, Predicate<RequestLayout.Gap> allowed) {
    // No file that is read at all can do with less than a request.
    if (reads.stream().filter(read -> !read.requests().isEmpty()).count() > limit.requests()) {
      return Optional.empty();
    }
    List<Choice> choices = new ArrayList<>();
    for (int i = 0; i < reads.size(); i++) {
      for (RequestLayout.Gap gap : reads.get(i).gaps()) {
        if (allowed.test(gap)) {
          choices.add(new Choice(i, gap));
        }
      }
    }
    long tooMany = FileRead.ceiling(closing(reads, List.of())).requests() - limit.requests();
    List<Choice> smallest =
        choices.stream()
            .sorted(Comparator.comparingLong(choice -> choice.gap().length()))
            .limit(Math.max(0, tooMany))
            .toList();
    return Optional.of(closing(reads, smallest))
        .filter(fitted -> FileRead.ceiling(fitted).within(limit));
  }

  private static List<FileRead> closing(List<FileRead> reads, List<Choice> chosen) {
    Map<Integer, List<RequestLayout.Gap>> gaps =
        chosen.stream()
            .collect(
                groupingBy(Choice::read, Collectors.mapping(Choice::gap, Collectors.toList())));
    return IntStream.range(0, reads.size())
        .mapToObj(i -> reads.get(i).closing(gaps.getOrDefault(i, List.of())))
        .toList();
  }
}
