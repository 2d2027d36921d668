package io.icebergexplorer.server.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.config.UserFolders;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.sandbox.DemoLakehouse;
import io.icebergexplorer.sandbox.SandboxException;
import io.icebergexplorer.sandbox.SandboxOptions;
import io.icebergexplorer.sandbox.SandboxServer;
import io.icebergexplorer.text.Json;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The demo lakehouse, generated on first use and served on loopback for this process alone. */
final class DemoSource implements ConfigSource {
  private static final String MODEL = "demo-model.yaml";

  private final Shell shell;
  private final Path stateDir;
  private final String token = UUID.randomUUID().toString();
  private @Nullable SandboxServer server;

  DemoSource(Shell shell, Path stateDir) {
    this.shell = shell;
    this.stateDir = stateDir;
  }

  /** With the cache, the ledger and the files that every use of {@code --demo} shares. */
  static DemoSource lasting(Shell shell) {
    return new DemoSource(shell, folder(shell).resolve("state"));
  }

  static Path folder(Shell shell) {
    return UserFolders.stateDir(shell.environment()).resolve("demo");
  }

  @Override
  public synchronized Config load() {
    Path lakehouse = folder(shell).resolve("lakehouse");
    try {
      if (server == null) {
        if (!DemoLakehouse.isReady(lakehouse)) {
          shell.err().println("Generating the demo lakehouse in " + lakehouse + ", once.");
          DemoLakehouse.ensure(lakehouse);
        }
        writeModel();
        server =
            SandboxServer.start(new SandboxOptions(lakehouse, "127.0.0.1", 0, Optional.of(token)));
      }
      return config(server.uri().toString());
    } catch (SandboxException e) {
      throw ErrorCode.UNAVAILABLE.error(String.valueOf(e.getMessage()), e);
    }
  }

  @Override
  public Config preview() {
    return config("http://127.0.0.1");
  }

  @Override
  public synchronized void close() {
    if (server != null) {
      server.close();
    }
  }

  /** Several demo servers may share the folder, so the file is replaced in one step. */
  private void writeModel() {
    try (InputStream model = requireNonNull(DemoSource.class.getResourceAsStream(MODEL))) {
      Path draft =
          Files.write(Files.createTempFile(folder(shell), MODEL, null), model.readAllBytes());
      Files.move(draft, folder(shell).resolve(MODEL), StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      throw ErrorCode.UNAVAILABLE.error(
          "Cannot write the demo's model (" + e + "). Make " + folder(shell) + " writable.", e);
    }
  }

  private Config config(String uri) {
    ObjectNode config =
        Json.MAPPER
            .createObjectNode()
            .put("catalog_uri", uri)
            .put("catalog_alias", DemoLakehouse.CATALOG)
            .put("auth_type", "bearer")
            .put("token", token)
            .put("semantic_models", MODEL)
            .put("state_dir", stateDir.toString());
    // Low enough for these small tables to meet every verdict.
    config.putObject("limits").put("ask_above_bytes", "1MiB").put("refuse_above_bytes", "10MiB");
    return new ConfigLoader(shell.environment())
        .parse(config.toString().getBytes(UTF_8), folder(shell).resolve("config.json"));
  }
}
