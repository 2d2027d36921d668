package io.icebergexplorer.query.gate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.LedgerConfig;
import io.icebergexplorer.error.ErrorCode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LedgerTest {
  private static final Instant NOON = Instant.parse("2025-03-01T12:00:00Z");

  @TempDir Path folder;
  LedgerFile file;
  Ledger ana;

  @BeforeEach
  void open() {
    file = new LedgerFile(folder.resolve("ledger.sqlite"));
    ana = new Ledger(file, "ana", ZoneId.of("Asia/Kolkata"));
  }

  @AfterEach
  void close() {
    file.close();
  }

  @Test
  void addsUpOneCallerOnOneEngineFromATime() {
    ana.write(OptionalLong.empty(), entry(NOON.minusMillis(1), "embedded", Ledger.DONE, 1));
    ana.write(OptionalLong.empty(), entry(NOON, "embedded", Ledger.DONE, 20));
    ana.write(OptionalLong.empty(), entry(NOON, "trino", Ledger.DONE, 300));
    new Ledger(file, "bo", ZoneOffset.UTC)
        .write(OptionalLong.empty(), entry(NOON, "embedded", Ledger.DONE, 4000));
    assertThat(ana.totals("embedded", NOON)).isEqualTo(new Ledger.Totals(20, 1, 10));
  }

  @Test
  void aReservationIsSpentUntilItIsReplaced() {
    long id = ana.write(OptionalLong.empty(), entry(NOON, "embedded", Ledger.UNFINISHED, 100));
    try (LedgerFile other = new LedgerFile(folder.resolve("ledger.sqlite"))) {
      assertThat(new Ledger(other, "ana", ZoneOffset.UTC).totals("embedded", NOON).bytes())
          .isEqualTo(100);
    }
    Ledger.Entry done = entry(NOON, "embedded", Ledger.DONE, 40);
    ana.write(OptionalLong.of(id), done);
    assertThat(ana.entries(Instant.MIN, 10)).containsExactly(done);
  }

  @Test
  void aTransactionThatFailsLeavesNothing() {
    assertThatThrownBy(
            () ->
                ana.atomically(
                    () -> {
                      ana.write(OptionalLong.empty(), entry(NOON, "embedded", Ledger.DONE, 8));
                      throw ErrorCode.REFUSED.error("Too much.");
                    }))
        .hasMessage("Too much.");
    assertThat(ana.entries(NOON, 10)).isEmpty();
  }

  @Test
  void whatToolsReadCountsButIsNoQuery() {
    ana.addMetadataOfTool("embedded", new Cost(7, 2), List.of());
    assertThat(ana.totals("embedded", NOON)).isEqualTo(new Ledger.Totals(7, 2, 0));
    assertThat(ana.entries(NOON, 10)).isEmpty();
  }

  @Test
  void remembersOnlyANoAsDeclined() {
    ana.write(OptionalLong.empty(), entry(NOON, "embedded", Ledger.CANCELLED, 0));
    assertThat(ana.wasDeclined("SELECT 1", NOON)).isFalse();
    ana.write(OptionalLong.empty(), entry(NOON, "embedded", "declined", 0));
    assertThat(ana.wasDeclined("SELECT 1", NOON)).isTrue();
    assertThat(ana.wasDeclined("SELECT 1", NOON.plusSeconds(1))).isFalse();
  }

  @Test
  void aDayStartsAtMidnightInItsZone() {
    assertThat(ana.startOfDay().atZone(ZoneOffset.UTC).toLocalTime()).hasToString("18:30");
  }

  @Test
  void retentionKeepsWholeDaysAndDeletesABacklogBitByBit() throws IOException {
    Instant cutoff = ana.startOfDay().minus(Duration.ofDays(2));
    Ledger.Entry old =
        new Ledger.Entry(
            cutoff.minusMillis(1),
            "embedded",
            "SELECT 'forget me'",
            Ledger.DONE,
            Cost.ZERO,
            0,
            0,
            false);
    Ledger.Entry kept = entry(cutoff, "embedded", Ledger.DONE, 8);
    ana.addWithoutWaiting(kept, List.of("t.kept"));
    ana.atomically(
        () ->
            IntStream.rangeClosed(0, LedgerRetention.LINES_AT_ONCE)
                .mapToLong(i -> ana.write(OptionalLong.empty(), old))
                .sum());
    ana.addWithoutWaiting(old, List.of("t.forget me"));
    ZoneId zone = ZoneId.of("Asia/Kolkata");

    new LedgerRetention(file, new LedgerConfig(Optional.empty()), zone).trimIfDue();
    assertThat(ana.entries(Instant.MIN, 10_000)).hasSize(LedgerRetention.LINES_AT_ONCE + 3);

    LedgerRetention retention = new LedgerRetention(file, new LedgerConfig(Optional.of(2)), zone);
    retention.trimIfDue();
    assertThat(ana.entries(Instant.MIN, 10_000)).hasSize(3);
    retention.trimIfDue();
    assertThat(ana.entries(Instant.MIN, 10_000)).containsExactly(kept);

    file.close();
    assertThat(Files.readString(folder.resolve("ledger.sqlite"), StandardCharsets.ISO_8859_1))
        .contains("t.kept")
        .doesNotContain("forget me");
  }

  private static Ledger.Entry entry(Instant time, String engine, String outcome, long bytes) {
    return new Ledger.Entry(
        time, engine, "SELECT 1", outcome, new Cost(bytes, 1), bytes / 2, bytes, false);
  }
}
