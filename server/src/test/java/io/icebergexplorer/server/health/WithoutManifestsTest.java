package io.icebergexplorer.server.health;

import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.ArtifactFile;
import io.icebergexplorer.health.model.Finding;
import io.icebergexplorer.health.model.Measures;
import io.icebergexplorer.server.Main;
import io.icebergexplorer.testkit.lake.TableWriter;
import io.icebergexplorer.testkit.lake.TestLake;
import io.icebergexplorer.testkit.mcp.CommandRun;
import io.icebergexplorer.viewer.ViewerPage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.apache.iceberg.types.Types.NestedField;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code collect --no-include-manifests} says what it did not check, and guesses no figure. */
class WithoutManifestsTest {
  private static final Schema SCHEMA =
      new Schema(NestedField.required(1, "id", Types.LongType.get()));

  @TempDir static Path folder;
  static TestLake lake;

  private record Collected(Artifact artifact, String summary) {
    /** Equality delete files, position delete files and deletion vectors. */
    List<Long> kinds() {
      Measures.Deletes deletes = artifact.stats().deletes();
      return List.of(deletes.equalityFiles(), deletes.positionFiles(), deletes.deletionVectors());
    }
  }

  @BeforeAll
  static void start() {
    lake = new TestLake(folder);
  }

  @AfterAll
  static void stop() {
    lake.close();
  }

  @Test
  void smallFilesAreSaidToBeUnchecked() {
    TableWriter t = lake.create("crumbs", SCHEMA);
    for (long id = 0; id < 4; id++) {
      t.append(t.row(id));
    }

    Collected collected = collect("crumbs");
    assertThat(collected.summary())
        .containsPattern("small files, .* were not checked")
        .doesNotContain("Nothing needs fixing");
    // The viewer opens an artifact without the server, so it has a copy of the sentence.
    assertThat(ViewerPage.REPORT.asApp())
        .contains(
            collected
                .summary()
                .replaceFirst("(?s).*(The manifests were not read[^.]*\\.).*", "$1"));
    assertThat(collected.artifact().findings())
        .extracting(Finding::description)
        .singleElement()
        .asString()
        .endsWith("Whether they have piled up was not checked.");
  }

  @Test
  void theKindsOfDeleteFilesAreAddedUpFromTheCommits() {
    upserted("upserted", 2, true);
    upserted("vectors", 3, true);

    Collected collected = collect("upserted");
    assertThat(collected.kinds()).containsExactly(2L, 2L, 0L);
    assertThat(collected.summary()).contains("in 2 data files and 4 delete files.");
    assertThat(collect("vectors").kinds()).containsExactly(2L, 0L, 2L);
  }

  @Test
  void withoutThoseCommitsMixedDeleteFilesCountUnderNoKind() {
    expireHistory(upserted("expired", 2, true));

    Collected collected = collect("expired");
    assertThat(collected.kinds()).containsExactly(0L, 0L, 0L);
    assertThat(collected.artifact().stats().totals().deleteFiles()).isEqualTo(4);
    assertThat(collected.artifact().stats().partial()).containsExactly("deletes");
    assertThat(collected.artifact().findings())
        .filteredOn(finding -> finding.code().equals("delete_accumulation"))
        .singleElement()
        .satisfies(
            finding -> {
              assertThat(finding.title()).isEqualTo("67% of the files are delete files");
              assertThat(finding.evidence()).doesNotContainKey("dangling_delete_files");
            });
  }

  @Test
  void aSingleKindNeedsNoHistory() {
    expireHistory(upserted("positions", 2, false));

    assertThat(collect("positions").kinds()).containsExactly(0L, 2L, 0L);
  }

  /** Two commits, each of a data file with a position delete, and perhaps an equality delete. */
  private static TableWriter upserted(String name, int version, boolean byKeyToo) {
    TableWriter t = lake.create(name, SCHEMA, "format-version", String.valueOf(version));
    for (long id = 0; id < 2; id++) {
      DataFile file = t.append(t.row(id), t.row(id + 10)).get(0);
      Map<DataFile, List<Long>> first = Map.of(file, List.of(0L));
      t.delete(version < 3 ? t.positionDeletes(first) : t.vectors(first).get(0));
      if (byKeyToo) {
        t.delete(t.equalityDeletes(List.of("id"), t.row(id + 10)));
      }
    }
    return t;
  }

  private static void expireHistory(TableWriter t) {
    t.table().expireSnapshots().expireOlderThan(Long.MAX_VALUE).commit();
  }

  private static Collected collect(String name) {
    Path file = folder.resolve(name + ArtifactFile.SUFFIX);
    CommandRun run =
        CommandRun.of(
            Main::run,
            "collect",
            "t." + name,
            "--config",
            lake.config(),
            "--no-include-manifests",
            "-o",
            file);
    return new Collected(ArtifactFile.read(file), run.err());
  }
}
