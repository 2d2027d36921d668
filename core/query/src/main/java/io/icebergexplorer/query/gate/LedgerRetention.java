package io.icebergexplorer.query.gate;

import io.icebergexplorer.config.LedgerConfig;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Deletes the ledger's lines that are older than the config wants kept. */
public final class LedgerRetention {
  private static final Logger LOG = LoggerFactory.getLogger(LedgerRetention.class);

  /** A backlog goes bit by bit, so that no call waits long and other processes can reserve. */
  static final int LINES_AT_ONCE = 2000;

  private final LedgerFile file;
  private final LedgerConfig config;
  private final ZoneId zone;
  private volatile LocalDate trimmedOn = LocalDate.MIN;

  public LedgerRetention(LedgerFile file, LedgerConfig config, ZoneId zone) {
    this.file = file;
    this.config = config;
    this.zone = zone;
  }

  /**
   * Does nothing once the day's old lines are gone. It never fails, and a later call tries again.
   */
  public void trimIfDue() {
    LocalDate today = LocalDate.now(zone);
    if (config.retentionDays().isEmpty() || today.equals(trimmedOn)) {
      return;
    }
    Instant cutoff = today.minusDays(config.retentionDays().get()).atStartOfDay(zone).toInstant();
    try {
      if (file.withoutWaiting(() -> deleteBefore(cutoff)) < LINES_AT_ONCE) {
        trimmedOn = today;
      }
    } catch (ExplorerException e) {
      LOG.debug("The ledger cannot be trimmed now", e);
    }
  }

  private int deleteBefore(Instant cutoff) {
    List<Long> ids =
        file.query(
            "DELETE FROM spending WHERE id IN (SELECT id FROM spending WHERE time < ? LIMIT ?) RETURNING id",
            row -> row.getLong(1),
            Ledger.millis(cutoff),
            LINES_AT_ONCE);
    file.update(
        "DELETE FROM spending_tables WHERE id IN (SELECT value FROM json_each(?))",
        Json.write(ids));
    return ids.size();
  }
}
