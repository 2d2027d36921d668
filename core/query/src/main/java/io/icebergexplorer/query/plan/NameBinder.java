package io.icebergexplorer.query.plan;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.call.Cancellation;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.At;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.LoadedTable;
import io.icebergexplorer.catalog.LoadedView;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableVersion;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.check.TableReferences;
import io.icebergexplorer.query.dialect.Misnaming;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.query.duckdb.ShadowedFunctions;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.iceberg.MetadataTableType;
import org.apache.iceberg.MetadataTableUtils;
import org.apache.iceberg.Schema;

/** Points a query's table references at stand-ins, and writes its views out in place. */
final class NameBinder {
  private static final int MOST_VIEW_DEPTH = 16;
  private static final int MOST_REFERENCES = 500;
  private static final Pattern METADATA_TABLE =
      Pattern.compile("(?is)(.+)\\$(snapshots|history|refs|manifests|files|partitions)");
  private static final Pattern ENGINE_TABLE =
      Pattern.compile(
          "(?is)(system|temp|memory|main|pg_catalog|information_schema)\\..*|(duckdb|sqlite|pg|pragma)_[^.]*");

  private static final Set<MetadataTableType> WITH_PARTITION_VALUES =
      Set.of(MetadataTableType.FILES, MetadataTableType.MANIFESTS, MetadataTableType.PARTITIONS);

  private final Session session;
  private final SqlParser parser;
  private final Lakehouse lakehouse;
  private final Cancellation cancellation;
  private final Instant clock;
  private final List<Pin> pins;
  private final List<Source> sources = new ArrayList<>();

  NameBinder(Session session, Lakehouse lakehouse, Cancellation cancellation, QuerySpec spec) {
    this.session = session;
    this.parser = new SqlParser(session);
    this.lakehouse = lakehouse;
    this.cancellation = cancellation;
    this.clock = spec.clock();
    this.pins = spec.pins();
  }

  /** Rewrites the tree, and gives its sources in the order of their stand-ins. */
  List<Source> bind(ObjectNode query) {
    bind(query, UnaryOperator.identity(), 0);
    if (!pins.isEmpty() && pins.size() != sources.size()) {
      throw viewChanged();
    }
    return RowColumnNames.offer(query, List.copyOf(sources));
  }

  private void bind(ObjectNode query, UnaryOperator<List<String>> qualify, int viewDepth) {
    new ShowStatements(session, lakehouse, path -> load(qualify.apply(path))).answerIn(query);
    new InformationSchema(session, lakehouse, cancellation).answerIn(query);
    List<ObjectNode> references = TableReferences.in(query);
    if (sources.size() + references.size() > MOST_REFERENCES) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "The query names tables over " + MOST_REFERENCES + " times. Read each once, in a CTE.");
    }
    keepLabels(query, references);
    ColumnNames.aliasTables(query, references);
    List<List<String>> paths =
        references.stream().map(reference -> qualify.apply(Syntax.path(reference))).toList();
    List<List<String>> distinct = paths.stream().distinct().toList();
    session.release();
    List<Relation> relations = Parallel.map(cancellation, distinct, this::load);
    int first = sources.size();
    for (int i = 0; i < references.size(); i++) {
      Relation relation = relations.get(distinct.indexOf(paths.get(i)));
      if (relation instanceof LoadedTable table) {
        bindTable(references.get(i), table);
      } else {
        bindView(references.get(i), (LoadedView) relation, viewDepth);
      }
    }
    if (viewDepth == 0) {
      ColumnNames.check(query, sources.subList(first, sources.size()));
    }
  }

  /** A column without an alias is labelled with its own SQL, which must not show a stand-in. */
  private void keepLabels(ObjectNode query, List<ObjectNode> references) {
    for (JsonNode item : Syntax.firstSelect(query).path("select_list")) {
      List<ObjectNode> inside = Syntax.objects(item);
      if (item.path("alias").asText().isEmpty()
          && !Syntax.kind(item).equals("STAR")
          && references.stream().anyMatch(inside::contains)) {
        ((ObjectNode) item).put("alias", parser.printExpression(item));
      }
    }
  }

  private Relation load(List<String> path) {
    String name = path.get(path.size() - 1);
    if (path.size() == 1 && name.matches("(?s).*[./\\\\].*")) {
      throw ErrorCode.NOT_READ_ONLY.error(
          "Files cannot be read, and '"
              + Words.shorten(name, 100)
              + "' looks like one. Name a catalog table as namespace.table, quoting each part by itself.");
    }
    Matcher metadata = METADATA_TABLE.matcher(name);
    if (metadata.matches()) {
      List<String> base =
          Stream.concat(path.stream().limit(path.size() - 1), Stream.of(metadata.group(1)))
              .toList();
      return lakehouse
          .find(base)
          .or(() -> lakehouse.find(path))
          .orElseGet(() -> lakehouse.load(base));
    }
    if (ENGINE_TABLE.matcher(String.join(".", path)).matches()) {
      return lakehouse
          .find(path)
          .orElseThrow(
              () ->
                  ErrorCode.INVALID_SQL.error(
                      Sql.path(path)
                          + " is not a catalog table. list_tables and load_table describe what there is."));
    }
    List<String> parent = path.subList(0, path.size() - 1);
    if (path.size() > 2
        && METADATA_TABLE.matcher("t$" + name).matches()
        && lakehouse.find(path).isEmpty()
        && lakehouse.find(parent).isPresent()) {
      List<String> meant = new ArrayList<>(parent);
      meant.set(parent.size() - 1, parent.get(parent.size() - 1) + "$" + name);
      throw ErrorCode.NOT_FOUND.error(
          "A metadata table is named with $, as " + Sql.path(meant) + ".",
          new Misnaming(path, meant));
    }
    return lakehouse.load(path);
  }

  private void bindTable(ObjectNode reference, LoadedTable table) {
    table.checkUnrestricted();
    if (!pins.isEmpty() && sources.size() == pins.size()) {
      throw viewChanged();
    }
    TableVersion version =
        pins.isEmpty()
            ? TableVersion.of(table, at(reference.path("at_clause")))
            : pins.get(sources.size()).restore(table);
    Optional<MetadataTableType> metadataTable = metadataTable(reference, table);
    if (metadataTable.filter(WITH_PARTITION_VALUES::contains).isPresent()) {
      table.hidden().checkPaths();
    }
    Schema schema =
        metadataTable
            .map(
                type ->
                    MetadataTableUtils.createMetadataTableInstance(table.asIcebergTable(), type)
                        .schema())
            .orElse(version.schema());
    sources.add(
        new Source(
            StandIn.putInPlaceOf(reference, sources.size()),
            version,
            metadataTable,
            schema,
            pins.isEmpty() ? Optional.empty() : pins.get(sources.size()).restoreUnlike(table)));
  }

  private void bindView(ObjectNode reference, LoadedView view, int depth) {
    if (reference.hasNonNull("at_clause") || metadataTable(reference, view).isPresent()) {
      throw ErrorCode.UNSUPPORTED.error(
          view.name()
              + " is a view, which has no snapshots or files. Name one of its tables; load_table shows its definition.");
    }
    if (depth == MOST_VIEW_DEPTH) {
      throw ErrorCode.LIMIT_EXCEEDED.error(
          "Views are nested over %s deep at %s, or refer to themselves. Query their tables instead."
              .formatted(MOST_VIEW_DEPTH, view.name()));
    }
    ObjectNode definition = ViewDefinition.parse(view, parser);
    ObjectNode written = definition.deepCopy();
    int first = sources.size();
    bind(definition, path -> ViewDefinition.qualify(view, path, lakehouse), depth + 1);
    ViewDefinition.checkNeedsNoHiddenColumn(view, written, sources.subList(first, sources.size()));
    Syntax.replaceWithSubquery(
        reference, ViewDefinition.withDeclaredColumns(view, definition, parser));
  }

  private static Optional<MetadataTableType> metadataTable(
      ObjectNode reference, Relation relation) {
    String written = reference.path("table_name").asText();
    Matcher suffix = METADATA_TABLE.matcher(written);
    return suffix.matches() && !relation.name().name().equalsIgnoreCase(written)
        ? Optional.of(MetadataTableType.valueOf(suffix.group(2).toUpperCase(Locale.ROOT)))
        : Optional.empty();
  }

  private At at(JsonNode clause) {
    if (!clause.isObject()) {
      return At.CURRENT;
    }
    String unit = clause.path("unit").asText().toUpperCase(Locale.ROOT);
    String usage =
        "Time travel is written AT (VERSION => snapshot id, 'branch' or 'tag') or AT (TIMESTAMP => time), with a constant.";
    if (!unit.matches("VERSION|TIMESTAMP")
        || Syntax.objects(clause).stream().anyMatch(node -> Syntax.kind(node).equals("SUBQUERY"))) {
      throw ErrorCode.INVALID_SQL.error(usage);
    }
    String expression = parser.printExpression(clause.path("expr"));
    ShadowedFunctions.define(session, clock, expression);
    String value =
        session.text(
            "SELECT coalesce(CAST("
                + (unit.equals("VERSION")
                    ? expression
                    : "epoch_us(CAST(" + expression + " AS TIMESTAMPTZ))")
                + " AS VARCHAR), '')");
    if (value.isEmpty()) {
      throw ErrorCode.INVALID_SQL.error(usage);
    }
    return unit.equals("VERSION")
        ? new At.Version(value)
        : new At.Time(Instant.EPOCH.plus(Long.parseLong(value), ChronoUnit.MICROS));
  }

  private static ExplorerException viewChanged() {
    return ErrorCode.PLAN_EXPIRED.error(
        "A view in this plan has changed since it was priced. Call explain_query again.");
  }
}
