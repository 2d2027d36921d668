package io.icebergexplorer.server.mcp;

import io.icebergexplorer.call.AccessToken;
import io.icebergexplorer.call.Caller;
import java.util.Optional;
import java.util.Set;

/**
 * Who sent a request. A person keeps their name, but each request may bring a new token and groups.
 */
public record Identity(
    String name, boolean isRemote, Set<String> groups, Optional<AccessToken> accessToken)
    implements Caller {
  static final Identity LOCAL = new Identity(Caller.LOCAL, false);

  /** A caller who has not signed in at an identity provider. */
  public Identity(String name, boolean isRemote) {
    this(name, isRemote, Set.of(), Optional.empty());
  }
}
