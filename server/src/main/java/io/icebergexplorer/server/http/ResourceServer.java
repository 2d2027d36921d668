package io.icebergexplorer.server.http;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.nimbusds.jose.KeySourceException;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.config.Hosts;
import io.icebergexplorer.config.OidcConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.server.mcp.Identity;
import io.icebergexplorer.text.Json;
import java.net.URI;
import java.util.Collection;
import java.util.Optional;
import org.eclipse.jetty.http.HttpHeader;
import org.eclipse.jetty.http.HttpStatus;
import org.eclipse.jetty.server.Request;

/** The server's part in OAuth: it tells clients where to sign in, and lets in those who have. */
final class ResourceServer {
  /** The metadata of RFC 9728 lies here, followed by the path that it describes. */
  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  private final OidcConfig config;
  private final Collection<String> fixedCallers;
  private final SignInTokens tokens;

  ResourceServer(OidcConfig config, Collection<String> fixedCallers) {
    this.config = config;
    this.fixedCallers = fixedCallers;
    this.tokens = new SignInTokens(config);
  }

  String metadata(Exchange exchange, String path) {
    ObjectNode metadata =
        Json.MAPPER
            .createObjectNode()
            .put("resource", address(exchange) + path)
            .put("resource_name", "Iceberg Explorer");
    metadata.putArray("authorization_servers").add(config.issuer());
    metadata.putArray("bearer_methods_supported").add("header");
    config.scopes().forEach(scope -> metadata.withArrayProperty("scopes_supported").add(scope));
    return metadata.toString();
  }

  Identity signIn(Exchange exchange, Optional<String> token) throws Refusal {
    if (token.isEmpty()) {
      challenge(exchange, "");
      throw new Refusal(
          HttpStatus.UNAUTHORIZED_401,
          ErrorCode.UNAUTHORIZED,
          "Sign in at "
              + config.issuer()
              + ", and send the token in the header \"Authorization: Bearer\".");
    }
    SignInTokens.Person person = verify(exchange, token.get());
    if (!person.scopes().containsAll(config.scopes())) {
      challenge(exchange, ", error=\"insufficient_scope\"");
      throw forbidden(
          "The token must have the scope "
              + String.join(" ", config.scopes())
              + ". Sign in again, and ask for it.");
    }
    if (person.groupsAreCut()) {
      throw forbidden(
          "The identity provider left your groups out of the token, so the rules for them cannot apply. Its administrator must limit the claim to this server's groups.");
    }
    String name = person.identity().name();
    if (name.equals(Caller.LOCAL) || fixedCallers.contains(name)) {
      throw forbidden(
          "The name "
              + name
              + " belongs to another caller of this server. Its owner must rename that one in http.tokens, or choose another http.oidc.name_claim.");
    }
    return person.identity();
  }

  private SignInTokens.Person verify(Exchange exchange, String token) throws Refusal {
    try {
      return tokens.verify(token);
    } catch (SignInTokens.Invalid e) {
      challenge(exchange, ", error=\"invalid_token\"");
      throw new Refusal(
          HttpStatus.UNAUTHORIZED_401,
          ErrorCode.UNAUTHORIZED,
          "The token is refused: %s. Sign in again at %s, for the audience %s."
              .formatted(e.getMessage(), config.issuer(), config.audience()));
    } catch (KeySourceException e) {
      // Not 401, or the client would throw away a token that may be good.
      exchange.response().getHeaders().put(HttpHeader.RETRY_AFTER, 5);
      throw new Refusal(
          HttpStatus.SERVICE_UNAVAILABLE_503,
          ErrorCode.UNAVAILABLE,
          String.valueOf(e.getMessage()));
    }
  }

  private void challenge(Exchange exchange, String error) {
    String path = Request.getPathInContext(exchange.request()).replaceFirst("/$", "");
    exchange
        .response()
        .getHeaders()
        .put(
            HttpHeader.WWW_AUTHENTICATE,
            Admission.CHALLENGE
                + error
                + ", resource_metadata=\""
                + address(exchange)
                + METADATA_PATH
                + path
                + "\""
                + (config.scopes().isEmpty()
                    ? ""
                    : ", scope=\"" + String.join(" ", config.scopes()) + "\""));
  }

  /** A request from another machine is taken to have come through TLS, which OAuth demands. */
  private String address(Exchange exchange) {
    Request request = exchange.request();
    String authority = request.getHttpURI().getAuthority();
    boolean plain = !request.isSecure() && Hosts.isLoopback(URI.create("http://" + authority));
    return config
        .publicUrl()
        .map(URI::toASCIIString)
        .orElse((plain ? "http://" : "https://") + authority);
  }

  private static Refusal forbidden(String why) {
    return new Refusal(HttpStatus.FORBIDDEN_403, ErrorCode.FORBIDDEN, why);
  }
}
