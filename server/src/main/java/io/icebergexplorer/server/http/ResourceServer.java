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
public final class ResourceServer {
  /** The metadata of RFC 9728 lies here, followed by the path that it describes. */
  static final String METADATA_PATH = "/.well-known/oauth-protected-resource";

  private final OidcConfig config;
  private final Collection<String> fixedCallers;
  private final SignInTokens tokens;

  public ResourceServer(OidcConfig config, Collection<String> fixedCallers) {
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
    if (lacksScope(person)) {
      challenge(exchange, ", error=\"insufficient_scope\"");
    }
    Optional<String> objection = objection(person);
    if (objection.isPresent()) {
      throw new Refusal(HttpStatus.FORBIDDEN_403, ErrorCode.FORBIDDEN, objection.get());
    }
    return person.identity();
  }

  /** Judges a token as a request's would be, for the operator's check. */
  public Identity identify(String token) {
    try {
      SignInTokens.Person person = tokens.verify(token);
      objection(person)
          .ifPresent(
              why -> {
                throw ErrorCode.FORBIDDEN.error(why);
              });
      return person.identity();
    } catch (SignInTokens.Invalid e) {
      throw ErrorCode.UNAUTHORIZED.error(refusal(e), e);
    } catch (KeySourceException e) {
      throw ErrorCode.UNAVAILABLE.error(String.valueOf(e.getMessage()), e);
    }
  }

  /** Why a person whose token is good cannot be served. */
  private Optional<String> objection(SignInTokens.Person person) {
    if (lacksScope(person)) {
      return Optional.of(
          "The token must have the scope "
              + String.join(" ", config.scopes())
              + ". Sign in again, and ask for it.");
    }
    if (person.groupsAreCut()) {
      return Optional.of(
          "The identity provider left your groups out of the token, so the rules for them cannot apply. Its administrator must limit the claim to this server's groups.");
    }
    String name = person.identity().name();
    return name.equals(Caller.LOCAL) || fixedCallers.contains(name)
        ? Optional.of(
            "The name "
                + name
                + " belongs to another caller of this server. Its owner must rename that one in http.tokens, or choose another http.oidc.name_claim.")
        : Optional.empty();
  }

  private boolean lacksScope(SignInTokens.Person person) {
    return !person.scopes().containsAll(config.scopes());
  }

  private String refusal(SignInTokens.Invalid invalid) {
    return "The token is refused: %s. Sign in again at %s, for the audience %s."
        .formatted(invalid.getMessage(), config.issuer(), config.audience());
  }

  private SignInTokens.Person verify(Exchange exchange, String token) throws Refusal {
    try {
      return tokens.verify(token);
    } catch (SignInTokens.Invalid e) {
      challenge(exchange, ", error=\"invalid_token\"");
      throw new Refusal(HttpStatus.UNAUTHORIZED_401, ErrorCode.UNAUTHORIZED, refusal(e));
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
}
