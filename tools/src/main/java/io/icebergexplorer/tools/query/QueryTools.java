package io.icebergexplorer.tools.query;

import io.icebergexplorer.config.Config;
import io.icebergexplorer.tools.Tool;
import java.util.ArrayList;
import java.util.List;

/** The tools that price and run SQL. */
public final class QueryTools {
  static final String SQL =
      "One SELECT in DuckDB's dialect, over namespace.table. Time travel: t AT (VERSION => id, 'branch' or 'tag') or t AT (TIMESTAMP => time). Metadata: t$snapshots, $history, $refs, $manifests, $files, $partitions.";
  public static final String APPROXIMATE =
      "If the exact answer is above max_bytes, or else would need approval, estimate it from a sample that fits, with 95% intervals. For count, sum, avg and quantiles.";
  public static final String MAX_BYTES =
      "Refuse above this many bytes. It can only lower the limits.";

  static final String ENGINE =
      "\"trino\", if configured, for a query too big to run here. The SQL is then in Trino's dialect.";

  private QueryTools() {}

  public static List<Tool<?, ?>> all(Config config) {
    List<Tool<?, ?>> tools =
        new ArrayList<>(
            List.of(
                new ExplainQuery(),
                new RunQuery(),
                new ChartQuery(),
                new ExportQuery(),
                new ShowUsage()));
    if (config.confirmation() == Config.Confirmation.CLIENT_PROMPT) {
      tools.add(new ConfirmQuery());
    }
    return List.copyOf(tools);
  }
}
