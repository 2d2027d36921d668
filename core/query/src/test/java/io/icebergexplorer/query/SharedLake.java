package io.icebergexplorer.query;

import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.LongStream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;

/** One lake and one user for all tests of the process. Each test makes tables of its own. */
final class SharedLake {
  static final TestLake LAKE = TestLake.untilExit();
  static final TestUser USER = new TestUser(LAKE.config());

  private static final AtomicInteger TABLES = new AtomicInteger();

  private SharedLake() {}

  /** From text such as {@code id long, name string}. */
  static Schema schema(String columns) {
    return TestLake.schema(columns);
  }

  static TableWriter table(String columns, String... properties) {
    return table(schema(columns), properties);
  }

  static TableWriter table(Schema schema, String... properties) {
    return table(PartitionSpec.builderFor(schema).build(), properties);
  }

  static TableWriter table(PartitionSpec spec, String... properties) {
    return LAKE.create("t" + TABLES.incrementAndGet(), spec, properties);
  }

  /** Rows of an id and 200 characters that do not compress. */
  static List<Record> padded(TableWriter t, long from, long to) {
    return LongStream.range(from, to).mapToObj(id -> t.row(id, noise(id))).toList();
  }

  static String noise(long seed) {
    byte[] bytes = new byte[150];
    new Random(seed).nextBytes(bytes);
    return Base64.getEncoder().encodeToString(bytes);
  }

  static String name(TableWriter t) {
    return t.table().name().replaceFirst("^[^.]*\\.", "");
  }

  static String rows(TableWriter t, String sql) {
    return USER.rows(sql.replace("{t}", name(t)));
  }

  static Answer run(TableWriter t, String sql) {
    return USER.run(sql.replace("{t}", name(t)));
  }

  static String error(TableWriter t, String sql) {
    return USER.error(sql.replace("{t}", name(t)));
  }

  static Explanation explain(TableWriter t, String sql) {
    return USER.explain(sql.replace("{t}", name(t)));
  }

  /** How many files a filter leaves to be read. */
  static long filesFor(TableWriter t, String condition) {
    return explain(t, "SELECT * FROM {t} WHERE " + condition)
        .report()
        .scans()
        .get(0)
        .files()
        .read();
  }

  static byte[] bytes(TableWriter t, String location) {
    try (InputStream content = t.table().io().newInputFile(location).newStream()) {
      return content.readAllBytes();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static String key(String location) {
    return location.substring(LAKE.s3().location("").length());
  }
}
