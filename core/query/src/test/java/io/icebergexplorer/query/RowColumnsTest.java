package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.error;
import static io.icebergexplorer.query.SharedLake.rows;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.testkit.lake.TableWriter;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import org.apache.iceberg.DataFile;
import org.apache.iceberg.MetadataColumns;
import org.apache.iceberg.Schema;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RowColumnsTest {
  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void fileAndPositionNameEachLiveRow(String format) {
    TableWriter t =
        table("id long", "write.format.default", format, "write.parquet.row-group-size-bytes", "1");
    DataFile first = t.append(LongStream.range(0, 500).mapToObj(t::row).toList()).get(0);
    DataFile second = t.append(t.row(1000L), t.row(1001L)).get(0);
    t.delete(t.positionDeletes(Map.of(second, List.of(0L))));
    assertThat(rows(t, "SELECT _file, _pos, * FROM {t} WHERE id IN (450, 1000, 1001) ORDER BY id"))
        .isEqualTo("[['%s',450,450],['%s',1,1001]]", first.location(), second.location());
    assertThat(
            rows(t, "SELECT count(*), max(_pos) FROM {t} WHERE _file = '" + first.location() + "'"))
        .isEqualTo("[[500,499]]");
    assertThat(rows(t, "SELECT count(*) FROM {t} GROUP BY _file ORDER BY 1"))
        .isEqualTo("[[1],[500]]");
  }

  @Test
  void theyStayOutOfStarsAndYieldToTheQuerysOwnNames() {
    TableWriter t = table("id long");
    t.append(t.row(7L), t.row(8L));
    assertThat(rows(t, "SELECT * FROM {t} WHERE _pos = 1")).isEqualTo("[[8]]");
    assertThat(
            rows(t, "SELECT *, \"a b\".* FROM {t} \"a b\" JOIN {t} b ON \"a b\"._pos = b._pos + 1"))
        .isEqualTo("[[8,7,8]]");
    assertThat(rows(t, "SELECT * FROM (SELECT _pos, * FROM {t}) WHERE _pos = 0"))
        .isEqualTo("[[0,7]]");
    assertThat(rows(t, "SELECT max(COLUMNS(*)) FROM {t} WHERE _pos = 0")).isEqualTo("[[7]]");
    assertThat(rows(t, "SELECT id AS _pos FROM {t} WHERE _pos = 8")).isEqualTo("[[8]]");
    assertThat(error(t, "SELECT a._pos FROM {t} a NATURAL JOIN {t} b")).contains("NATURAL JOIN");
    assertThat(error(t, "SELECT _row_id FROM {t}")).contains("has format version 2");
  }

  @ParameterizedTest
  @ValueSource(strings = {"parquet", "orc", "avro"})
  void lineageIsStoredOrInherited(String format) {
    TableWriter t = table("id long", "format-version", "3", "write.format.default", format);
    DataFile old = t.append(t.row(10L), t.row(11L)).get(0);
    Schema stored = MetadataColumns.schemaWithRowLineage(t.table().schema());
    DataFile copy =
        t.dataFile(
            stored,
            List.of(
                TableWriter.record(stored.asStruct(), 11L, 1L, 1L),
                TableWriter.record(stored.asStruct(), 12L, null, null)));
    t.table().newOverwrite().deleteFile(old).addFile(copy).commit();
    t.append(t.row(13L));
    if (format.equals("orc")) {
      assertThat(error(t, "SELECT _row_id FROM {t}"))
          .startsWith("unsupported: Row lineage that is stored in an ORC file");
      assertThat(rows(t, "SELECT _row_id FROM {t} WHERE id = 13")).isEqualTo("[[4]]");
      return;
    }
    assertThat(rows(t, "SELECT id, _row_id, _last_updated_sequence_number FROM {t} ORDER BY id"))
        .isEqualTo("[[11,1,1],[12,3,2],[13,4,3]]");
    assertThat(rows(t, "SELECT id FROM {t} WHERE _row_id = 3")).isEqualTo("[[12]]");
    assertThat(
            rows(
                t,
                "SELECT count(_row_id), max(_row_id) FROM {t} WHERE _last_updated_sequence_number > 1"))
        .isEqualTo("[[2,4]]");
  }
}
