package io.icebergexplorer.server.http;

import com.fasterxml.jackson.databind.JsonNode;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSelector;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSetCacheRefreshEvaluator;
import com.nimbusds.jose.jwk.source.JWKSetSource;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import io.icebergexplorer.config.Hosts;
import io.icebergexplorer.config.OidcConfig;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.NetworkFaults;
import io.icebergexplorer.text.Json;
import io.icebergexplorer.text.Words;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Proxy;
import java.net.URI;
import java.text.ParseException;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The identity provider's signing keys. They are looked for on first use, so that the server
 * starts, and fixed tokens work, while the provider is down.
 */
public final class IssuerKeys implements JWKSource<SecurityContext> {
  private static final int PATIENCE_MILLIS = 4000;
  private static final int MOST_BYTES = 1 << 20;

  private final OidcConfig config;
  private final DefaultResourceRetriever http =
      new DefaultResourceRetriever(PATIENCE_MILLIS, PATIENCE_MILLIS, MOST_BYTES);
  private final JWKSource<SecurityContext> cached;
  private volatile @Nullable KeySourceException lastFailure;

  public IssuerKeys(OidcConfig config) {
    this.config = config;
    config
        .proxy()
        .ifPresent(
            proxy ->
                http.setProxy(
                    new Proxy(
                        Proxy.Type.HTTP,
                        InetSocketAddress.createUnresolved(proxy.host(), proxy.port()))));
    // Keys are kept for five minutes. An unknown key id has them fetched sooner, within a rate
    // limit.
    this.cached =
        JWKSourceBuilder.create(new Discovery())
            .refreshAheadCache(false)
            .rateLimited(Duration.ofSeconds(5).toMillis())
            .build();
  }

  /** Fetches the keys now, and says how many there are. */
  public int count() {
    try {
      return fetch().size();
    } catch (KeySourceException e) {
      throw ErrorCode.UNAVAILABLE.error(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public List<JWK> get(JWKSelector selector, @Nullable SecurityContext context)
      throws KeySourceException {
    try {
      return cached.get(selector, context);
    } catch (RateLimitReachedException e) {
      // The last fetch was a moment ago, so its outcome stands.
      KeySourceException failure = lastFailure;
      if (failure != null) {
        throw failure;
      }
      return List.of();
    }
  }

  private JWKSet fetch() throws KeySourceException {
    String discovery = config.issuer().replaceFirst("/$", "") + "/.well-known/openid-configuration";
    try {
      JsonNode provider = Json.MAPPER.readTree(read(URI.create(discovery)));
      String issuer = provider.path("issuer").asText();
      if (!issuer.equals(config.issuer())) {
        throw new KeySourceException(
            "The identity provider at "
                + config.issuer()
                + " calls itself \""
                + Words.shorten(issuer, 200)
                + "\". The server's owner must set http.oidc.issuer to exactly that.");
      }
      URI keys = URI.create(provider.path("jwks_uri").asText());
      if (!Hosts.isPrivateChannel(keys)) {
        throw new IOException("its jwks_uri is not an https address");
      }
      return JWKSet.parse(read(keys));
    } catch (IOException | ParseException | IllegalArgumentException e) {
      throw new KeySourceException(
          "The identity provider at %s gave no signing keys (%s), so no sign-in can be checked. Try again later; the server's owner can check http.oidc.issuer."
              .formatted(
                  config.issuer(),
                  e instanceof FileNotFoundException
                      ? "nothing is at " + e.getMessage()
                      : NetworkFaults.tlsAdvice(e).orElseGet(() -> NetworkFaults.cause(e))),
          e);
    }
  }

  private String read(URI address) throws IOException {
    return http.retrieveResource(address.toURL()).getContent();
  }

  private final class Discovery implements JWKSetSource<SecurityContext> {
    @Override
    public JWKSet getJWKSet(
        JWKSetCacheRefreshEvaluator evaluator, long now, SecurityContext context)
        throws KeySourceException {
      try {
        JWKSet keys = fetch();
        lastFailure = null;
        return keys;
      } catch (KeySourceException e) {
        lastFailure = e;
        throw e;
      }
    }

    @Override
    public void close() {}
  }
}
