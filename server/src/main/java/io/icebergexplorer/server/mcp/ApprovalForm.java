package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.call.Caller.Answer;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.Words;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * The form with which a person approves a query.
 *
 * @param hasField whether a yes takes a ticked field. Only a client that is known to put an empty
 *     form to the person can do without, since others may accept one by themselves
 */
record ApprovalForm(String question, boolean hasField) {
  static final Duration TIME_TO_ANSWER = Duration.ofMinutes(10);

  private static final String FIELD = "approve";
  private static final Map<String, Object> ONE_FIELD =
      Map.of(
          "type",
          "object",
          "properties",
          Map.of(FIELD, Map.of("type", "boolean", "title", "Run this query", "default", false)),
          "required",
          List.of(FIELD));
  private static final Map<String, Object> NO_FIELDS =
      Map.of("type", "object", "properties", Map.of());

  String message() {
    return Words.visible(Secrets.maskOwn(question));
  }

  Map<String, Object> schema() {
    return hasField ? ONE_FIELD : NO_FIELDS;
  }

  /** Reads the result of an elicitation. */
  Answer read(JsonNode result) {
    return switch (result.path("action").asText()) {
      case "accept" ->
          !hasField || result.path("content").path(FIELD).booleanValue()
              ? Answer.APPROVED
              : Answer.NOT_TICKED;
      case "decline" -> Answer.DECLINED;
      default -> Answer.UNANSWERED;
    };
  }
}
