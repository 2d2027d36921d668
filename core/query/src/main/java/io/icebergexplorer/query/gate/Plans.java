package io.icebergexplorer.query.gate;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.plan.QuerySpec;
import io.icebergexplorer.query.plan.SamplePin;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HexFormat;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Priced plans, kept in the ledger's file so that any of the user's processes can run one. */
public final class Plans {
  public static final Duration LIFETIME = Duration.ofMinutes(30);

  private static final Logger LOG = LoggerFactory.getLogger(Plans.class);
  private static final SecureRandom RANDOM = new SecureRandom();

  /** What it takes to make a plan again, and the price that was shown for it. */
  public record Saved(
      String engine,
      QuerySpec spec,
      Price price,
      Optional<Cost> worstCase,
      Optional<Long> maxBytes,
      Optional<SamplePin> sample) {}

  private record Key(String caller, String id) {}

  private final LedgerFile file;
  // Answers from metadata need no ledger, so their plans must not either.
  private final Cache<Key, Saved> unsaved =
      Caffeine.newBuilder().maximumSize(200).expireAfterWrite(LIFETIME).build();

  public Plans(LedgerFile file) {
    this.file = file;
  }

  public String save(String caller, Saved plan) {
    String id = HexFormat.of().toHexDigits(RANDOM.nextLong());
    long now = System.currentTimeMillis();
    String json = Json.write(plan);
    try {
      if (Secrets.redact(json).equals(json)) {
        file.withoutWaiting(
            () -> {
              file.update("DELETE FROM plans WHERE expires < ?", now);
              file.update(
                  "INSERT INTO plans (id, caller, expires, plan) VALUES (?, ?, ?, ?)",
                  id,
                  caller,
                  now + LIFETIME.toMillis(),
                  json);
            });
        return id;
      }
    } catch (ExplorerException e) {
      LOG.debug("Keeping a plan in memory", e);
    }
    unsaved.put(new Key(caller, id), plan);
    return id;
  }

  /** Another caller's plan is as unknown as one that never was. */
  public Saved find(String caller, String id) {
    return Optional.ofNullable(unsaved.getIfPresent(new Key(caller, id)))
        .or(
            () ->
                file
                    .query(
                        "SELECT plan FROM plans WHERE id = ? AND caller = ? AND expires >= ?",
                        row -> row.getString(1),
                        id,
                        caller,
                        System.currentTimeMillis())
                    .stream()
                    .findFirst()
                    .flatMap(Plans::parse))
        .orElseThrow(
            () ->
                ErrorCode.PLAN_EXPIRED.error(
                    "There is no plan %s; a plan lasts %s minutes. Call explain_query again, or pass the SQL to run_query."
                        .formatted(Words.shorten(id, 40), LIFETIME.toMinutes())));
  }

  /** Uses up the one confirmation that a plan can have. */
  public void confirmOnce(String caller, String id) {
    if (unsaved.asMap().remove(new Key(caller, id)) == null
        && file.update(
                "UPDATE plans SET confirmed = 1 WHERE id = ? AND caller = ? AND NOT confirmed",
                id,
                caller)
            == 0) {
      throw ErrorCode.PLAN_EXPIRED.error(
          "Plan "
              + id
              + " was confirmed once already. Call run_query, which finds its data cached, or explain_query for a new plan.");
    }
  }

  private static Optional<Saved> parse(String json) {
    try {
      return Optional.of(Json.MAPPER.readValue(json, Saved.class));
    } catch (JsonProcessingException e) {
      LOG.debug("A plan of another release", e);
      return Optional.empty();
    }
  }
}
