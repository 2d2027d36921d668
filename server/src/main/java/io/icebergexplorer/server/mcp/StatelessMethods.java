package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Iterables;
import com.google.common.collect.Sets;
import io.icebergexplorer.error.ErrorCode;
import io.modelcontextprotocol.modern.McpException;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpAsyncResponse;
import io.modelcontextprotocol.modern.server.McpFeature;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.spec.McpSchema.ErrorCodes;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/**
 * Tools, prompts, resources and completion for the stateless revision. A request runs in an SDK
 * session of its own, so every revision has the same handlers and differs only in its envelope.
 */
record StatelessMethods(Supplier<SdkSession> sessions, SuspendedCalls suspended)
    implements McpFeature {
  /**
   * How long a client may keep a result. Definitions change only when the server restarts, but
   * tables change, and access to them can be revoked, at any time.
   */
  private static final Map<String, Duration> FRESH_FOR =
      Map.of(
          McpSchema.METHOD_TOOLS_LIST, Duration.ofMinutes(1),
          McpSchema.METHOD_PROMPTS_LIST, Duration.ofMinutes(1),
          McpSchema.METHOD_RESOURCES_TEMPLATES_LIST, Duration.ofMinutes(1),
          McpSchema.METHOD_RESOURCES_LIST, Duration.ZERO,
          McpSchema.METHOD_RESOURCES_READ, Duration.ZERO);

  private static final String QUESTION_KEY = "approval";

  /** A handler's result, with the fields that this revision adds. */
  @JsonInclude(JsonInclude.Include.NON_NULL)
  private record Complete(
      @JsonUnwrapped Object result,
      String resultType,
      @Nullable Long ttlMs,
      McpSchema.@Nullable CacheScope cacheScope)
      implements McpSchema.Result {
    @Override
    public Map<String, Object> meta() {
      return Map.of();
    }
  }

  @Override
  public Set<String> methods() {
    return Sets.union(
        FRESH_FOR.keySet(),
        Set.of(
            McpSchema.METHOD_TOOLS_CALL,
            McpSchema.METHOD_PROMPTS_GET,
            McpSchema.METHOD_COMPLETION_COMPLETE));
  }

  @Override
  public Set<String> inputRequiredMethods() {
    return Set.of(McpSchema.METHOD_TOOLS_CALL);
  }

  @Override
  public void capabilities(McpSchema.ServerCapabilities.Builder capabilities) {
    capabilities.tools(false).prompts(false).resources(false, false).completions();
  }

  @Override
  public Mono<McpAsyncResponse<McpSchema.Result>> handle(McpRequestContext sdk, Object params) {
    StatelessRequest request = StatelessRequest.of(sdk);
    boolean isRepeat =
        sdk.method().equals(McpSchema.METHOD_TOOLS_CALL)
            && request.param("requestState").isTextual();
    return Mono.fromFuture(isRepeat ? resume(request) : start(request, sdk), true)
        .map(step -> McpAsyncResponse.result(result(step, request)));
  }

  private CompletableFuture<ResumableCall.Step> start(
      StatelessRequest request, McpRequestContext sdk) {
    ResumableCall call = new ResumableCall(request, suspended);
    return call.start(
        cancellation ->
            Mono.using(
                sessions::get,
                session ->
                    session
                        .initialize(handshake(sdk))
                        .then(
                            Mono.defer(
                                () ->
                                    session.answer(
                                        request.message(), request.caller(), cancellation, call))),
                SdkSession::close));
  }

  private CompletableFuture<ResumableCall.Step> resume(StatelessRequest request) {
    return suspended
        .take(request.param("requestState").asText(), request)
        .orElseThrow(
            () ->
                McpException.invalidParams(
                    ErrorCode.CONFIRMATION_UNAVAILABLE.text()
                        + ": This requestState names no open question of this caller, tool and arguments, so it approves nothing. A question can be answered once, within "
                        + ApprovalForm.TIME_TO_ANSWER.toMinutes()
                        + " minutes, on the server that asked it. Send the call again without it, to be asked anew."))
        .resume(request, request.param("inputResponses").path(QUESTION_KEY));
  }

  /** What the request says of its client, in the form in which a session learns it. */
  private static JSONRPCRequest handshake(McpRequestContext sdk) {
    return new JSONRPCRequest(
        io.modelcontextprotocol.spec.McpSchema.METHOD_INITIALIZE,
        sdk.requestId(),
        Map.of(
            "protocolVersion", Iterables.getLast(McpService.REVISIONS),
            "capabilities", sdk.clientCapabilities(),
            "clientInfo",
                Objects.requireNonNullElse(
                    sdk.clientInfo(), Map.of("name", "unnamed", "version", "unknown"))));
  }

  private static McpSchema.Result result(ResumableCall.Step step, StatelessRequest request) {
    if (step instanceof ResumableCall.Asking asking) {
      McpSchema.ElicitFormRequest form =
          McpSchema.ElicitFormRequest.builder(asking.form().message(), asking.form().schema())
              .build();
      return McpSchema.InputRequiredResult.builder()
          .elicit(QUESTION_KEY, form)
          .requestState(asking.state())
          .build();
    }
    JSONRPCResponse response = ((ResumableCall.Ended) step).response();
    JSONRPCResponse.JSONRPCError error = response.error();
    if (error != null) {
      // This revision has no code of its own for a missing resource.
      throw error.code() == ErrorCodes.RESOURCE_NOT_FOUND
          ? McpException.invalidParams(
              error.message(), Map.of("uri", request.param("uri").asText()))
          : new McpException(error.code(), error.message(), error.data());
    }
    Duration freshFor = FRESH_FOR.get(request.message().method());
    return freshFor == null
        ? new Complete(response.result(), McpSchema.ResultType.COMPLETE, null, null)
        : new Complete(
            response.result(),
            McpSchema.ResultType.COMPLETE,
            freshFor.toMillis(),
            McpSchema.CacheScope.PRIVATE);
  }
}
