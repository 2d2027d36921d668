package io.icebergexplorer.config;

import java.nio.file.Path;
import java.util.Optional;

/** Who may call over HTTP, where added tools are found, and where exports and telemetry go. */
public record ServerConfig(
    HttpConfig http,
    Optional<TlsConfig> tls,
    Optional<Path> pluginDir,
    Optional<Path> exportDir,
    Optional<TelemetryConfig> telemetry) {
  static ServerConfig read(ConfigObject root, Path folder) {
    ConfigObject http = root.object("http");
    return new ServerConfig(
        HttpConfig.read(http),
        TlsConfig.read(http, folder),
        root.text("plugin_dir").map(dir -> UserFolders.resolve(folder, dir)),
        root.path("export_dir", folder),
        TelemetryConfig.read(root.object("telemetry")));
  }
}
