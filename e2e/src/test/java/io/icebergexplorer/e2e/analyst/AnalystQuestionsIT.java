package io.icebergexplorer.e2e.analyst;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.collect.Iterables;
import io.icebergexplorer.e2e.Servers;
import io.icebergexplorer.sandbox.SandboxOptions;
import io.icebergexplorer.sandbox.SandboxServer;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.mcp.Person;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import io.modelcontextprotocol.spec.McpSchema.CallToolResult;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Replays the calls with which a model answered each of the analyst's questions, and checks the
 * last result against the published files.
 */
class AnalystQuestionsIT {
  @TempDir static Path folder;
  @AutoClose static PublicData data;
  @AutoClose static SandboxServer catalog;
  @AutoClose static McpTestClient client;

  /**
   * One entry of {@code analyst-questions.yaml}.
   *
   * @param within the error that an estimate may have, as a share
   * @param calls each a tool's name and its arguments
   */
  record Question(
      String question,
      String truth,
      Optional<Double> within,
      List<Map<String, Map<String, Object>>> calls) {
    @Override
    public String toString() {
      return question;
    }
  }

  @BeforeAll
  static void load() throws Exception {
    data =
        new PublicData(
            Path.of(Iterables.getLast(Servers.run("vega-datasets.sh", Map.of()).lines().toList())));
    catalog = SandboxServer.start(SandboxOptions.local(folder.resolve("lake")));
    data.writeTo(catalog.catalog());
    Files.copy(resource("analyst-model.yaml"), folder.resolve("model.yaml"));
    client =
        McpTestClient.serve(
                Main::run,
                DemoCatalog.config(catalog.uri(), folder, "\"semantic_models\": [\"model.yaml\"]"))
            .answering(Person.APPROVES);
  }

  static List<Question> questions() throws IOException {
    return List.of(
        Json.MAPPER.treeToValue(
            new YAMLMapper().readTree(resource("analyst-questions.yaml")), Question[].class));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("questions")
  void isAnsweredWithinThreeCalls(Question question) {
    assertThat(question.calls()).hasSizeBetween(1, 3);
    List<JsonNode> answer = new ArrayList<>();
    JsonNode last = Json.MAPPER.missingNode();
    for (Map<String, Map<String, Object>> call : question.calls()) {
      Map.Entry<String, Map<String, Object>> tool = Iterables.getOnlyElement(call.entrySet());
      // A page continues the answer, and any other call starts it anew.
      Map<String, Object> arguments = new HashMap<>(tool.getValue());
      if (arguments.replace("cursor", last.path("next_cursor").asText()) == null) {
        answer.clear();
      }
      CallToolResult result =
          client.result(
              tool.getKey(),
              arguments.entrySet().stream()
                  .flatMap(each -> Stream.of(each.getKey(), each.getValue()))
                  .toArray());
      last =
          result.isError()
              ? Json.MAPPER.missingNode()
              : Json.MAPPER.valueToTree(result.structuredContent());
      values(last).forEach(answer::add);
    }
    assertThat(data.values(question.truth()))
        .isNotEmpty()
        .allSatisfy(
            truth ->
                assertThat(answer)
                    .as("the answer holds %s", truth)
                    .anyMatch(value -> says(value, truth, question.within().orElse(1e-9))));
  }

  /** The values in a result, without what it cost. */
  private static Stream<JsonNode> values(JsonNode node) {
    return node.isObject()
        ? node.propertyStream()
            .filter(field -> !Set.of("price", "read", "spent").contains(field.getKey()))
            .flatMap(field -> values(field.getValue()))
        : node.isArray() ? node.valueStream().flatMap(AnalystQuestionsIT::values) : Stream.of(node);
  }

  private static boolean says(JsonNode value, Object truth, double within) {
    if (truth instanceof Number number) {
      return value.isNumber()
          ? Math.abs(value.asDouble() - number.doubleValue())
              <= within * Math.abs(number.doubleValue())
          : value.asText().equals(truth.toString())
              || value
                  .asText()
                  .matches(".* " + Words.number(number.longValue()) + " (rows|points)\\b.*");
    }
    return value.asText().contains(truth.toString());
  }

  private static InputStream resource(String name) {
    return AnalystQuestionsIT.class.getResourceAsStream("/" + name);
  }
}
