package io.icebergexplorer.server.mcp;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Lists;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.error.Secrets;
import io.modelcontextprotocol.json.jackson2.JacksonMcpJsonMapper;
import io.modelcontextprotocol.modern.JsonRpc;
import io.modelcontextprotocol.modern.McpSchema;
import io.modelcontextprotocol.modern.server.McpRequestContext;
import io.modelcontextprotocol.modern.server.McpServer;
import io.modelcontextprotocol.modern.server.McpTransportResponse;
import io.modelcontextprotocol.modern.server.RequestStateCodec;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCRequest;
import io.modelcontextprotocol.spec.McpSchema.JSONRPCResponse;
import java.util.Optional;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/**
 * Revision 2026-07-28, in which each request stands alone and says what its client can do. The
 * SDK's server for it checks that part of a request and answers {@code server/discover}.
 */
public final class StatelessServer {
  public static final String REVISION = "2026-07-28";

  /**
   * A state is only the random name of a call that {@link SuspendedCalls} holds. A signature would
   * add nothing to that, and could not stop a replay.
   */
  private static final RequestStateCodec UNSIGNED =
      new RequestStateCodec() {
        @Override
        public String seal(McpRequestContext request, String state) {
          return state;
        }

        @Override
        public String open(McpRequestContext request, String state) {
          return state;
        }
      };

  private final McpServer sdk;

  StatelessServer(StatelessMethods methods) {
    this.sdk =
        McpServer.builder()
            .serverInfo(
                McpSchema.Implementation.builder(McpService.NAME, Version.NUMBER)
                    .title(McpService.TITLE)
                    .build())
            .instructions(Texts.read("instructions.md"))
            .supportedVersions(
                Stream.concat(Stream.of(REVISION), Lists.reverse(McpService.REVISIONS).stream())
                    .toList())
            // The SDK copies each result, and Messages.JSON would respell its numbers as decimals.
            .jsonMapper(new JacksonMcpJsonMapper(new ObjectMapper()))
            .requestStateCodec(UNSIGNED)
            .feature(methods)
            .build();
  }

  /** The revision that a request names in its own body, as only those without a session must. */
  public static Optional<String> revisionOf(JSONRPCRequest request) {
    return Messages.meta(request, McpSchema.MetaKeys.PROTOCOL_VERSION).map(String::valueOf);
  }

  /** Whether the request is for this server, which also refuses revisions that nobody knows. */
  public static boolean takes(JSONRPCRequest request) {
    return revisionOf(request).filter(named -> !McpService.REVISIONS.contains(named)).isPresent();
  }

  /**
   * The response, which holds an error if the request failed.
   *
   * @param sink takes the progress that is sent before it
   */
  public Mono<JSONRPCResponse> answer(
      JSONRPCRequest request, Identity caller, Cancellation cancellation, MessageSink sink) {
    StatelessRequest ours =
        new StatelessRequest(request, caller, cancellation, new ProgressReports(request, sink));
    return sdk.handle(
            ours.forSdk(),
            new JsonRpc.JSONRPCRequest(request.method(), request.id(), request.params()))
        .map(
            response ->
                response instanceof McpTransportResponse.Error failed
                    ? error(request, failed.response().error())
                    : JSONRPCResponse.result(
                        request.id(),
                        ((McpTransportResponse.Result) response).response().result()));
  }

  private static JSONRPCResponse error(
      JSONRPCRequest request, JsonRpc.JSONRPCResponse.JSONRPCError error) {
    return JSONRPCResponse.error(
        request.id(),
        new JSONRPCResponse.JSONRPCError(
            error.code(), Secrets.redact(error.message()), error.data()));
  }
}
