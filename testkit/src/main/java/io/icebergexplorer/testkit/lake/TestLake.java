package io.icebergexplorer.testkit.lake;

import com.google.common.io.MoreFiles;
import com.google.common.io.RecursiveDeleteOption;
import io.icebergexplorer.sandbox.CatalogConfig;
import io.icebergexplorer.sandbox.SandboxConfig;
import io.icebergexplorer.sandbox.SandboxOptions;
import io.icebergexplorer.sandbox.SandboxServer;
import io.icebergexplorer.sandbox.demo.DemoTables;
import io.icebergexplorer.testkit.mcp.DemoCatalog;
import io.icebergexplorer.testkit.s3.FakeS3;
import io.icebergexplorer.testkit.s3.S3Exchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.aws.s3.S3FileIO;
import org.apache.iceberg.catalog.Catalog;
import org.apache.iceberg.catalog.TableIdentifier;
import org.apache.iceberg.jdbc.JdbcCatalog;
import org.apache.iceberg.types.Types;

/** A REST catalog whose tables lie on an S3 endpoint that counts what is read. */
public final class TestLake implements AutoCloseable {
  private final FakeS3 s3 = FakeS3.start();
  private final Path folder;
  private final SandboxServer server;
  private final AtomicInteger configs = new AtomicInteger();

  public TestLake(Path folder) {
    this.folder = folder;
    CatalogConfig catalog = s3.catalog("lake");
    SandboxConfig.of(catalog).write(folder.resolve("catalog"));
    this.server = SandboxServer.start(SandboxOptions.local(folder.resolve("catalog")));
  }

  /** A lake for all tests of a process, whose folder is deleted when that ends. */
  public static TestLake untilExit() {
    try {
      Path folder = Files.createTempDirectory("lake");
      Runtime.getRuntime().addShutdownHook(new Thread(() -> delete(folder)));
      return new TestLake(folder);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Optional columns from text such as {@code id long, name string}. */
  public static Schema schema(String columns) {
    AtomicInteger id = new AtomicInteger();
    return new Schema(
        Stream.of(columns.split(", "))
            .map(column -> column.split(" "))
            .map(
                parts ->
                    Types.NestedField.optional(
                        id.incrementAndGet(), parts[0], Types.fromTypeName(parts[1])))
            .toList());
  }

  public FakeS3 s3() {
    return s3;
  }

  public SandboxServer server() {
    return server;
  }

  public Catalog catalog() {
    return server.catalog();
  }

  /** Creates the unpartitioned table {@code t.NAME}, with properties as keys and values in turn. */
  public TableWriter create(String name, Schema schema, String... properties) {
    return create(name, PartitionSpec.builderFor(schema).build(), properties);
  }

  public TableWriter create(String name, PartitionSpec spec, String... properties) {
    Map<String, String> settings = new HashMap<>();
    for (int i = 0; i < properties.length; i += 2) {
      settings.put(properties[i], properties[i + 1]);
    }
    return new TableWriter(
        catalog().createTable(TableIdentifier.of("t", name), spec.schema(), spec, settings));
  }

  /** Writes the demo's tables here. */
  public void writeDemo() {
    try (S3FileIO io = new S3FileIO()) {
      io.initialize(s3.clientProperties());
      DemoTables.write((JdbcCatalog) catalog(), io, s3.location("lake"));
    }
  }

  /** A config with an empty cache and ledger of its own, and these further JSON members. */
  public Path config(String... members) {
    return DemoCatalog.config(
        server.uri(), folder.resolve("user" + configs.incrementAndGet()), members);
  }

  /** The reads of data and delete files since the endpoint's log was last cleared. */
  public List<S3Exchange> dataReads() {
    return s3.requests().stream()
        .filter(exchange -> exchange.request().isGet() && !exchange.key().contains("/metadata/"))
        // A listing has no key.
        .filter(exchange -> !exchange.key().isEmpty())
        .toList();
  }

  public long dataBytes() {
    return dataReads().stream().mapToLong(S3Exchange::bytesSent).sum();
  }

  @Override
  public void close() {
    server.close();
    s3.close();
  }

  private static void delete(Path folder) {
    try {
      MoreFiles.deleteRecursively(folder, RecursiveDeleteOption.ALLOW_INSECURE);
    } catch (IOException e) {
      // Other threads may still be writing as the process ends.
      System.err.println("Cannot delete " + folder + ": " + e.getMessage());
    }
  }
}
