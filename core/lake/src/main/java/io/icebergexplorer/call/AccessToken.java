package io.icebergexplorer.call;

import java.time.Instant;

/** The token with which a person signed in. It goes to its issuer, and nowhere else. */
public record AccessToken(String value, Instant expiry) {
  public boolean hasExpired() {
    return expiry.isBefore(Instant.now());
  }

  @Override
  public String toString() {
    return "a token that expires at " + expiry;
  }
}
