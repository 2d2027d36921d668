package io.icebergexplorer.server.mcp;

import static java.util.Objects.requireNonNull;

import io.modelcontextprotocol.spec.McpServerSession;
import io.modelcontextprotocol.spec.McpServerTransportProvider;
import java.util.List;
import org.jspecify.annotations.Nullable;
import reactor.core.publisher.Mono;

/** Opens sessions with the SDK's server. */
final class SdkSessions implements McpServerTransportProvider {
  private McpServerSession.@Nullable Factory sessions;

  SdkSession open(McpService service) {
    return new SdkSession(service, requireNonNull(sessions));
  }

  @Override
  public void setSessionFactory(McpServerSession.Factory sessions) {
    this.sessions = sessions;
  }

  @Override
  public List<String> protocolVersions() {
    return McpService.REVISIONS;
  }

  /** No list changes while the server runs, so there is nothing to tell. */
  @Override
  public Mono<Void> notifyClients(String method, Object params) {
    return Mono.empty();
  }

  @Override
  public Mono<Void> closeGracefully() {
    return Mono.empty();
  }
}
