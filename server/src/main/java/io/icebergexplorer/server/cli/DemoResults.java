package io.icebergexplorer.server.cli;

import io.icebergexplorer.text.Json;
import java.util.Map;

/** The part of the demo that ends in changed rows, a chart and a file. */
record DemoResults(DemoTools tools) {
  void print() {
    show(
        "What did the last commit to the stock change?",
        "table_changes",
        Map.of("table", "ops.inventory_cdc"));
    Map<String, String> revenue =
        Map.of("sql", "SELECT day, revenue FROM finance.reporting.daily_revenue");
    show("How did revenue go over the year?", "chart_query", revenue);
    show("Can I have that for a spreadsheet?", "export_query", revenue);
  }

  private void show(String question, String tool, Map<String, String> arguments) {
    String summary = tools.call(tool, arguments).get("summary").asText();
    tools.show(
        question, tool + " " + Json.write(arguments) + "\n\n" + summary.replace(". ", ".\n"));
  }
}
