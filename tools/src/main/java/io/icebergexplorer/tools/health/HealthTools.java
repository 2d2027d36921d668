package io.icebergexplorer.tools.health;

import io.icebergexplorer.tools.Tool;
import java.util.List;

/**
 * The tools that explore and diagnose a table. All but {@code table_changes} read only metadata.
 */
public final class HealthTools {
  private HealthTools() {}

  public static List<Tool<?, ?>> all() {
    return List.of(
        new TableHistory(),
        new TableChanges(),
        new ListPartitions(),
        new ColumnBounds(),
        new Profile(),
        new TableReport());
  }
}
