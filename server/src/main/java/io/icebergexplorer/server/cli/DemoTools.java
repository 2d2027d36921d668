package io.icebergexplorer.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.tools.toolbox.Toolbox;
import java.util.Map;

/** Calls tools for the demo, and prints a question with its answer. */
record DemoTools(Connection connection, Shell shell) {
  JsonNode call(String tool, Map<String, ?> arguments) {
    Toolbox tools = new Toolbox(Toolbox.builtIn(connection.config()), connection.visits());
    return Connection.interruptibly(
        cancellation ->
            tools.call(tool, Json.MAPPER.valueToTree(arguments), shell.caller(), cancellation));
  }

  void show(String question, String answer) {
    shell.out().print("\n" + question + "\n\n" + answer.indent(3).replaceAll("(?m) +$", ""));
  }
}
