package io.icebergexplorer.tools.toolbox;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.advice.AdviceTools;
import io.icebergexplorer.tools.catalog.CatalogTools;
import io.icebergexplorer.tools.files.Illustrated;
import io.icebergexplorer.tools.health.HealthTools;
import io.icebergexplorer.tools.query.QueryTools;
import io.icebergexplorer.tools.stats.ColumnStats;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** The tools on offer, by name. */
public final class Toolbox {
  private final Map<String, JsonTool> tools = new LinkedHashMap<>();
  private final Visits visits;

  public Toolbox(List<JsonTool> tools, Visits visits) {
    tools.forEach(tool -> this.tools.put(tool.definition().name(), tool));
    this.visits = visits;
  }

  /** The one list of our own tools. Some are offered only under some configs. */
  public static List<JsonTool> builtIn(Config config) {
    return Stream.of(
            CatalogTools.all(config),
            QueryTools.all(config),
            List.<Tool<?, ?>>of(new ColumnStats()),
            HealthTools.all(),
            AdviceTools.all())
        .flatMap(List::stream)
        .map(tool -> JsonTool.of(tool))
        .toList();
  }

  /** For a caller that cannot put a call to the person, and so must not reach such a tool. */
  public Toolbox withoutToolsThatAsk() {
    return new Toolbox(
        tools.values().stream().filter(tool -> !tool.definition().asksUser()).toList(), visits);
  }

  public Visits visits() {
    return visits;
  }

  public List<ToolDefinition> definitions() {
    return tools.values().stream().map(JsonTool::definition).toList();
  }

  public ToolDefinition definition(String name) {
    return tool(name).definition();
  }

  /** Returns the structured result. Throws nothing but {@link ExplorerException}. */
  public JsonNode call(String name, JsonNode arguments, Caller caller, Cancellation cancellation) {
    return reply(name, arguments, caller, cancellation).structured();
  }

  /** A structured result, and its picture in Base64. */
  public record Reply(JsonNode structured, Optional<String> png) {}

  /** As {@link #call}, for a client that can show a picture. */
  public Reply reply(String name, JsonNode arguments, Caller caller, Cancellation cancellation) {
    JsonTool tool = tool(name);
    JsonNode checked = Arguments.check(tool.definition(), arguments);
    return visits.run(
        caller,
        cancellation,
        visit -> {
          Result result = tool.handler().apply(checked, visit);
          return new Reply(
              Redaction.apply(result),
              result instanceof Illustrated shown ? shown.png() : Optional.empty());
        });
  }

  private JsonTool tool(String name) {
    JsonTool tool = tools.get(name);
    if (tool == null) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "There is no tool %s.%s The tools are %s."
              .formatted(
                  Words.shorten(name, 60),
                  Nearest.hint(name, tools.keySet()),
                  String.join(", ", tools.keySet())));
    }
    return tool;
  }
}
