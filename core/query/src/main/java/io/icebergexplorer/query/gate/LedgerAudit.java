package io.icebergexplorer.query.gate;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.Json;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What all callers have read, for the server's operator. No tool can reach it. */
public record LedgerAudit(LedgerFile file, Selection selection) {
  private static final String SELECTED =
      """
      WITH selected AS (
        SELECT *, outcome = '%s' AS ran, outcome IN (%s) AS stopped FROM spending
        WHERE time >= ?1 AND time < ?2 AND (?3 = '' OR caller = ?3) AND (?4 = '' OR EXISTS (
          SELECT 1 FROM spending_tables named WHERE named.id = spending.id
            AND instr(lower('.' || name || '$'), lower('.' || ?4 || '$')))))
      """
          .formatted(
              Ledger.DONE,
              Stream.of(ErrorCode.values())
                  .filter(ErrorCode::stoppedByGate)
                  .map(code -> "'" + code.text() + "'")
                  .collect(joining(", ")));

  /**
   * The lines to look at.
   *
   * @param table a table's name, which may leave out its catalog or its namespace too. It takes in
   *     the table's metadata tables
   */
  public record Selection(
      Instant since, Instant until, Optional<String> caller, Optional<String> table) {}

  /**
   * One caller's use of one engine.
   *
   * @param queries those that ran to their end
   * @param approved those that the person said yes to
   * @param stopped those that were refused, declined or left unconfirmed
   * @param bytes all that was fetched, metadata and pricing included
   * @param tables those of the queries that ran or fetched data, and those that tools looked into
   */
  public record OfCaller(
      String caller,
      String engine,
      long queries,
      long approved,
      long stopped,
      long bytes,
      long requests,
      List<String> tables) {}

  /**
   * One caller's queries of one table.
   *
   * @param bytes all that they fetched, so a join counts in full for each of its tables
   */
  public record OfTable(
      String table, String caller, long queries, long stopped, long bytes, Instant last) {}

  /** One line of the ledger. That of a tool which read only metadata has no SQL. */
  public record Line(
      Instant time,
      String caller,
      String engine,
      String outcome,
      boolean approved,
      long bytes,
      long requests,
      List<String> tables,
      String sql) {}

  /** Whoever fetched the most comes first. */
  public List<OfCaller> byCaller(int most) {
    return select(
        """
        , tables AS (
          SELECT caller, engine, json_group_array(DISTINCT name) AS names
          FROM selected JOIN spending_tables USING (id) WHERE ran OR read_bytes > 0 OR sql = '' GROUP BY 1, 2)
        SELECT caller, engine, sum(ran), sum(approved), sum(stopped), total(bytes), total(requests),
          coalesce(names, '[]')
        FROM selected LEFT JOIN tables USING (caller, engine) GROUP BY 1, 2 ORDER BY 6 DESC, 1, 2
        """,
        most,
        row ->
            new OfCaller(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                names(row.getString(8))));
  }

  public List<OfTable> byTable(int most) {
    return select(
        """
        SELECT name, caller, sum(ran), sum(stopped), total(bytes), max(time)
        FROM selected JOIN spending_tables USING (id) GROUP BY 1, 2 ORDER BY 1, 5 DESC, 2
        """,
        most,
        row ->
            new OfTable(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getLong(5),
                Instant.ofEpochMilli(row.getLong(6))));
  }

  /** The newest first. */
  public List<Line> lines(int most) {
    return select(
        """
        SELECT time, caller, engine, outcome, approved, bytes, requests,
          (SELECT json_group_array(name) FROM spending_tables WHERE id = selected.id), sql
        FROM selected ORDER BY time DESC, id DESC
        """,
        most,
        row ->
            new Line(
                Instant.ofEpochMilli(row.getLong(1)),
                row.getString(2),
                row.getString(3),
                row.getString(4),
                row.getBoolean(5),
                row.getLong(6),
                row.getLong(7),
                names(row.getString(8)),
                row.getString(9)));
  }

  private <T> List<T> select(String sql, int most, LedgerFile.RowReader<T> reader) {
    return file.query(
        SELECTED + sql + " LIMIT ?5",
        reader,
        Ledger.millis(selection.since()),
        Ledger.millis(selection.until()),
        selection.caller().orElse(""),
        selection.table().orElse(""),
        most);
  }

  private static List<String> names(String json) throws SQLException {
    try {
      return Stream.of(Json.MAPPER.readValue(json, String[].class)).sorted().toList();
    } catch (JsonProcessingException e) {
      throw new SQLException(e);
    }
  }
}
