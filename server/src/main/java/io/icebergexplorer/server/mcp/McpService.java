package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Suppliers;
import io.icebergexplorer.server.telemetry.RequestTrace;
import io.icebergexplorer.server.telemetry.Telemetry;
import io.icebergexplorer.tools.toolbox.Toolbox;
import io.modelcontextprotocol.json.schema.JsonSchemaValidator;
import io.modelcontextprotocol.server.McpServer;
import io.modelcontextprotocol.spec.McpSchema;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.ServerCapabilities;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import reactor.core.publisher.Mono;

/** All that the server offers, for any transport. */
public final class McpService implements AutoCloseable {
  /** The revisions of the protocol in which a client opens a session with initialize. */
  public static final List<String> REVISIONS =
      List.of("2024-11-05", "2025-03-26", "2025-06-18", "2025-11-25");

  static final String NAME = "iceberg-explorer";
  static final String TITLE = "Iceberg Explorer";

  private static final Set<String> METHODS =
      Set.of(
          McpSchema.METHOD_PING,
          McpSchema.METHOD_LOGGING_SET_LEVEL,
          McpSchema.METHOD_TOOLS_LIST,
          McpSchema.METHOD_TOOLS_CALL,
          McpSchema.METHOD_PROMPT_LIST,
          McpSchema.METHOD_PROMPT_GET,
          McpSchema.METHOD_RESOURCES_LIST,
          McpSchema.METHOD_RESOURCES_READ,
          McpSchema.METHOD_RESOURCES_TEMPLATES_LIST,
          McpSchema.METHOD_COMPLETION_COMPLETE);

  /** The toolbox checks arguments, with better messages, and results fit by construction. */
  private static final JsonSchemaValidator NO_SECOND_CHECK =
      (schema, value) -> JsonSchemaValidator.ValidationResponse.asValid("");

  private final Telemetry telemetry;
  private final CallQueue calls;
  private final ToolHandlers tools;
  private final Resources resources;
  private final SdkSessions sessions = new SdkSessions();
  private final SuspendedCalls suspended;
  private final Supplier<StatelessServer> stateless;

  public McpService(
      Toolbox toolbox, int runningCalls, int queuedCalls, Duration timeout, Telemetry telemetry) {
    this.telemetry = telemetry;
    this.calls = new CallQueue(runningCalls, queuedCalls, timeout);
    telemetry.watch("calls", "Calls that run, or wait for their turn", calls::load);
    // The other half of the queue stays for new calls, however many questions are abandoned.
    this.suspended = new SuspendedCalls(Math.max(1, queuedCalls / 2));
    this.stateless =
        Suppliers.memoize(
            () -> new StatelessServer(new StatelessMethods(() -> sessions.open(this), suspended)));
    Dispatcher dispatcher = new Dispatcher(calls, toolbox.visits());
    TableDirectory directory = new TableDirectory(dispatcher);
    this.tools = new ToolHandlers(toolbox, dispatcher);
    this.resources = new Resources(toolbox, dispatcher, directory);
    McpServer.async(sessions)
        .serverInfo(McpSchema.Implementation.builder(NAME, Version.NUMBER).title(TITLE).build())
        .instructions(Texts.read("instructions.md"))
        .capabilities(
            ServerCapabilities.builder()
                .tools(false)
                .prompts(false)
                .resources(false, false)
                .completions()
                .build())
        .jsonMapper(Messages.SDK_JSON)
        .jsonSchemaValidator(NO_SECOND_CHECK)
        .validateToolInputs(false)
        .tools(tools.all())
        .prompts(Prompts.all())
        .resources(Apps.resources())
        .resourceTemplates(resources.templates())
        .completions(new Completions(directory).all())
        .build();
  }

  public Conversation converse(Identity identity) {
    return new Conversation(this, sessions.open(this), identity);
  }

  /** Answers the requests that belong to no session. It is set up when the first one comes. */
  public StatelessServer stateless() {
    return stateless.get();
  }

  /** A client may send any text as a method, and each would make a metric of its own. */
  RequestTrace trace(JSONRPCRequest request, Identity caller) {
    return telemetry.trace(
        METHODS.contains(request.method()) ? request.method() : "_OTHER",
        caller.name(),
        key -> Messages.meta(request, key).map(String::valueOf));
  }

  /** The result of a request that the SDK cannot answer, or would refuse without saying why. */
  Optional<Mono<Object>> answerItself(JSONRPCRequest request, RequestContext context) {
    JsonNode params = Messages.JSON.valueToTree(request.params());
    if (request.method().equals(McpSchema.METHOD_TOOLS_CALL)) {
      tools.checkCall(params);
    }
    Messages.checkParams(request);
    // The SDK's list of resources is fixed, and a catalog's tables are not.
    return request.method().equals(McpSchema.METHOD_RESOURCES_LIST)
        ? Optional.of(
            resources
                .list(context, Optional.ofNullable(params.path("cursor").textValue()))
                .cast(Object.class))
        : Optional.empty();
  }

  /** Stops every call, and gives them time to settle their accounts. */
  @Override
  public void close() {
    calls.close();
  }
}
