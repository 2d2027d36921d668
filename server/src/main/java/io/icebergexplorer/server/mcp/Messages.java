package io.icebergexplorer.server.mcp;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.text.ByteSizes;
import io.modelcontextprotocol.json.McpJsonMapper;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.spec.McpError;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCMessage;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCNotification;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads and writes JSON-RPC messages. */
public final class Messages {
  /** The most bytes that a client's message may have. */
  public static final int LARGEST = 4 << 20;

  private static final int LARGEST_BATCH = 100;

  static final ObjectMapper JSON =
      JsonMapper.builder()
          .enable(
              DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();
  static final McpJsonMapper SDK_JSON = new JacksonMcpJsonMapper(JSON);

  private static final Map<String, Class<?>> PARAMS =
      Map.of(
          McpSchema.METHOD_INITIALIZE, McpSchema.InitializeRequest.class,
          McpSchema.METHOD_TOOLS_CALL, McpSchema.CallToolRequest.class,
          McpSchema.METHOD_PROMPT_GET, McpSchema.GetPromptRequest.class,
          McpSchema.METHOD_RESOURCES_READ, McpSchema.ReadResourceRequest.class,
          McpSchema.METHOD_COMPLETION_COMPLETE, McpSchema.CompleteRequest.class);

  /** A message that cannot be handled. */
  public static final class Rejected extends Exception {
    private static final long serialVersionUID = 1;

    Rejected(@Nullable Object id, int code, String why) {
      super(error(id, code, why));
    }

    /** The JSON-RPC error to send back. */
    public String reply() {
      return requireNonNull(getMessage());
    }
  }

  private Messages() {}

  public static Incoming parse(byte[] bytes) throws Rejected {
    JsonNode tree = tree(bytes);
    if (!tree.isArray() || tree.isEmpty()) {
      return new Incoming(List.of(message(tree)), List.of(), false);
    }
    if (tree.size() > LARGEST_BATCH) {
      throw new Rejected(
          null,
          ErrorCodes.INVALID_REQUEST,
          "limit_exceeded: A batch may have at most " + LARGEST_BATCH + " messages. Send fewer.");
    }
    List<JSONRPCMessage> messages = new ArrayList<>();
    List<String> rejections = new ArrayList<>();
    for (JsonNode member : tree) {
      try {
        JSONRPCMessage message = message(member);
        if (message instanceof JSONRPCRequest request
            && request.method().equals(McpSchema.METHOD_INITIALIZE)) {
          throw new Rejected(
              request.id(),
              ErrorCodes.INVALID_REQUEST,
              "Send initialize by itself, not in a batch.");
        }
        messages.add(message);
      } catch (Rejected e) {
        rejections.add(e.reply());
      }
    }
    return new Incoming(messages, rejections, true);
  }

  public static Rejected noBatches() {
    return new Rejected(
        null,
        ErrorCodes.INVALID_REQUEST,
        "Batches need a session of revision 2025-03-26 or earlier. Send each message by itself.");
  }

  private static JSONRPCMessage message(JsonNode tree) throws Rejected {
    JsonNode id = tree.path("id");
    boolean hasId = id.isTextual() || (id.isIntegralNumber() && id.canConvertToLong());

    try {
      if (tree.path("method").isTextual() && (hasId || id.isMissingNode())) {
        return hasId
            ? JSON.treeToValue(tree, JSONRPCRequest.class)
            : JSON.treeToValue(tree, JSONRPCNotification.class);
      } else if (tree.has("result") || tree.has("error")) {
        return JSON.treeToValue(tree, JSONRPCResponse.class);
      }
    } catch (JsonProcessingException e) {
      throw invalid(hasId ? id : null);
    }
    throw invalid(hasId ? id : null);
  }

  /** The SDK's own type cannot hold the null id of a message that could not be read. */
  public static String error(@Nullable Object id, int code, String why) {
    ObjectNode reply = JSON.createObjectNode().put("jsonrpc", McpSchema.JSONRPC_VERSION);
    reply.set("id", JSON.valueToTree(id));
    reply.putObject("error").put("code", code).put("message", Secrets.redact(why));
    return write(reply);
  }

  public static String tooLarge() {
    return error(
        null,
        ErrorCodes.INVALID_REQUEST,
        "limit_exceeded: A message may have at most " + ByteSizes.format(LARGEST) + ". Send less.");
  }

  /** A failure outside a tool call, where the protocol has no result to carry it. */
  static McpError failure(Throwable failure) {
    if (failure instanceof McpError error) {
      return error;
    }
    ExplorerException coded = ExplorerException.from(failure);
    int code =
        coded.code() == ErrorCode.INVALID_ARGUMENT
            ? ErrorCodes.INVALID_PARAMS
            : coded.code() == ErrorCode.NOT_FOUND
                ? ErrorCodes.RESOURCE_NOT_FOUND
                : ErrorCodes.INTERNAL_ERROR;
    return McpError.builder(code).message(coded.text()).build();
  }

  static JSONRPCResponse failed(JSONRPCRequest request, Throwable failure) {
    return JSONRPCResponse.error(request.id(), failure(failure).getJsonRpcError());
  }

  /** The SDK would answer parameters of the wrong shape with a Java exception's text. */
  static void checkParams(JSONRPCRequest request) {
    try {
      JSON.convertValue(
          Optional.ofNullable(request.params()).orElseGet(JSON::createArrayNode),
          PARAMS.getOrDefault(request.method(), Object.class));
    } catch (IllegalArgumentException e) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "The request's params do not fit its method, "
              + request.method()
              + ". The MCP specification gives their form.",
          e);
    }
  }

  /** What a request's {@code _meta} holds under a key. */
  static Optional<Object> meta(JSONRPCRequest request, String key) {
    return request.params() instanceof Map<?, ?> params
            && params.get("_meta") instanceof Map<?, ?> meta
        ? Optional.ofNullable(meta.get(key))
        : Optional.empty();
  }

  static String idInUse(Object id) {
    return error(
        id,
        ErrorCodes.INVALID_REQUEST,
        "A request with this id is still running. Give each request its own id.");
  }

  public static String write(Object message) {
    try {
      return JSON.writeValueAsString(message);
    } catch (JsonProcessingException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static JsonNode tree(byte[] bytes) throws Rejected {
    try {
      return JSON.readTree(bytes);
    } catch (IOException e) {
      throw new Rejected(
          null, ErrorCodes.PARSE_ERROR, "The message is not valid JSON, or is nested too deeply.");
    }
  }

  private static Rejected invalid(@Nullable JsonNode id) {
    return new Rejected(
        id,
        ErrorCodes.INVALID_REQUEST,
        "The message is not one JSON-RPC 2.0 request, notification or response.");
  }
}
