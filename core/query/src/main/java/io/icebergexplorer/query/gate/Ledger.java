package io.icebergexplorer.query.gate;

import com.google.common.primitives.Longs;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Json;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.time.temporal.ChronoField;
import java.util.List;
import java.util.OptionalLong;
import java.util.function.Supplier;

/** One caller's spending. A day runs from midnight in the configured time zone. */
public final class Ledger {
  public static final String PRICED = "priced";
  public static final String DONE = "done";
  public static final String CANCELLED = "cancelled";
  static final String UNFINISHED = "unfinished";

  /** What has been spent or is reserved. */
  public record Totals(long bytes, long requests, long unaskedBytes) {
    static final Totals NONE = new Totals(0, 0, 0);
  }

  /**
   * One priced query.
   *
   * @param outcome {@code priced}, {@code done}, {@code cancelled}, {@code unfinished} or an error
   *     code
   * @param cost all that it fetched, pricing and retries included; while unfinished, what it
   *     reserved
   * @param readBytes the part of that which it fetched to run
   */
  public record Entry(
      Instant time,
      String engine,
      String sql,
      String outcome,
      Cost cost,
      long unaskedBytes,
      long readBytes,
      boolean approved) {
    /** Work such as a sample or a listing has only a comment in place of SQL. */
    public boolean isQuery() {
      return !sql.matches("-- .*");
    }
  }

  /** The outcome of a line for what a tool read outside any query. Such a line has no SQL. */
  static final String METADATA = "metadata";

  private final LedgerFile file;
  private final String caller;
  private final ZoneId zone;

  public Ledger(LedgerFile file, String caller, ZoneId zone) {
    this.file = file;
    this.caller = caller;
    this.zone = zone;
  }

  public Instant startOfDay() {
    return LocalDate.now(zone).atStartOfDay(zone).toInstant();
  }

  public Instant endOfDay() {
    return LocalDate.now(zone).plusDays(1).atStartOfDay(zone).toInstant();
  }

  public Totals totals(String engine, Instant since) {
    return file.query(
            "SELECT total(bytes), total(requests), total(unasked_bytes) FROM spending WHERE caller = ? AND time >= ? AND engine = ?",
            row -> new Totals(row.getLong(1), row.getLong(2), row.getLong(3)),
            caller,
            millis(since),
            engine)
        .get(0);
  }

  /** What tools have read outside queries, which the totals include. */
  public Cost metadataOfTools(Instant since) {
    return file.query(
            "SELECT total(bytes), total(requests) FROM spending WHERE caller = ? AND time >= ? AND outcome = ?",
            row -> new Cost(row.getLong(1), row.getLong(2)),
            caller,
            millis(since),
            METADATA)
        .get(0);
  }

  public void addMetadataOfTool(String engine, Cost cost, List<String> tables) {
    addWithoutWaiting(new Entry(Instant.now(), engine, "", METADATA, cost, 0, 0, false), tables);
  }

  /** The queries, the newest first. */
  public List<Entry> entries(Instant since, int most) {
    return file.query(
        "SELECT time, engine, sql, outcome, bytes, requests, unasked_bytes, read_bytes, approved FROM spending WHERE caller = ? AND time >= ? AND outcome <> ? ORDER BY time DESC, id DESC LIMIT ?",
        row ->
            new Entry(
                Instant.ofEpochMilli(row.getLong(1)),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                new Cost(row.getLong(5), row.getLong(6)),
                row.getLong(7),
                row.getLong(8),
                row.getBoolean(9)),
        caller,
        millis(since),
        METADATA,
        most);
  }

  public boolean wasDeclined(String sql, Instant since) {
    return !file.query(
            "SELECT 1 FROM spending WHERE caller = ? AND time >= ? AND outcome = ? AND sql = ?",
            row -> true,
            caller,
            millis(since),
            ErrorCode.DECLINED.text(),
            Secrets.redact(sql))
        .isEmpty();
  }

  <T> T atomically(Supplier<T> work) {
    return file.atomically(work);
  }

  /** For a call that reserved nothing, and so must not be held up by a ledger that is locked. */
  void addWithoutWaiting(Entry entry, List<String> tables) {
    file.writeNowOrLater(() -> writeTables(write(OptionalLong.empty(), entry), tables));
  }

  void writeTables(long id, List<String> tables) {
    if (!tables.isEmpty()) {
      file.update(
          "INSERT OR IGNORE INTO spending_tables SELECT ?, value FROM json_each(?)",
          id,
          Json.write(tables));
    }
  }

  /** Adds an entry, or replaces the one with this id, and gives its id. */
  long write(OptionalLong id, Entry entry) {
    return file.query(
            "INSERT OR REPLACE INTO spending VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            row -> row.getLong(1),
            id.orElse(0),
            caller,
            entry.engine(),
            entry.time().toEpochMilli(),
            Secrets.redact(entry.sql()),
            entry.outcome(),
            entry.cost().bytes(),
            entry.cost().requests(),
            entry.unaskedBytes(),
            entry.readBytes(),
            entry.approved())
        .get(0);
  }

  static long millis(Instant time) {
    return Longs.constrainToRange(time.getEpochSecond(), 0, 1L << 50) * 1000
        + time.get(ChronoField.MILLI_OF_SECOND);
  }
}
