package io.icebergexplorer.server.cli;

import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.error.ErrorCode;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that reads tables. */
final class ConfigOptions {
  @Option(
      names = "--config",
      paramLabel = "FILE",
      description =
          "The config. Default: $ICEBERG_EXPLORER_CONFIG, then iceberg-explorer/config.json in your config folder.")
  private @Nullable Path file;

  @Option(names = "--demo", description = "Use the demo lakehouse instead of a config.")
  private boolean demo;

  @Option(
      names = "--catalog",
      paramLabel = "NAME",
      description = "Use only this catalog: an alias in the config, or a name in .pyiceberg.yaml.")
  private @Nullable String catalog;

  Connection open(Shell shell) {
    if (demo && file != null) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give --config or --demo, not both.");
    }
    ConfigLoader loader = new ConfigLoader(shell.environment());
    String name = catalog;
    if (demo) {
      ConfigSource source = DemoSource.lasting(shell);
      return new Connection(name == null ? source : new OneCatalog(source, name));
    }
    return new Connection(
        () -> name == null ? loader.load(file(shell)) : loader.loadWithCatalog(file(shell), name));
  }

  /** Where the config is, or would be. */
  Path file(Shell shell) {
    return new ConfigLoader(shell.environment()).locate(Optional.ofNullable(file));
  }

  /** Whether any of these options was given. */
  boolean isGiven() {
    return demo || file != null || catalog != null;
  }
}
