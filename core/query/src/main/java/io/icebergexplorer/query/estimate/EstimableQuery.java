package io.icebergexplorer.query.estimate;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.collect.Iterables;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.draw.SampleBlock;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.plan.QueryPlan;
import io.icebergexplorer.query.plan.ReadScope;
import io.icebergexplorer.query.plan.Scan;
import io.icebergexplorer.query.plan.StandInQuery;
import io.icebergexplorer.scan.FileSlices;
import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.text.Words;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * A query taken apart for an estimate from a sample of one of its scans.
 *
 * @param scanIndex that scan's place in the plan
 * @param valuesSql for each aggregate that is a quantile, the query of its values
 * @param types of the aggregates
 * @param summed the sampled table's columns that are added up
 * @param countsTableRows whether a row count is that of the table's rows which pass the scan's
 *     filter
 * @param groupings how many expressions the GROUP BY has
 */
record EstimableQuery(
    QueryPlan plan,
    int scanIndex,
    String totalsSql,
    Map<Integer, String> valuesSql,
    List<Aggregate> aggregates,
    List<String> types,
    int keys,
    int groupings,
    GroupKeys groupKeys,
    List<Layer> layers,
    List<NestedField> summed,
    boolean countsTableRows) {

  /** Throws {@code unsupported}, with the reason, if the query cannot be estimated. */
  static EstimableQuery of(QueryPlan plan, int scanIndex, Session session, ZoneId zone) {
    Scan scan = plan.scans().get(scanIndex);
    if (!scan.files().stream().allMatch(file -> file.slices().equals(FileSlices.WHOLE_FILE))
        || scan.pruning().bySample() > 0) {
      throw SampledPath.alreadySampled();
    }
    SqlParser parser = new SqlParser(session);
    SampledPath path = SampledPath.of(parser.check(plan.executable()), scan.source());
    AggregatingSelect select = new AggregatingSelect(path, parser);
    List<Aggregate> aggregates = select.aggregates();

    StandInQuery probe = StandInQuery.bind(session, select.probeSql(), plan, scan, zone);
    List<String> types =
        probe.columns().stream()
            .skip(probe.columns().size() - aggregates.size())
            .map(Session.OutputColumn::type)
            .toList();
    Map<Integer, String> valuesSql = new TreeMap<>();
    for (int i = 0; i < aggregates.size(); i++) {
      if (NumberType.of(types.get(i)).isEmpty()) {
        throw Expressions.noEstimate(
            "%s gives a value of the type %s, and only numbers are estimated. Turn its argument into one, as with epoch()."
                .formatted(
                    Syntax.functionName(aggregates.get(i).call()),
                    Words.shorten(types.get(i), 40)));
      }
      if (aggregates.get(i).isQuantile()) {
        valuesSql.put(i, select.valuesSql(aggregates.get(i)));
      }
    }
    boolean countsTableRows =
        Syntax.type(path.aggregate().path("from_table")).equals("BASE_TABLE")
            && path.aggregate().path("where_clause").findValues("subquery").isEmpty();
    return new EstimableQuery(
        probe.plan(),
        scanIndex,
        select.totalsSql(),
        valuesSql,
        aggregates,
        types,
        select.keys(),
        select.groupings().size(),
        GroupKeys.of(select, path.columns(), parser),
        layers(select, path, parser),
        summed(select, path.columns()),
        countsTableRows);
  }

  Scan scan() {
    return plan.scans().get(scanIndex);
  }

  /** The plan that reads a sample of the one table, and all of the others. */
  QueryPlan reading(Sample sample) {
    return plan.with(scan().sampled(SampleBlock.filesOf(sample.blocks()), sample.scope()));
  }

  /** The plan that reads these files of the sampled table, and no other table. */
  QueryPlan readingOnly(List<PlannedFile> files) {
    return plan.withScans(List.of(scan().only(files, ReadScope.ALL)));
  }

  /** For each column of the result. */
  List<Dependence> columns() {
    return layers.get(layers.size() - 1).columns().stream().map(Layer.Column::dependence).toList();
  }

  boolean choosesByEstimate() {
    return layers.stream().anyMatch(Layer::choosesByEstimate);
  }

  private static List<Layer> layers(AggregatingSelect select, SampledPath path, SqlParser parser) {
    List<Layer.Column> columns =
        IntStream.range(0, select.aggregates().size())
            .mapToObj(i -> new Layer.Column(HiddenNames.aggregate(i), Dependence.on(i)))
            .toList();
    List<Layer> layers = new ArrayList<>();
    for (ObjectNode outer : Iterables.concat(List.of(select.rest()), path.above())) {
      Layer layer = Layer.of(outer, layers.size(), columns, select.aggregates(), parser);
      layers.add(layer);
      columns = layer.columns();
    }
    return layers;
  }

  private static List<NestedField> summed(AggregatingSelect select, ColumnTrace trace) {
    return select.aggregates().stream()
        .filter(
            aggregate ->
                aggregate.kind() == Aggregate.Kind.SUM
                    || aggregate.kind() == Aggregate.Kind.AVERAGE)
        .flatMap(aggregate -> ColumnTrace.references((ObjectNode) aggregate.argument()).stream())
        .flatMap(reference -> trace.inTableColumns(reference).stream())
        .flatMap(traced -> trace.columnsIn(traced).stream())
        .filter(column -> NumberType.of(DuckTypes.of(column.type())).isPresent())
        .distinct()
        .toList();
  }
}
