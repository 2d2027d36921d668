package io.icebergexplorer.query;

import static io.icebergexplorer.query.SharedLake.USER;
import static io.icebergexplorer.query.SharedLake.error;
import static io.icebergexplorer.query.SharedLake.table;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.icebergexplorer.testkit.lake.TableWriter;
import java.time.LocalDate;
import java.util.stream.Stream;
import org.apache.iceberg.Schema;
import org.apache.iceberg.types.Types;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class DialectHintsTest {
  private static final Types.StructType ADDRESS =
      Types.StructType.of(
          Types.NestedField.optional(5, "city", Types.StringType.get()),
          Types.NestedField.optional(6, "zip", Types.IntegerType.get()));
  private static final TableWriter TABLE =
      table(
          new Schema(
              Types.NestedField.optional(1, "id", Types.IntegerType.get()),
                  Types.NestedField.optional(2, "day", Types.DateType.get()),
              Types.NestedField.optional(3, "note", Types.StringType.get()),
                  Types.NestedField.optional(4, "address", ADDRESS)));

  @BeforeAll
  static void write() {
    TABLE.append(
        TABLE.row(
            1,
            LocalDate.of(2024, 1, 31),
            "{\"a\": \"x\"}",
            TableWriter.record(ADDRESS, "Oslo", 150)));
    TABLE
        .table()
        .manageSnapshots()
        .createTag("first", TABLE.table().currentSnapshot().snapshotId())
        .commit();
    TABLE.append(TABLE.row(2, LocalDate.of(2024, 3, 1), null, null));
  }

  static Stream<Arguments> certain() {
    return Stream.of(
        arguments(
            "SELECT nvl(year(CAST(day AS TIMESTAMP(3))), 0) FROM {t} WHERE id = 1", "[[2024]]"),
        arguments(
            "SELECT last_value(note) IGNORE NULLS OVER (ORDER BY id) IS NULL, ieee_divide(id, 1 + 3) FROM {t} ORDER BY id DESC LIMIT 1",
            "[[false,0.5]]"),
        arguments("SELECT TOP 1 NVL(note, 'none') FROM {t} ORDER BY id DESC -- last", "[['none']]"),
        arguments("SELECT n FROM (SELECT DISTINCT TOP (1) id AS n FROM {t} ORDER BY 1) x", "[[1]]"),
        arguments("SELECT sum(IFF(id > 1, nvl2(note, 5, 7), zeroifnull(NULL))) FROM {t}", "[[7]]"),
        arguments(
            "SELECT div0(4 + 2, 1 + 2), div0(1, 0), safe_divide(1, 0), equal_null(NULL, NULL), nullifzero(0)",
            "[[2.0,0.0,null,true,null]]"),
        arguments(
            "SELECT DATEDIFF(day, min(day), max(day)), datediff(max(day), min(day)), DATE_DIFF(max(day), min(day), MONTH) FROM {t}",
            "[[30,30,2]]"),
        arguments(
            "SELECT date_trunc('month', day)::DATE, nvl(id, 0) FROM {t} WHERE id = 1",
            "[['2024-01-01',1]]"),
        arguments(
            "SELECT DATEADD(dd, -1, day)::DATE, date_add('month', 1, day)::DATE, date_sub(day, 1 + 1), DATE_SUB(day, INTERVAL 1 YEAR)::DATE FROM {t} WHERE id = 1",
            "[['2024-01-30','2024-02-29','2024-01-29','2023-01-31']]"),
        arguments(
            "SELECT timestamp_diff(TIMESTAMP '2024-01-01 11:10', TIMESTAMP '2024-01-01 10:50', HOUR), timestamp_trunc(TIMESTAMP '2024-05-05 10:50', QUARTER)::DATE",
            "[[0,'2024-04-01']]"),
        arguments(
            "SELECT to_char(day, 'YYYY-MM'), to_char(day, 'DD Mon yyyy HH24:MI'), date_format(day, 'MMM d, yyyy HH:mm'), date_format(day, '%M %i'), format_date('%F', day) FROM {t} WHERE id = 1",
            "[['2024-01','31 Jan 2024 00:00','Jan 31, 2024 00:00','January 00','2024-01-31']]"),
        arguments(
            "SELECT to_date('2024-02-03'), to_date('03/02/2024', 'dd/MM/yyyy'), parse_date('%Y%m%d', '20240203'), day_of_week(DATE '2024-02-04')",
            "[['2024-02-03','2024-02-03','2024-02-03',7]]"),
        arguments(
            "SELECT get_json_object(note, '$.a'), json_extract_scalar(note, '$'), regexp_contains(note, 'a.:'), charindex('a', note) FROM {t} WHERE id = 1",
            "[['x',null,true,3]]"),
        arguments(
            "SELECT SAFE_CAST('x' AS FLOAT64), 1.5::NUMBER, CAST(1.25 AS NUMBER(3, 1)), 'nvl(a, b)' AS number",
            "[[null,'2','1.3','nvl(a, b)']]"),
        arguments(
            "SELECT array_join(sort_array(array_construct('b', 'a')), '-'), array_max([1, 2]), percentile(id, 0.5), logical_or(id = 2) FROM {t}",
            "[['a-b',2,1.5,true]]"),
        arguments("SELECT * EXCEPT (day, note, address) FROM `{t}` ORDER BY id", "[[1],[2]]"),
        arguments("SELECT count(s.id) FROM {t} VERSION AS OF 'first' s WHERE s.id > 0", "[[1]]"),
        arguments(
            "SELECT count(*) FROM {t} FOR SYSTEM_TIME AS OF current_timestamp() + INTERVAL 1 DAY WHERE id > 0",
            "[[2]]"),
        arguments("SELECT count(s.id) FROM {t} AT (VERSION => 'first') AS s", "[[1]]"),
        arguments(
            "SELECT decode(note, NULL, 'none', 'some'), decode(id, 1, 'a', 2, 'b'), isnull(note), isnull(note, 'x'), nanvl('nan'::DOUBLE, 1) FROM {t} WHERE id = 2",
            "[['none','b',true,'x',1.0]]"),
        arguments(
            "SELECT pmod(-7, 3), square(3), truncate(1.29::DOUBLE, 1), try_to_double('x'), to_double('1.5'), std(id) > 0.7 FROM {t}",
            "[[2,9.0,1.2,null,1.5,true]]"),
        arguments(
            "SELECT DATE(2024, 2, 3), DATE_PART(year, day), trunc(day, 'MM')::DATE, week_of_year(day), yow(day), unix_date(day), to_char(day, 'MMMM'), epoch_ms(timestamp_millis(1001)) FROM {t} WHERE id = 1",
            "[['2024-02-03',2024,'2024-01-01',5,2024,19753,'January',1001]]"),
        arguments(
            "SELECT element_at(array(4, 5), -1), split('a-b', '-')[OFFSET(0)], split('a-b', '-')[SAFE_ORDINAL(2)], regexp_extract('a1', r'\\d')",
            "[[5,'a','b','1']]"),
        arguments("SELECT listagg(id, '-') WITHIN GROUP (ORDER BY id DESC) FROM {t}", "[['2-1']]"),
        arguments("SELECT count(*) FROM {t}.snapshots", "[[2]]"),
        arguments(
            "SELECT city, x.zip, nvl(address.zip, 0) FROM {t} x WHERE city = 'Oslo'",
            "[['Oslo',150,150]]"));
  }

  @ParameterizedTest
  @MethodSource("certain")
  void offersSqlThatGivesTheOtherEnginesAnswer(String sql, String answer) {
    String error = error(TABLE, sql);
    assertThat(error).startsWith("invalid_sql:").contains("\nCorrected SQL:\n");
    assertThat(USER.rows(error.replaceFirst("(?s).*Corrected SQL:\n", ""))).isEqualTo(answer);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '~',
      textBlock =
          """
      SELECT regexp_like(note, 'a'), nvl(id, 1) FROM {t} | regexp_full_match
      SELECT id <=> 1 FROM {t} | IS NOT DISTINCT FROM
      SELECT TIMESTAMP(day) FROM {t} | AS TIMESTAMPTZ for an instant
      SELECT next_day(day, 'MON') FROM {t} | The next Monday
      SELECT to_char(id, '999.99') FROM {t} | for a number
      SELECT datediff(week, day, day) FROM {t} | count weeks differently
      SELECT date_trunc(day, month) FROM {t} | is written
      SELECT TOP 1 id FROM {t} UNION SELECT 2 | LIMIT n
          SELECT listagg(id) WITHIN GROUP (ORDER BY id) FROM {t} | goes inside the call
          SELECT id DIV 2 FROM {t} | a // b
      SELECT -zip AS zip FROM {t} ORDER BY zip, city | write address.
      SELECT nvl(idd, 1) FROM {t} | Did you mean id?
      SELECT nvl(id, 1), $$nvl(a, b)$$ FROM {t} | coalesce
      FROM {t} LATERAL VIEW explode(x) | unnest
      FROM {t} PIVOT (sum(id) FOR note) | PIVOT t ON
      """)
  void onlyAdvisesWhereTheMeaningIsOpen(String sql, String advice) {
    assertThat(error(TABLE, sql))
        .startsWith("invalid_sql:")
        .contains(advice)
        .doesNotContain("Corrected SQL");
  }

  @Test
  void guessesNoFunctionFromItsSpelling() {
    assertThat(USER.error("SELECT date_format(now(), 'yyyy')"))
        .contains("date_format(x, format) is written");
    assertThat(USER.error("SELECT regexp_instr('a', 'a')"))
        .startsWith("invalid_sql:")
        .doesNotContain("Did you mean");
    assertThat(USER.error("DELETE FROM t.x WHERE nvl(a, b)"))
        .startsWith("not_read_only:")
        .doesNotContain("coalesce");
  }
}
