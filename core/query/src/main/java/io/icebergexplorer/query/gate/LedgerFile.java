package io.icebergexplorer.query.gate;

import com.google.common.util.concurrent.Uninterruptibles;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.sqlite.SQLiteErrorCode;
import org.sqlite.SQLiteException;

/** The SQLite file that all of a user's processes share. It is opened on first use. */
public final class LedgerFile implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofSeconds(10);

  /** Long enough for another process's transaction, and too short to be felt in an answer. */
  private static final Duration MOMENT = Duration.ofMillis(50);

  private static final Duration PAUSE = Duration.ofMillis(4);
  private static final int MOST_POSTPONED = 10_000;
  private static final Logger LOG = LoggerFactory.getLogger(LedgerFile.class);

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  private interface Work<T> {
    T run() throws SQLException, IOException;
  }

  private final Path file;
  private final ReentrantLock lock = new ReentrantLock();
  private final Queue<Runnable> postponed = new LinkedBlockingQueue<>(MOST_POSTPONED);
  private final AtomicBoolean retryPlanned = new AtomicBoolean();
  private volatile boolean closed;
  private volatile String lastWarning = "";
  private @Nullable Connection connection;
  private @Nullable Object identity;

  public LedgerFile(Path file) {
    this.file = file;
  }

  /** Where a state folder has its ledger. */
  public static Path in(Path stateDir) {
    return stateDir.resolve("ledger.sqlite");
  }

  /** Runs work while no other process can write. */
  <T> T atomically(Supplier<T> work) {
    return within(PATIENCE, () -> transaction(work));
  }

  /** The same, but it fails at once if the file is locked. */
  void withoutWaiting(Runnable work) {
    withoutWaiting(
        () -> {
          work.run();
          return true;
        });
  }

  <T> T withoutWaiting(Supplier<T> work) {
    return within(postponed.isEmpty() ? MOMENT : Duration.ZERO, () -> transaction(work));
  }

  /** Never fails. What cannot be written now is written before this process next reserves. */
  void writeNowOrLater(Runnable write) {
    try {
      withoutWaiting(write);
    } catch (ExplorerException e) {
      if (!e.getMessage().equals(lastWarning)) {
        lastWarning = e.getMessage();
        LOG.warn("{}", lastWarning);
      }
      if (postponed.offer(write)) {
        planRetry();
      }
    }
  }

  int update(String sql, Object... values) {
    return within(
        PATIENCE,
        () -> {
          try (PreparedStatement statement = prepare(sql, values)) {
            return statement.executeUpdate();
          }
        });
  }

  <T> List<T> query(String sql, RowReader<T> reader, Object... values) {
    if (!lock.isHeldByCurrentThread()) {
      catchUp();
    }
    return within(
        PATIENCE,
        () -> {
          try (PreparedStatement statement = prepare(sql, values);
              ResultSet rows = statement.executeQuery()) {
            List<T> found = new ArrayList<>();
            while (rows.next()) {
              found.add(reader.read(rows));
            }
            return found;
          }
        });
  }

  @Override
  public void close() {
    closed = true;
    lock.lock();
    try {
      catchUp();
      disconnect();
    } finally {
      lock.unlock();
    }
  }

  /** Tries again while the file is busy, and between tries lets this process's other calls in. */
  private <T> T within(Duration patience, Work<T> work) {
    long deadline = System.nanoTime() + patience.toNanos();
    boolean outermost = !lock.isHeldByCurrentThread();
    while (true) {
      if (!Uninterruptibles.tryLockUninterruptibly(lock, patience)) {
        throw unusable(new IOException("another call is using it"));
      }
      try {
        return work.run();
      } catch (SQLException | IOException e) {
        if (!outermost || !isBusy(e) || System.nanoTime() - deadline >= 0) {
          throw unusable(e);
        }
      } finally {
        lock.unlock();
      }
      Uninterruptibles.sleepUninterruptibly(PAUSE);
    }
  }

  private <T> T transaction(Supplier<T> work) throws SQLException, IOException {
    try (PreparedStatement begin = prepare("BEGIN IMMEDIATE")) {
      begin.executeUpdate();
    }
    try {
      List<Runnable> earlier = List.copyOf(postponed);
      earlier.forEach(Runnable::run);
      T result = work.get();
      update("COMMIT");
      earlier.forEach(written -> postponed.remove());
      return result;
    } catch (RuntimeException | Error e) {
      // Closing rolls back, even where the file can no longer be written.
      disconnect();
      throw e;
    }
  }

  private void catchUp() {
    try {
      if (!postponed.isEmpty()) {
        withoutWaiting(() -> {});
      }
    } catch (ExplorerException e) {
      LOG.debug("The ledger still cannot be written", e);
    }
  }

  /** So that other processes come to see the spending even if this one makes no further call. */
  private void planRetry() {
    if (!closed && retryPlanned.compareAndSet(false, true)) {
      CompletableFuture.delayedExecutor(2, TimeUnit.SECONDS)
          .execute(
              () -> {
                retryPlanned.set(false);
                if (!closed) {
                  catchUp();
                }
                if (!postponed.isEmpty()) {
                  planRetry();
                }
              });
    }
  }

  private PreparedStatement prepare(String sql, Object... values) throws SQLException, IOException {
    // Writing on to a file that was deleted would hide this process's spending from the others.
    if (connection == null
        || !Objects.equals(identity, identity())
        || LedgerFormat.isEmptied(file)) {
      disconnect();
      connection = LedgerFormat.open(file);
      identity = identity();
    }
    PreparedStatement statement = connection.prepareStatement(sql);
    for (int i = 0; i < values.length; i++) {
      statement.setObject(i + 1, values[i]);
    }
    return statement;
  }

  private void disconnect() {
    try {
      if (connection != null) {
        connection.close();
      }
    } catch (SQLException e) {
      LOG.debug("Cannot close the ledger", e);
    }
    connection = null;
  }

  private @Nullable Object identity() throws IOException {
    return Files.exists(file)
        ? Files.readAttributes(file, BasicFileAttributes.class).fileKey()
        : null;
  }

  /** SQLite's extended codes keep the primary one in their lowest byte. */
  private static boolean isBusy(Exception failure) {
    return failure instanceof SQLiteException sqlite
        && (sqlite.getResultCode().code & 0xFF) == SQLiteErrorCode.SQLITE_BUSY.code;
  }

  private ExplorerException unusable(Exception cause) {
    if (LedgerFormat.isDamage(cause)) {
      return LedgerFormat.emptied(file);
    }
    return ErrorCode.UNAVAILABLE.error(
        "The ledger "
            + file
            + " cannot be used ("
            + ExplorerException.rootMessage(cause)
            + "), so no data is read. "
            + (isBusy(cause)
                ? "Close the program that has it locked, or try again later."
                : "Check its permissions and the free disk space, or restore it."),
        cause);
  }
}
