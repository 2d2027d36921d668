package io.icebergexplorer.scan;

import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.cache.DiskCache;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.Catalogs;
import io.icebergexplorer.catalog.Manifests;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.config.ConfigLoader;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.DeleteFile;
import org.apache.iceberg.ManifestContent;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.data.Record;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The scan rules of the spec, on files that are committed one after the other. */
class DeleteIndexTest {
  private static final Schema SCHEMA =
      new Schema(
          NestedField.required(1, "id", Types.LongType.get()),
          NestedField.required(2, "region", Types.StringType.get()));
  private static final PartitionSpec BY_REGION =
      PartitionSpec.builderFor(SCHEMA).identity("region").build();

  @TempDir static Path folder;
  static TestLake lake;

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void onlyAPositionDeleteReachesTheDataOfItsOwnCommit() {
    TableWriter t = lake.create("sequence", SCHEMA);
    DataFile before = t.append(t.row(1L, "a")).get(0);
    DataFile same = t.dataFile(List.of(t.row(1L, "a")));
    DeleteFile byKey = t.equalityDeletes(List.of("id"), key(1));
    DeleteFile byPosition = t.positionDeletes(Map.of(same, List.of(0L)));
    t.commit(List.of(same), List.of(byKey, byPosition));
    DataFile after = t.append(t.row(1L, "a")).get(0);
    assertThat(applying("sequence", before, same, after))
        .containsExactly(paths(byKey), paths(byPosition), paths());
  }

  @Test
  void anEqualityDeleteKeepsToItsPartitionAndItsBounds() {
    TableWriter t = lake.create("scope", BY_REGION);
    DataFile hit = t.append(t.row(1L, "a")).get(0);
    DataFile otherKey = t.append(t.row(2L, "a")).get(0);
    DataFile otherRegion = t.append(t.row(1L, "b")).get(0);
    DeleteFile local =
        t.equalityDeletes(List.of("id"), BY_REGION, hit.partition(), List.of(key(1)));
    t.delete(local);
    t.table().updateSpec().removeField("region").commit();
    DeleteFile global = t.equalityDeletes(List.of("id"), key(1));
    t.delete(global);
    assertThat(applying("scope", hit, otherKey, otherRegion))
        .containsExactly(paths(local, global), paths(), paths(global));
  }

  @Test
  void aVectorReplacesEarlierPositionDeletesOfItsFileAlone() {
    TableWriter t = lake.create("vectors", SCHEMA, "format-version", "2");
    DataFile first = t.append(t.row(1L, "a"), t.row(2L, "a")).get(0);
    DataFile second = t.append(t.row(3L, "a")).get(0);
    DeleteFile positions = t.positionDeletes(Map.of(first, List.of(0L), second, List.of(0L)));
    t.delete(positions);
    t.table().updateProperties().set("format-version", "3").commit();
    DeleteFile vector = t.vectors(Map.of(first, List.of(0L, 1L))).get(0);
    t.delete(vector);
    assertThat(applying("vectors", first, second)).containsExactly(paths(vector), paths(positions));
  }

  private static Record key(long id) {
    return TableWriter.record(SCHEMA.select("id").asStruct(), id);
  }

  private static Set<String> paths(DeleteFile... deletes) {
    return Stream.of(deletes).map(DeleteFile::location).collect(Collectors.toSet());
  }

  private static List<Set<String>> applying(String name, DataFile... files) {
    Config config = new ConfigLoader(Map.of()).load(lake.config());
    try (Catalogs catalogs = new Catalogs(config, new DiskCache(config.stateDir(), 1 << 24));
        Call call = new Call(new Caller() {}, new Cancellation(), config.limits())) {
      TableVersion version = TableVersion.of(catalogs.open(call).table("t." + name), At.CURRENT);
      Manifests manifests = version.table().manifests();
      DeleteIndex index =
          new DeleteIndex(
              version.table(),
              ManifestWalk.only(ManifestContent.DELETES, version.manifests()).stream()
                  .flatMap(manifest -> manifests.deleteFiles(manifest).stream())
                  .toList());
      // Only the entries that were read back have sequence numbers.
      Map<String, DataFile> committed =
          ManifestWalk.only(ManifestContent.DATA, version.manifests()).stream()
              .flatMap(manifest -> manifests.dataFiles(manifest).stream())
              .collect(Collectors.toMap(DataFile::location, file -> file));
      return Stream.of(files)
          .map(
              file ->
                  paths(
                      index.applyingTo(committed.get(file.location())).toArray(DeleteFile[]::new)))
          .toList();
    }
  }
}
