package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.toSet;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.ImmutableListMultimap;
import com.google.common.collect.Lists;
import com.google.common.primitives.Longs;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.draw.Draw;
import io.icebergexplorer.query.draw.DrawnStrips;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.draw.Strip;
import io.icebergexplorer.query.draw.TableOrder;
import io.icebergexplorer.query.draw.Zone;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Carries out a query's {@code TABLESAMPLE} and {@code USING SAMPLE}. A system sample of a table
 * becomes a choice of its blocks, so that only those are fetched. A sample of so many rows becomes
 * a random order, since DuckDB draws a small one from the first rows alone.
 */
final class SampleClauses {
  /** A system sample of rows comes from this many blocks, if it has as many rows. */
  private static final int SPREAD_BLOCKS = 10;

  /** From this many rows on, DuckDB's own sample was seen to come from all of its input. */
  private static final int FAIRLY_DRAWN_ROWS = 2000;

  private record Clause(JsonNode node) {
    double size() {
      return node.at("/sample_size/value").asDouble();
    }

    boolean inPercent() {
      return node.path("is_percentage").asBoolean();
    }

    boolean ofBlocks() {
      return node.path("method").asText().equals("System");
    }

    Optional<Long> seed() {
      return Optional.of(node.path("seed").asLong()).filter(seed -> seed >= 0);
    }
  }

  private final ObjectNode query;
  private final SqlParser parser;
  private final long seedOfPlan;
  private final boolean any;
  private final Set<String> dataTables;
  private final Map<String, Clause> byStandIn = new HashMap<>();

  /**
   * Rewrites a query that names its stand-ins. A plan pins its clock, which so pins a sample
   * without a seed.
   */
  SampleClauses(ObjectNode query, List<Source> sources, Instant clock, SqlParser parser) {
    this.query = query;
    this.parser = parser;
    this.seedOfPlan = ChronoUnit.MICROS.between(Instant.EPOCH, clock);
    this.dataTables =
        sources.stream()
            .filter(source -> source.metadataTable().isEmpty())
            .map(Source::standIn)
            .collect(toSet());
    List<ObjectNode> owners =
        Syntax.objects(query).stream().filter(node -> node.hasNonNull("sample")).toList();
    this.any = !owners.isEmpty();
    Lists.reverse(owners).forEach(this::rewrite);
  }

  /** Metadata must not stand in for a sampled table's files, nor a LIMIT choose among them. */
  ScanNeed need(Source source, ScanNeed need) {
    return byStandIn.containsKey(source.standIn())
        ? new ScanNeed(
            need.columnIds(),
            need.fieldIds(),
            need.filterOnlyIds(),
            need.filter(),
            Optional.empty(),
            Optional.empty(),
            false)
        : need;
  }

  /** Whether the query had any such clause. */
  boolean any() {
    return any;
  }

  /** The scan of the blocks that its clause draws. Every block has the same chance. */
  Scan draw(Scan scan) {
    Clause clause = byStandIn.get(scan.source().standIn());
    if (clause == null || scan.files().isEmpty()) {
      return scan;
    }
    List<SampleBlock> blocks =
        TableOrder.of(scan.files(), scan.source().schema()).stream()
            .flatMap(file -> SampleBlock.of(file).stream())
            .toList();
    long seed = clause.seed().orElse(seedOfPlan);
    double count =
        clause.inPercent()
            ? blocks.size() * clause.size() / 100
            : Math.min(clause.size(), SPREAD_BLOCKS);
    if (count > 0 && count < 1) {
      thin(scan.source(), count, seed);
      count = 1;
    }
    List<SampleBlock> drawn = spread(blocks, count, seed);
    while (!clause.inPercent()
        && drawn.size() < blocks.size()
        && drawn.stream().mapToLong(block -> block.file().leastLive((long) block.rows())).sum()
            < clause.size()) {
      count *= 2;
      drawn = spread(blocks, count, seed);
    }
    DrawnStrips strips =
        clause.inPercent()
            ? DrawnStrips.NONE
            : strips(drawn, Zone.pageRows(scan.source().table().metadata()), clause.size(), seed);
    return scan.sampled(
        SampleBlock.filesOf(drawn),
        strips.isEmpty() ? scan.scope() : new ReadScope.OnlyStrips(strips));
  }

  /**
   * One page's worth of each large block, or a few if the blocks are few. None unless they surely
   * hold the rows.
   */
  private static DrawnStrips strips(
      List<SampleBlock> drawn, long pageRows, double rows, long seed) {
    RandomGenerator random = new SplittableRandom(~seed);
    ImmutableListMultimap.Builder<String, Strip> strips = ImmutableListMultimap.builder();
    long sureRows = 0;
    for (SampleBlock block : drawn) {
      long pages = (long) block.rows() / pageRows;
      if (pages < Zone.LEAST_STRIPS || block.file().file().splitOffsets() == null) {
        sureRows += block.file().leastLive((long) block.rows());
        continue;
      }
      int zones = (int) Longs.constrainToRange(SPREAD_BLOCKS / drawn.size(), 1, pages / 2);
      for (int zone = 0; zone < zones; zone++) {
        strips.put(
            block.file().file().location(),
            new Strip(block.slice(), new Zone(zone, zones, pageRows), random.nextDouble()));
      }
      sureRows += block.file().leastLive(zones * pageRows);
    }
    return sureRows >= rows ? new DrawnStrips(strips.build()) : DrawnStrips.NONE;
  }

  private static List<SampleBlock> spread(List<SampleBlock> blocks, double count, long seed) {
    double[] chances = new double[blocks.size()];
    Arrays.fill(chances, count / blocks.size());
    return IntStream.of(Draw.spread(chances, new SplittableRandom(seed)))
        .mapToObj(blocks::get)
        .toList();
  }

  /** Less than a block was asked for, so DuckDB keeps that share of one block's rows. */
  private void thin(Source source, double share, long seed) {
    JsonNode sample =
        parser
            .check(
                String.format(
                    Locale.ROOT,
                    "FROM t USING SAMPLE %.12f PERCENT (bernoulli, %d)",
                    100 * share,
                    seed & Integer.MAX_VALUE))
            .path("sample");
    Syntax.objects(query).stream()
        .filter(node -> node.path("table_name").asText().equals(source.standIn()))
        .forEach(reference -> reference.set("sample", sample));
  }

  /** {@code owner} is a SELECT, whose clause samples its FROM, or a table reference. */
  private void rewrite(ObjectNode owner) {
    Clause clause = new Clause(owner.path("sample"));
    ObjectNode from = owner.has("from_table") ? (ObjectNode) owner.path("from_table") : owner;
    String table = from.path("table_name").asText();
    boolean choosesBlocks =
        clause.ofBlocks() && dataTables.contains(table) && !byStandIn.containsKey(table);
    if (choosesBlocks) {
      byStandIn.put(table, clause);
      owner.putNull("sample");
    }
    if (clause.inPercent() || Syntax.type(from).equals("EMPTY")) {
      return;
    }
    if (Syntax.type(from).equals("JOIN")) {
      sampleJoin(owner, clause);
    } else {
      owner.putNull("sample");
      takeRandomRows(from, clause);
    }
  }

  private void takeRandomRows(ObjectNode reference, Clause clause) {
    ObjectNode rows = randomRows(clause);
    rows.set("from_table", reference.deepCopy());
    String alias =
        Stream.of(
                reference.path("alias"),
                reference.path("table_name"),
                reference.at("/function/function_name"))
            .map(JsonNode::asText)
            .filter(name -> !name.isEmpty())
            .findFirst()
            .orElse("");
    reference.put("alias", alias).putNull("sample").putArray("column_name_alias");
    Syntax.replaceWithSubquery(reference, rows);
  }

  private ObjectNode randomRows(Clause clause) {
    String order =
        clause
            .seed()
            .map("hash(xor(hash(row_number() OVER ()), hash(%s)))"::formatted)
            .orElse("random()");
    return parser.check("SELECT * FROM t ORDER BY " + order + " LIMIT " + (long) clause.size());
  }

  /**
   * A subquery around a join would hide its tables' names, so only a plain SELECT's own rows can be
   * shuffled.
   */
  private void sampleJoin(ObjectNode owner, Clause clause) {
    if (clause.size() >= FAIRLY_DRAWN_ROWS) {
      return;
    }
    boolean plain =
        owner.has("from_table")
            && owner.path("modifiers").isEmpty()
            && owner.path("group_expressions").isEmpty()
            && Stream.of("where_clause", "having", "qualify").noneMatch(owner::hasNonNull)
            && owner.path("aggregate_handling").asText().equals("STANDARD_HANDLING")
            && Syntax.objects(owner.path("select_list")).stream()
                .noneMatch(
                    node ->
                        Syntax.kind(node).equals("WINDOW")
                            || SqlFunctions.is(
                                SqlFunctions.Kind.AGGREGATE, Syntax.functionName(node)));
    if (!plain) {
      throw ErrorCode.UNSUPPORTED.error(
          "This sample of a join would come from its first rows alone. Put the join in a subquery, and sample that: FROM (SELECT ...) USING SAMPLE "
              + (long) clause.size()
              + " ROWS.");
    }
    owner.putNull("sample").set("modifiers", randomRows(clause).path("modifiers"));
  }
}
