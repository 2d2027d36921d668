package io.icebergexplorer.config;

import java.nio.file.Path;
import java.util.Optional;

/** Who may call over HTTP, where added tools are found, and where exports go. */
public record ServerConfig(HttpConfig http, Optional<Path> pluginDir, Optional<Path> exportDir) {
  static ServerConfig read(ConfigObject root, Path folder) {
    return new ServerConfig(
        HttpConfig.read(root.object("http")),
        root.text("plugin_dir").map(dir -> UserFolders.resolve(folder, dir)),
        root.path("export_dir", folder));
  }
}
