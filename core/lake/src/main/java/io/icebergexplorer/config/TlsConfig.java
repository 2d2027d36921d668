package io.icebergexplorer.config;

import java.nio.file.Path;
import java.util.Optional;

/**
 * The PEM files with which the server speaks HTTPS.
 *
 * @param certificate the server's own, followed by any intermediate ones
 */
public record TlsConfig(Path certificate, Path key) {
  static Optional<TlsConfig> read(ConfigObject http, Path folder) {
    ConfigObject tls = http.object("tls");
    // Blank values must not quietly leave a server without TLS.
    if (!http.has("tls")) {
      return Optional.empty();
    }
    return Optional.of(
        new TlsConfig(
            UserFolders.resolve(
                folder, tls.required("certificate", "give the path of the certificate's PEM file")),
            UserFolders.resolve(
                folder, tls.required("key", "give the path of the private key's PEM file"))));
  }
}
