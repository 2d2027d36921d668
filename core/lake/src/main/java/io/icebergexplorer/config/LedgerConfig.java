package io.icebergexplorer.config;

import java.util.Optional;

/**
 * What the ledger keeps.
 *
 * @param retentionDays how many whole days before today; empty to keep everything
 */
public record LedgerConfig(Optional<Integer> retentionDays) {
  static LedgerConfig read(ConfigObject ledger) {
    return new LedgerConfig(
        Optional.of(ledger.count("retention_days", 0, 1)).filter(days -> days > 0));
  }
}
