package io.icebergexplorer.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Words;
import java.util.List;
import java.util.Map;

/**
 * The part of the demo that goes from a vague question to a table, a spelling and SQL that runs.
 */
record DemoFinding(DemoTools tools) {
  private static final String FOREIGN_SQL =
      "SELECT TOP 3 nvl(coupon, 'none') FROM sales.orders VERSION AS OF 'h1_close'";

  void print() {
    JsonNode table = tools.call("list_tables", Map.of("search", "refunds")).at("/tables/0");
    tools.show(
        "Where are refunds? Search knows the business's words.",
        table.get("name").asText() + ", by its " + table.at("/matched/0").asText());
    JsonNode value =
        tools
            .call(
                "column_stats",
                Map.of(
                    "table",
                    "sales.orders",
                    "columns",
                    List.of("category"),
                    "matching",
                    "Furnature"))
            .at("/columns/0/top_values/0");
    tools.show(
        "Is there a category like Furnature?",
        "It is spelled '"
            + value.get("value").asText()
            + "', in "
            + Words.count(value.get("count").asLong(), "order")
            + ".");
    try {
      tools.call("explain_query", Map.of("sql", FOREIGN_SQL));
    } catch (ExplorerException e) {
      tools.show(
          "And SQL with another engine's habits?",
          FOREIGN_SQL + "\n\n" + e.getMessage().replace(". ", ".\n"));
    }
  }
}
