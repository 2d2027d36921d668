package io.icebergexplorer.query.report;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.Source;
import io.icebergexplorer.query.price.Estimates;
import io.icebergexplorer.query.price.Quote;
import io.icebergexplorer.query.price.ScanRead;
import io.icebergexplorer.scan.filter.Values;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.types.Types.NestedField;

/** Writes cheaper relatives of a query, by narrowing its largest scan. */
public final class Rewrites {
  private static final int FEW_BLOCKS = 3;

  /**
   * SQL, and how its meaning differs.
   *
   * @param readsFewPages whether it is cheap only by stages and page indexes, which its price must
   *     then allow for
   */
  public record Rewrite(String sql, String differs, boolean readsFewPages) {
    Rewrite(String sql, String differs) {
      this(sql, differs, false);
    }
  }

  private final QueryPlan plan;
  private final ScanRead largest;
  private final Source source;
  private final Session session;
  private final JsonNode query;
  private final QueryText text;

  private Rewrites(QueryPlan plan, ScanRead largest, Session session) {
    this.plan = plan;
    this.largest = largest;
    this.source = largest.scan().source();
    this.session = session;
    this.query = new SqlParser(session).check(plan.spec().sql());
    this.text = new QueryText(plan.spec().sql());
  }

  /**
   * For each way of narrowing, its steps from the mildest on.
   *
   * @param staged whether the rows that matter lie in a part of the table that is not known yet,
   *     which a window of time could miss
   */
  public static List<List<Rewrite>> of(Quote quote, boolean staged, Session session, int rows) {
    Optional<ScanRead> largest =
        quote.scans().stream()
            .filter(read -> !read.parts().isEmpty())
            .max(
                Comparator.comparingLong(read -> read.rows() * (1 + read.scan().columns().size())));
    if (largest.isEmpty()) {
      return List.of();
    }
    Rewrites rewrites = new Rewrites(quote.plan(), largest.get(), session);
    return List.of(
        rewrites.limited(rows),
        rewrites.spreadSample(),
        staged ? List.of() : rewrites.recent(),
        rewrites.narrower(),
        rewrites.fromMetadata());
  }

  private List<Rewrite> limited(int rows) {
    boolean aggregates =
        Syntax.objects(query).stream()
            .anyMatch(
                node -> SqlFunctions.is(SqlFunctions.Kind.AGGREGATE, Syntax.functionName(node)));
    if (aggregates
        || Syntax.list(query.path("modifiers")).stream()
            .anyMatch(modifier -> Syntax.type(modifier).startsWith("LIMIT"))) {
      return List.of();
    }
    return List.of(
        new Rewrite(
            text.followedBy("LIMIT " + rows),
            "Gives only " + Words.count(rows, "row") + ".",
            true));
  }

  /** A truly random sample of rows reads them all. One from a few blocks does not. */
  private List<Rewrite> spreadSample() {
    List<JsonNode> samples =
        query.findValues("sample").stream().filter(JsonNode::isObject).toList();
    if (samples.size() != 1 || samples.get(0).path("is_percentage").asBoolean()) {
      return List.of();
    }
    long seed = samples.get(0).path("seed").asLong();
    String differs =
        "Takes its random rows from a few blocks spread over "
            + source.name()
            + ", and not from all of it.";
    List<Rewrite> steps = new ArrayList<>();
    text.withSample(
            samples.get(0).at("/sample_size/value").asLong()
                + " ROWS (system"
                + (seed < 0 ? "" : ", " + seed)
                + ")")
        .ifPresent(sql -> steps.add(new Rewrite(sql, differs, true)));
    if (query.hasNonNull("sample")
        && Syntax.type(query.path("from_table")).equals("BASE_TABLE")
        && largest.rowGroupsTotal() > FEW_BLOCKS) {
      BigDecimal percent =
          BigDecimal.valueOf(100.0 * FEW_BLOCKS / largest.rowGroupsTotal())
              .round(new MathContext(2, RoundingMode.DOWN));
      steps.add(
          new Rewrite(
              text.after(
                  query.path("from_table"),
                  "TABLESAMPLE SYSTEM ("
                      + percent.stripTrailingZeros().toPlainString()
                      + " PERCENT)"),
              differs));
    }
    return steps;
  }

  private List<Rewrite> recent() {
    try {
      return timeColumn()
          .map(column -> new TimeWindows(plan, largest, column, session).rewrites())
          .orElse(List.of());
    } catch (ExplorerException e) {
      // Not every form of SELECT has a place for the condition, and the other offers must still be
      // made.
      if (e.code() != ErrorCode.INVALID_SQL) {
        throw e;
      }
      return List.of();
    }
  }

  private List<Rewrite> narrower() {
    if (!plan.selectsStar()) {
      return List.of();
    }
    List<NestedField> heaviestFirst =
        largest.scan().columns().stream()
            .sorted(Comparator.comparingLong(this::bytes).reversed())
            .toList();
    List<Rewrite> steps = new ArrayList<>();
    for (int count :
        new TreeSet<>(List.of(1, (heaviestFirst.size() + 3) / 4, heaviestFirst.size() / 2))) {
      List<String> names = heaviestFirst.stream().limit(count).map(this::name).toList();
      for (JsonNode item : Syntax.firstSelect(query).path("select_list")) {
        // The star of a query that starts at FROM has no place in the text.
        boolean isWritten = item.path("query_location").asInt(-1) >= 0;
        if (Syntax.kind(item).equals("STAR")
            && isWritten
            && count > 0
            && count < heaviestFirst.size()) {
          steps.add(
              new Rewrite(
                  text.after(item, "EXCLUDE (" + String.join(", ", names) + ")"),
                  "Leaves out the largest "
                      + (count == 1 ? "column: " : "columns: ")
                      + Words.list(names, 10)
                      + "."));
          break;
        }
      }
    }
    return steps;
  }

  private List<Rewrite> fromMetadata() {
    Rewrite partitions =
        new Rewrite(
            "SELECT sum(record_count) AS rows_with_deleted, sum(file_count) AS files FROM "
                + source.table().name().toString().replaceFirst("(\"?)$", "\\$partitions$1"),
            "Gives only the size of all of "
                + source.name()
                + ", from metadata; deleted rows still count.");
    if (!largest.deletes().isEmpty()) {
      return List.of(partitions);
    }
    String span =
        timeColumn()
            .map(this::name)
            .map(time -> ", min(" + time + "), max(" + time + ")")
            .orElse("");
    return List.of(
        new Rewrite(
            "SELECT count(*)" + span + " FROM " + source.name(),
            "Gives only the row count%s of all of %s, from metadata."
                .formatted(span.isEmpty() ? "" : " and time span", source.name())),
        partitions);
  }

  /** One that the table is partitioned by, or else the first. */
  private Optional<NestedField> timeColumn() {
    PartitionSpec spec = source.table().metadata().spec();
    return source.schema().columns().stream()
        .filter(column -> Values.isTemporal(column.type()))
        .min(Comparator.comparing(column -> spec.getFieldsBySourceId(column.fieldId()).isEmpty()));
  }

  private long bytes(NestedField column) {
    Set<Integer> leaves = Estimates.leafIds(column);
    return largest.parts().stream()
        .limit(100)
        .flatMap(part -> Stream.ofNullable(part.file().file().columnSizes()))
        .flatMap(sizes -> leaves.stream().map(id -> sizes.getOrDefault(id, 0L)))
        .mapToLong(Long::longValue)
        .sum();
  }

  private String name(NestedField column) {
    return Sql.name(source.names(List.of(column)).get(0));
  }
}
