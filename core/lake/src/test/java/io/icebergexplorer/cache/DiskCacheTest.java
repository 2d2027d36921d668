package io.icebergexplorer.cache;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.icebergexplorer.error.ExplorerException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final CacheKey KEY = CacheKey.of("table", "file");
  private static final SlotLayout LAYOUT = new SlotLayout(new long[] {1000, 300_000});
  private static final byte[] TRAILER = "footer".getBytes(UTF_8);
  private static final BitSet BOTH = BitSet.valueOf(new long[] {3});

  @TempDir Path folder;

  @Test
  void keysKeepTheirPartsApart() {
    assertThat(CacheKey.of("ab", "c")).isNotEqualTo(CacheKey.of("a", "bc"));
    assertThat(CacheKey.of("../../etc").hash()).matches("\\p{XDigit}{40}");
  }

  @Test
  void aBlobWithAnyByteChangedOrMissingIsAMiss() throws IOException {
    DiskCache cache = new DiskCache(folder, 1 << 20);
    byte[] content = bytes(20, 1);
    for (int at = 0; at < content.length + Integer.BYTES; at++) {
      cache.putBlob(KEY, content);
      assertThat(new DiskCache(folder, 1 << 20).getBlob(KEY)).contains(content);
      flip(items().get(0), at);
      assertThat(cache.getBlob(KEY)).isEmpty();
      cache.putBlob(KEY, content);
      Files.write(items().get(0), Arrays.copyOf(Files.readAllBytes(items().get(0)), at));
      assertThat(cache.getBlob(KEY)).isEmpty();
      assertThat(cache.hasBlob(KEY)).isFalse();
    }
  }

  @Test
  void aSlotCountsOnlyOnceItIsMarked() {
    DiskCache cache = new DiskCache(folder, 1 << 20);
    try (Workspace run = cache.newWorkspace()) {
      SlottedFile file = run.pin(KEY, LAYOUT, TRAILER, new BitSet());
      fill(file, 0);
      fill(file, 1);
      file.unmark(1, 2);
    }
    assertThat(cache.filledSlots(KEY).stream()).containsExactly(0);
    try (Workspace run = cache.newWorkspace()) {
      assertThat(run.pin(KEY, LAYOUT, TRAILER, new BitSet()).verify(BOTH).stream())
          .containsExactly(0);
    }
  }

  @Test
  void noDamageToASlottedFileLeavesAWrongSlotSound() throws IOException {
    DiskCache cache = new DiskCache(folder, 1 << 20);
    long length = LAYOUT.trailerOffset() + TRAILER.length;
    long[] places =
        LongStream.concat(
                LongStream.rangeClosed(0, LAYOUT.offset(0)),
                LongStream.of(LAYOUT.offset(1), 200_000, LAYOUT.trailerOffset() - 1, length - 1))
            .toArray();
    for (long place : places) {
      try (Workspace run = cache.newWorkspace()) {
        SlottedFile file = run.pin(KEY, LAYOUT, TRAILER, new BitSet());
        fill(file, 0);
        fill(file, 1);
        assertThat(file.verify(BOTH)).isEqualTo(BOTH);
        flip(file.path(), place);
        SlottedFile again = run.pin(KEY, LAYOUT, TRAILER, new BitSet());
        BitSet sound = again.verify(BOTH);
        assertThat(sound).as("byte %d", place).isNotEqualTo(BOTH);
        for (int slot : sound.stream().toArray()) {
          assertThat(slot(again, slot)).isEqualTo(bytes((int) LAYOUT.length(slot), slot));
        }
        assertThat(cache.filledSlots(KEY)).isEqualTo(sound);
      }
    }
  }

  @Test
  void evictsWhatWasUsedLongestAgoWhoeverAddedIt() throws IOException {
    DiskCache one = new DiskCache(folder, 2500);
    DiskCache other = new DiskCache(folder, 2500);
    one.putBlob(KEY.part("read again"), bytes(1000, 0));
    one.putBlob(KEY.part("forgotten"), bytes(1000, 0));
    one.makeRoom(0);
    for (Path item : items()) {
      Files.setLastModifiedTime(item, FileTime.fromMillis(0));
    }
    assertThat(other.getBlob(KEY.part("read again"))).isPresent();
    other.putBlob(KEY.part("new"), bytes(1000, 0));
    other.makeRoom(0);
    assertThat(
            Stream.of("read again", "forgotten", "new").filter(name -> one.hasBlob(KEY.part(name))))
        .containsExactly("read again", "new");
  }

  @Test
  void findsTheSameBlobsByListingAsOneByOne() {
    DiskCache cache = new DiskCache(folder, 1_000_000);
    List<CacheKey> keys = IntStream.range(0, 1200).mapToObj(i -> KEY.part("" + i)).toList();
    keys.subList(0, 600).forEach(key -> cache.putBlob(key, new byte[1]));
    for (int expected : List.of(1, 1_000_000)) {
      assertThat(keys.stream().filter(cache.blobsAmong(expected))).isEqualTo(keys.subList(0, 600));
    }
  }

  @Test
  void evictionSparesAFileInUseUntilItsRunEnds() throws IOException {
    DiskCache cache = new DiskCache(folder, 10);
    try (Workspace run = cache.newWorkspace()) {
      SlottedFile file = run.pin(KEY, LAYOUT, TRAILER, new BitSet());
      fill(file, 0);
      new DiskCache(folder, 10).makeRoom(1 << 20);
      assertThat(cache.filledSlots(KEY).stream()).containsExactly(0);
      assertThat(slot(file, 0)).isEqualTo(bytes(1000, 0));
    }
    assertThat(items()).isEmpty();
    assertThat(folder.resolve("runs")).isEmptyDirectory();
  }

  @Test
  void clearsAwayTheRunOfAProcessThatDied() throws IOException {
    DiskCache cache = new DiskCache(folder, 1 << 20);
    Files.createFile(Files.createDirectories(folder.resolve("run-locks")).resolve("dead.1"));
    Path dead = Files.createDirectories(folder.resolve("runs/dead.1-0"));
    Files.writeString(dead.resolve("0.parquet"), "left behind");
    try (Workspace mine = cache.newWorkspace()) {
      Path pinned = mine.pin(KEY, LAYOUT, TRAILER, new BitSet()).path();
      cache.newWorkspace().close();
      assertThat(pinned).exists();
      assertThat(dead).doesNotExist();
    }
  }

  @Test
  void keepsTheRunOfAnotherProcessUntilItIsKilled() throws Exception {
    Process other =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx64m",
                "-cp",
                System.getProperty("java.class.path"),
                OtherProcess.class.getName(),
                folder.toString())
            .start();
    try {
      Path theirs = Path.of(other.inputReader(UTF_8).readLine());
      DiskCache cache = new DiskCache(folder, 1 << 20);
      cache.newWorkspace().close();
      assertThat(theirs).exists();

      other.destroyForcibly().waitFor();
      cache.newWorkspace().close();
      assertThat(theirs).doesNotExist();
    } finally {
      other.destroyForcibly();
    }
  }

  static final class OtherProcess {
    public static void main(String[] args) throws IOException {
      try (Workspace run = new DiskCache(Path.of(args[0]), 1 << 20).newWorkspace()) {
        System.out.println(run.folder());
        System.in.readAllBytes();
      }
    }
  }

  @Test
  void aFolderThatCannotBeWrittenGivesACodedError() throws IOException {
    DiskCache cache = new DiskCache(Files.createFile(folder.resolve("file")), 1 << 20);
    assertThatThrownBy(() -> cache.putBlob(KEY, TRAILER))
        .isInstanceOf(ExplorerException.class)
        .hasMessageContaining("move state_dir");
  }

  @Test
  void aRunThatCannotWriteInTheCacheWorksOnCopies() throws IOException {
    DiskCache cache = new DiskCache(folder, 1 << 20);
    try (Workspace run = cache.newWorkspace()) {
      fill(run.pin(KEY, LAYOUT, TRAILER, new BitSet()), 1);
    }
    Files.delete(folder.resolve("runs"));
    Files.createFile(folder.resolve("runs"));
    try (Workspace run = cache.newWorkspace()) {
      SlottedFile copy = run.pin(KEY, LAYOUT, TRAILER, BOTH);
      assertThat(copy.verify(BOTH).stream()).containsExactly(1);
      assertThat(copy.path().startsWith(folder)).isFalse();
    }
  }

  private static void fill(SlottedFile file, int slot) {
    file.fill(slot, slot + 1, ByteBuffer.wrap(bytes((int) LAYOUT.length(slot), slot)));
  }

  private static byte[] slot(SlottedFile file, int slot) throws IOException {
    return Arrays.copyOfRange(
        Files.readAllBytes(file.path()), (int) LAYOUT.offset(slot), (int) LAYOUT.offset(slot + 1));
  }

  private static byte[] bytes(int length, int seed) {
    byte[] bytes = new byte[length];
    new Random(seed).nextBytes(bytes);
    return bytes;
  }

  private static void flip(Path file, long at) throws IOException {
    byte[] content = Files.readAllBytes(file);
    content[(int) at] ^= 1;
    Files.write(file, content);
  }

  private List<Path> items() throws IOException {
    try (Stream<Path> all = Files.walk(folder.resolve("items"))) {
      return all.filter(Files::isRegularFile).toList();
    }
  }
}
