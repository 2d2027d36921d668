package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Cache;
import com.google.common.primitives.Ints;
import io.icebergexplorer.call.Call;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.HeapBudget;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.query.duckdb.DuckDb;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.query.duckdb.StatementFailure;
import io.icebergexplorer.scan.filter.Filter;
import io.icebergexplorer.text.Sql;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.stream.IntStream;
import org.apache.iceberg.types.Types.StructType;

/** Checks a query and works out what it needs. It reads manifests, and nothing else. */
public final class Planner {
  /** What the plans of a query and of its subqueries share. */
  private record Whole(QuerySpec spec, boolean selectsStar, Call call) {}

  /** All that binding depends on. */
  private record BindingKey(String sql, List<StructType> schemas, Optional<Instant> clock) {}

  // A query is mostly planned twice, to be priced and then to be run, and binding can take seconds.
  private final Cache<BindingKey, BoundQuery> bindings =
      HeapBudget.PROCESS.newCache(HeapBudget.CacheShare.BOUND_QUERIES, Planner::bytes);

  private final DuckDb duckDb;
  private final ZoneId zone;
  private final Scans scans;

  public Planner(DuckDb duckDb, ZoneId zone) {
    this.duckDb = duckDb;
    this.zone = zone;
    this.scans = new Scans(zone);
  }

  public QueryPlan plan(QuerySpec spec, Lakehouse lakehouse, Call call) {
    return plan(spec, spec.sql(), (query, parser) -> query, lakehouse, call);
  }

  /** The stage that finds a pivot's values. It pins all of the query's tables. */
  public QueryPlan planPivotValues(
      OpenPivot pivot, QuerySpec spec, Lakehouse lakehouse, Call call) {
    return plan(
        spec,
        pivot.marked(),
        (query, parser) -> new PivotStages(query, parser).first(),
        lakehouse,
        call);
  }

  /** The most that the query can read after that stage. */
  public QueryPlan planAfterPivotValues(
      OpenPivot pivot, QuerySpec spec, Lakehouse lakehouse, Call call) {
    return plan(
        spec,
        pivot.marked(),
        (query, parser) -> new PivotStages(query, parser).rest(),
        lakehouse,
        call);
  }

  /** {@code part} picks what is planned, once the tables of {@code sql} are stand-ins. */
  private QueryPlan plan(
      QuerySpec spec,
      String sql,
      BiFunction<ObjectNode, SqlParser, ObjectNode> part,
      Lakehouse lakehouse,
      Call call) {
    SqlParser.checkLimits(sql);
    Cancellation cancellation = call.cancellation();
    return duckDb.plan(
        call.caller(),
        cancellation,
        session -> {
          SqlParser parser = new SqlParser(session);
          ObjectNode whole = parser.check(sql);
          boolean selectsStar =
              Syntax.list(Syntax.firstSelect(whole).path("select_list")).stream()
                  .anyMatch(item -> Syntax.kind(item).equals("STAR"));

          List<Source> sources = new NameBinder(session, lakehouse, cancellation, spec).bind(whole);
          ObjectNode query = part.apply(whole, parser);
          QuerySpec pinned =
              new QuerySpec(spec.sql(), spec.clock(), sources.stream().map(Source::pin).toList());
          return plan(session, query, sources, new Whole(pinned, selectsStar, call), true);
        });
  }

  /** Plans a tree whose tables are stand-ins already. */
  private QueryPlan plan(
      Session session,
      ObjectNode query,
      List<Source> sources,
      Whole whole,
      boolean withSubqueries) {
    SqlParser parser = new SqlParser(session);
    Cancellation cancellation = whole.call().cancellation();
    SampleClauses samples = new SampleClauses(query, sources, whole.spec().clock(), parser);
    String bound = parser.print(query);
    BoundQuery binding = bind(session, query, bound, sources, whole.spec().clock());
    Optional<SummaryShape> shape =
        sources.size() == 1 ? SummaryShape.of(query, sources.get(0)) : Optional.empty();
    session.release();
    CalendarFilters calendar =
        new CalendarFilters(zone, sql -> textsUnlessFailed(sql, whole.call()));
    List<Scan> scans =
        Parallel.map(
                cancellation,
                IntStream.range(0, sources.size()).boxed().toList(),
                i ->
                    this.scans.of(
                        sources.get(i),
                        samples.need(sources.get(i), binding.needs().get(i)),
                        shape,
                        calendar,
                        cancellation))
            .stream()
            .map(samples::draw)
            .toList();
    List<ScalarSubquery> subqueries =
        binding.subqueries().stream()
            .filter(place -> withSubqueries && !samples.any())
            .map(place -> subquery(place, session, query, sources, whole))
            .toList();
    boolean summarized = scans.stream().anyMatch(scan -> scan.summary().isPresent());
    if (summarized) {
      SummaryShape.rewrite(query, sources.get(0), parser);
    }
    return new QueryPlan(
        whole.spec(),
        summarized || samples.any() ? parser.print(query) : bound,
        binding.columns(),
        scans,
        binding.joins(),
        binding.joinKeys(),
        whole.selectsStar(),
        binding.passingRows(),
        subqueries);
  }

  private ScalarSubquery subquery(
      SubqueryPlace place, Session session, ObjectNode query, List<Source> sources, Whole whole) {
    ObjectNode inner = place.subquery(query);
    QueryPlan own = plan(session, inner, SubqueryPlace.named(inner, sources), whole, false);
    return new ScalarSubquery(
        own,
        place.comparedWith(),
        constant ->
            duckDb.plan(
                whole.call().caller(),
                whole.call().cancellation(),
                later -> {
                  ObjectNode outer =
                      place.replaced(
                          query, constant, own.columns().get(0).name(), new SqlParser(later));
                  return plan(later, outer, SubqueryPlace.named(outer, sources), whole, true);
                }));
  }

  /** A condition may fail on a day that no row has, which is no fault of the query. */
  private Optional<List<String>> textsUnlessFailed(String sql, Call call) {
    return duckDb.plan(
        call.caller(),
        call.cancellation(),
        session -> StatementFailure.unlessFailed(() -> session.texts(sql)));
  }

  /** Reads a condition on a table's columns, as it would stand in a WHERE clause. */
  public Filter filter(TableVersion version, String condition, Call call) {
    String select = "SELECT 1 FROM " + Sql.identifier(version.table().name().name()) + " WHERE ";
    SqlParser.checkLimits(condition);
    return duckDb.plan(
        call.caller(),
        call.cancellation(),
        session -> {
          SqlParser parser = new SqlParser(session);
          ObjectNode query = parser.check(select + condition);
          if (!query.hasNonNull("where_clause")
              || TableReferences.in(query).size() != 1
              || !parser
                  .print(query.deepCopy().set("where_clause", parser.expression("true")))
                  .equals(parser.print(parser.check(select + "true")))) {
            throw ErrorCode.INVALID_SQL.error(
                "A filter is one condition on the table's own columns, such as day >= '2025-01-01'. Leave out WHERE and other clauses.");
          }
          String name = version.table().name().toString();
          return Filter.or(
              TableRead.of(session, query, version.schema(), reference -> name, zone).stream()
                  .map(TableRead::filter)
                  .toList());
        });
  }

  private BoundQuery bind(
      Session session, ObjectNode query, String sql, List<Source> sources, Instant clock) {
    BindingKey key =
        new BindingKey(
            sql,
            sources.stream().map(source -> source.schema().asStruct()).toList(),
            Optional.of(clock).filter(used -> ShadowedFunctions.mayReadClock(sql)));
    BoundQuery binding = bindings.getIfPresent(key);
    if (binding == null) {
      binding = BoundQuery.of(session, query, sql, sources, clock, zone);
      bindings.put(key, binding);
    }
    return binding;
  }

  private static int bytes(BindingKey key, BoundQuery binding) {
    long columns =
        binding.columns().size()
            + key.schemas().stream().mapToLong(schema -> schema.fields().size()).sum();
    return Ints.saturatedCast(2L * key.sql().length() + binding.planLength() + 500 * columns);
  }
}
