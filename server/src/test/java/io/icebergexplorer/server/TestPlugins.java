package io.icebergexplorer.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.files.KeptFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.jar.JarOutputStream;
import java.util.zip.ZipEntry;

/** Tools for tests, and the jars that declare them. */
public final class TestPlugins {
  public record Input(String name) {}

  public record Output(String summary) implements Result {}

  /** Reports progress once, then works until it is stopped. */
  public static final class Wait implements Tool<Input, Output> {
    private static final Map<String, CompletableFuture<Boolean>> STARTED =
        new ConcurrentHashMap<>();
    private static final Map<String, CompletableFuture<Boolean>> STOPPED =
        new ConcurrentHashMap<>();

    static CompletableFuture<Boolean> started(String name) {
      return STARTED.computeIfAbsent(name, absent -> new CompletableFuture<>());
    }

    static CompletableFuture<Boolean> stopped(String name) {
      return STOPPED.computeIfAbsent(name, absent -> new CompletableFuture<>());
    }

    @Override
    public ToolSpec<Input, Output> spec() {
      return ToolSpec.of("wait", "Waits.", Input.class, Output.class);
    }

    @Override
    public Output call(Input input, Visit visit) {
      visit.call().caller().progress(1, 2);
      started(input.name()).complete(true);
      try {
        return visit.call().cancellation().await(new CompletableFuture<>());
      } finally {
        stopped(input.name()).complete(true);
      }
    }
  }

  /** Saves a report that holds its argument. */
  public static final class Report implements Tool<Input, Output> {
    @Override
    public ToolSpec<Input, Output> spec() {
      return ToolSpec.of("report", "Reports.", Input.class, Output.class);
    }

    @Override
    public Output call(Input input, Visit visit) {
      KeptFiles.Saved saved =
          KeptFiles.REPORT.save(
              visit, "t", "html", draft -> Files.writeString(draft, input.name()));
      return new Output(saved.place());
    }
  }

  /** Fails as it is loaded. */
  public static final class Broken implements Tool<Input, Output> {
    @Override
    public ToolSpec<Input, Output> spec() {
      throw new IllegalStateException("out of order");
    }

    @Override
    public Output call(Input input, Visit visit) {
      return new Output("");
    }
  }

  private TestPlugins() {}

  /** Writes a jar that declares these classes, which the test's own class loader holds. */
  static Path jar(Path file, String... classNames) throws IOException {
    Files.createDirectories(file.getParent());
    try (JarOutputStream jar = new JarOutputStream(Files.newOutputStream(file))) {
      jar.putNextEntry(new ZipEntry("META-INF/services/" + Tool.class.getName()));
      jar.write(String.join("\n", classNames).getBytes(UTF_8));
    }
    return file;
  }
}
