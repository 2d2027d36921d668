package io.icebergexplorer.query.plan;

import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.databind.JsonNode;
import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.query.check.SqlFunctions;
import io.icebergexplorer.query.check.Syntax;
import io.icebergexplorer.query.dialect.Misnaming;
import io.icebergexplorer.query.duckdb.DuckErrors;
import io.icebergexplorer.query.duckdb.DuckTypes;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** DuckDB's optimized plan over empty stand-ins, which tells what each scan needs. */
final class LogicalPlan {
  /** One scan of a stand-in, and the operators above it, nearest first. */
  record Get(JsonNode node, List<JsonNode> parents) {}

  private static final Pattern STRING_OR_NAN =
      Pattern.compile("\"(?:[^\"\\\\]++|\\\\.)*+\"|-?NAN", Pattern.DOTALL);

  private final Map<String, List<Get>> gets = new HashMap<>();
  private final List<Set<String>> joins = new ArrayList<>();

  private final JsonNode root;
  private final int length;

  private LogicalPlan(JsonNode root, int length) {
    this.root = root;
    this.length = length;
  }

  static LogicalPlan of(Session session, String sql, List<? extends StandIn> sources) {
    for (StandIn source : sources) {
      if (source.schema().columns().isEmpty()) {
        throw ErrorCode.UNSUPPORTED.error(
            "Table "
                + source.name()
                + " has no columns, so SQL cannot read it. load_table shows its totals.");
      }
      session.execute(
          "CREATE TEMP TABLE "
              + Sql.identifier(source.standIn())
              + " ("
              + DuckTypes.columns(source.schema().asStruct())
              + ")");
    }
    // Many joins fail to serialize unless DuckDB verifies the plan, which doubles the time to bind.
    boolean verified = sources.size() > 1;
    String json = serialize(session, sql, verified);
    if (!verified && isInternalError(json)) {
      json = serialize(session, sql, true);
    }

    JsonNode result =
        Syntax.read(
            json.contains("NAN")
                ? STRING_OR_NAN
                    .matcher(json)
                    .replaceAll(token -> token.group().startsWith("\"") ? "$0" : "NaN")
                : json);
    if (result.path("error").asBoolean()) {
      throw bindError(result, sources);
    }
    LogicalPlan plan = new LogicalPlan(result.path("plans").path(0), json.length());
    plan.visit(plan.root, new ArrayDeque<>());
    return plan;
  }

  int length() {
    return length;
  }

  JsonNode root() {
    return root;
  }

  /** One reference can become several scans, or none. */
  List<Get> gets(StandIn source) {
    return gets.getOrDefault(source.standIn(), List.of());
  }

  /** For each outermost join, the stand-ins beneath it. */
  List<Set<String>> joins() {
    return List.copyOf(joins);
  }

  private Set<String> visit(JsonNode node, Deque<JsonNode> parents) {
    Set<String> standIns = new LinkedHashSet<>();
    if (Syntax.type(node).equals("LOGICAL_GET")) {
      List<String> function = Syntax.texts(node.path("qname").path("path"));
      String table = node.path("function_data").path("table").asText();
      if (table.startsWith(StandIn.PREFIX)) {
        gets.computeIfAbsent(table, name -> new ArrayList<>())
            .add(new Get(node, List.copyOf(parents)));
        standIns.add(table);
      } else if (function.isEmpty()
          || !SqlFunctions.is(SqlFunctions.Kind.TABLE, function.get(function.size() - 1))) {
        // A second guard, should DuckDB ever resolve a name that the check took for a CTE.
        throw ErrorCode.NOT_READ_ONLY.error(
            "The query reads something other than catalog tables. Name tables as namespace.table.");
      }
    }
    boolean outermostJoin = isJoin(node) && parents.stream().noneMatch(LogicalPlan::isJoin);
    parents.push(node);
    node.path("children").forEach(child -> standIns.addAll(visit(child, parents)));
    parents.pop();
    if (outermostJoin && standIns.size() > 1) {
      joins.add(standIns);
    }
    return standIns;
  }

  private static String serialize(Session session, String sql, boolean verified) {
    session.execute("SET GLOBAL debug_verify_column_bindings = " + verified);
    return session.text(
        "SELECT json_serialize_plan(" + Sql.string(sql) + ", optimize := true, skip_null := true)");
  }

  private static boolean isInternalError(String json) {
    return json.startsWith("{\"error\":true,\"error_type\":\"internal\"");
  }

  private static boolean isJoin(JsonNode node) {
    return Syntax.type(node).endsWith("_JOIN") || Syntax.type(node).equals("LOGICAL_CROSS_PRODUCT");
  }

  private static ExplorerException bindError(JsonNode error, List<? extends StandIn> sources) {
    String message = DuckErrors.tidy(error.path("error_message").asText());
    if (error.path("error_type").asText().equalsIgnoreCase("out of memory")) {
      return ErrorCode.LIMIT_EXCEEDED.error(
          "A constant in the SQL needs more memory than limits.memory allows. Make it smaller.");
    }
    Matcher missing =
        Pattern.compile(
                "(?:Referenced column|does not have a column named|^Column(?= \"[^\"]+\" referenced that exists)) \"([^\"]+)\"")
            .matcher(message);
    if (missing.find() && !sources.isEmpty()) {
      List<SchemaColumn> fields =
          sources.stream()
              .flatMap(source -> SchemaColumn.all(source.schema()).stream())
              .filter(column -> column.field().name().equalsIgnoreCase(missing.group(1)))
              .distinct()
              .toList();
      if (!fields.isEmpty() && fields.stream().allMatch(field -> field.path().size() > 1)) {
        String advice =
            "%s is a field of a struct: write %s."
                .formatted(
                    Sql.name(missing.group(1)),
                    fields.stream().limit(5).map(SchemaColumn::name).collect(joining(" or ")));
        return fields.size() > 1
            ? ErrorCode.INVALID_SQL.error(advice)
            : ErrorCode.INVALID_SQL.error(
                advice, new Misnaming(List.of(missing.group(1)), fields.get(0).path()));
      }
      List<String> columns =
          sources.stream()
              .flatMap(source -> DuckTypes.names(source.schema().asStruct()).stream())
              .distinct()
              .map(Sql::name)
              .toList();
      Optional<String> nearest =
          Nearest.to(missing.group(1), columns)
              .filter(name -> !name.equalsIgnoreCase(missing.group(1)));
      if (nearest.isPresent()) {
        return ErrorCode.INVALID_SQL.error(
            "There is no column %s. Did you mean %s?"
                .formatted(Sql.name(missing.group(1)), nearest.get()));
      }
      return ErrorCode.INVALID_SQL.error(
          message
              + " The tables have "
              + Words.list(columns, 30)
              + ". Text goes in single quotes.");
    }
    for (StandIn source : sources) {
      message =
          message.replaceAll(
              Pattern.quote(source.standIn()) + "\\b", Matcher.quoteReplacement(source.name()));
    }
    return ErrorCode.INVALID_SQL.error(
        message + " Correct the SQL; load_table lists the columns and their types.");
  }
}
