package io.icebergexplorer.query;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.primitives.Ints;
import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.catalog.SourceTables;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.gate.Plans;
import io.icebergexplorer.query.result.ResultTable;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;
import java.util.Optional;

/**
 * Results whose later pages may be asked for. They live in memory, and the least recently read go
 * first.
 */
public final class KeptResults {
  private static final SecureRandom RANDOM = new SecureRandom();
  private static final int HEAP_PER_CELL = 48;

  /**
   * A result, and what it came from.
   *
   * @param request the arguments that made it, by which a cursor of another request is noticed
   */
  public record Kept(Answer answer, String request, SourceTables sources) {}

  private record Key(String caller, String id) {}

  // Guava's cache always admits a new entry, where Caffeine's may prefer an old and popular one.
  private final Cache<Key, Kept> results =
      CacheBuilder.newBuilder()
          .concurrencyLevel(1)
          .maximumWeight(4 * HeapBudget.PROCESS.resultCharacters())
          .<Key, Kept>weigher((key, kept) -> bytes(kept.answer().outcome().table()))
          .expireAfterWrite(Plans.LIFETIME)
          .build();

  KeptResults() {}

  String put(String caller, Kept kept) {
    String id = HexFormat.of().toHexDigits(RANDOM.nextLong());
    results.put(new Key(caller, id), kept);
    return id;
  }

  /** Another caller's result is as unknown as one that never was. */
  Kept find(String caller, String id) {
    return Optional.ofNullable(results.getIfPresent(new Key(caller, id)))
        .orElseThrow(
            () ->
                ErrorCode.PLAN_EXPIRED.error(
                    "This cursor's rows are gone: the server that ran the query keeps them for at most %s minutes. Call again without the cursor; what was fetched is still cached."
                        .formatted(Plans.LIFETIME.toMinutes())));
  }

  private static int bytes(ResultTable table) {
    return Ints.saturatedCast(
        table.rows().stream()
            .flatMap(List::stream)
            .mapToLong(
                cell ->
                    HEAP_PER_CELL
                        + (cell.isContainerNode()
                            ? 8L * cell.toString().length()
                            : 2L * Objects.toString(cell.textValue(), "").length()))
            .sum());
  }
}
