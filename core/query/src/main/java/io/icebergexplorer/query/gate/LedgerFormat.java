package io.icebergexplorer.query.gate;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.config.UserFolders;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Set;
import org.sqlite.SQLiteConfig;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** Opens the ledger's file, creates it if there is none, and refuses one that cannot be trusted. */
final class LedgerFormat {
  private static final int FORMAT_VERSION = 1;

  private static final List<String> SCHEMA =
      List.of(
          """
      CREATE TABLE spending (
        id INTEGER PRIMARY KEY, caller TEXT NOT NULL, engine TEXT NOT NULL, time INTEGER NOT NULL,
        sql TEXT NOT NULL, outcome TEXT NOT NULL, bytes INTEGER NOT NULL, requests INTEGER NOT NULL,
        unasked_bytes INTEGER NOT NULL, read_bytes INTEGER NOT NULL, approved INTEGER NOT NULL)
      """,
          "CREATE INDEX spending_by_time ON spending (caller, time, engine, bytes, requests, unasked_bytes)",
          """
      CREATE TABLE plans (
        id TEXT PRIMARY KEY, caller TEXT NOT NULL, expires INTEGER NOT NULL, plan TEXT NOT NULL,
        confirmed INTEGER NOT NULL DEFAULT 0)
      """,
          "CREATE INDEX plans_by_expiry ON plans (expires)",
          "PRAGMA user_version = " + FORMAT_VERSION);

  /** Added without a new format version, so that earlier releases can go on sharing the file. */
  private static final String TABLES_OF_LINES =
      """
      CREATE TABLE IF NOT EXISTS spending_tables (
        id INTEGER NOT NULL, name TEXT NOT NULL, PRIMARY KEY (id, name)) WITHOUT ROWID
      """;

  private LedgerFormat() {}

  /** Fails as SQLite does when it is busy, if another process is opening the file. */
  static synchronized Connection open(Path file) throws SQLException, IOException {
    Path folder = UserFolders.createPrivate(requireNonNull(file.getParent()));
    // Without this lock, a file that another process is creating would look emptied.
    try (FileChannel lock =
        FileChannel.open(
            folder.resolve("ledger.lock"), StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
      if (lock.tryLock() == null) {
        throw new SQLiteException("another process is opening it", SQLiteErrorCode.SQLITE_BUSY);
      }
      boolean isNew = !Files.exists(file);
      if (isEmptied(file)) {
        throw emptied(file);
      }
      SQLiteConfig settings = new SQLiteConfig();
      // LedgerFile does the waiting, without keeping this process's other calls out.
      settings.setBusyTimeout(0);
      settings.setSynchronous(SQLiteConfig.SynchronousMode.NORMAL);
      // What retention deletes must not stay readable in the file's free pages.
      settings.setPragma(SQLiteConfig.Pragma.SECURE_DELETE, "true");
      Connection opened = settings.createConnection("jdbc:sqlite:" + file.toUri());
      try (Statement statement = opened.createStatement()) {
        if (isNew) {
          create(statement);
        } else {
          checkVersion(statement, file);
          statement.execute(TABLES_OF_LINES);
        }

        return opened;
      } catch (SQLException | RuntimeException e) {
        opened.close();
        if (isNew) {
          Files.deleteIfExists(file);
        }
        throw e;
      }
    }
  }

  static boolean isEmptied(Path file) throws IOException {
    return Files.isRegularFile(file) && Files.size(file) == 0;
  }

  /**
   * A file that is emptied while it is open gets some pages back from its log when it is closed.
   */
  static boolean isDamage(Exception failure) {
    return failure instanceof SQLiteException sqlite
        && Set.of(SQLiteErrorCode.SQLITE_NOTADB, SQLiteErrorCode.SQLITE_CORRUPT)
            .contains(sqlite.getResultCode());
  }

  private static void create(Statement statement) throws SQLException {
    statement.execute("BEGIN IMMEDIATE");
    for (String definition : SCHEMA) {
      statement.execute(definition);
    }
    statement.execute(TABLES_OF_LINES);
    statement.execute("COMMIT");
    statement.execute("PRAGMA journal_mode = WAL");
  }

  private static void checkVersion(Statement statement, Path file) throws SQLException {
    int version;
    try (ResultSet row = statement.executeQuery("PRAGMA user_version")) {
      version = row.getInt(1);
    }
    if (version == 0) {
      throw emptied(file);
    }
    if (version > FORMAT_VERSION) {
      throw ErrorCode.UNAVAILABLE.error(
          "The ledger %s has format version %s, and this release knows %s, so no data is read. Upgrade, or set another state_dir."
              .formatted(file, version, FORMAT_VERSION));
    }
  }

  static ExplorerException emptied(Path file) {
    return ErrorCode.UNAVAILABLE.error(
        "The ledger "
            + file
            + " has been emptied or damaged, so what was spent is unknown and no data is read. The user must restore it, or delete it to start a new one.");
  }
}
