package io.icebergexplorer.query.check;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.query.duckdb.DuckErrors;
import io.icebergexplorer.query.duckdb.Session;
import io.icebergexplorer.text.Sql;
import java.util.regex.Pattern;

/**
 * Parses and prints SQL with DuckDB's own parser. The text is only ever an argument of a function:
 * preparing it would run all but the last of its statements.
 */
public final class SqlParser {
  private final Session session;

  public SqlParser(Session session) {
    this.session = session;
  }

  /** The syntax tree of one SELECT that calls only what is allowed. */
  public ObjectNode check(String sql) {
    SqlLimits.check(sql);
    ObjectNode query = parse(sql);
    SqlGuard.check(query);
    return query;
  }

  /** The tree of an expression that this server wrote. */
  public ObjectNode expression(String sql) {
    return (ObjectNode) parse("SELECT " + sql).path("select_list").path(0);
  }

  public String print(JsonNode query) {
    ObjectNode tree = Syntax.JSON.createObjectNode().put("error", false);
    tree.putArray("statements").addObject().set("node", query);
    try {
      return session.text(
          "SELECT json_deserialize_sql(" + Sql.string(Syntax.JSON.writeValueAsString(tree)) + ")");
    } catch (JsonProcessingException e) {
      throw new IllegalStateException(e);
    }
  }

  public String printExpression(JsonNode expression) {
    ObjectNode select = parse("SELECT 1");
    select.putArray("select_list").add(expression.<ObjectNode>deepCopy().put("alias", ""));
    return print(select).substring("SELECT ".length());
  }

  /** Refuses at once, without a session, SQL that is too long or too deep. */
  public static void checkLimits(String sql) {
    SqlLimits.check(sql);
  }

  ObjectNode parse(String sql) {
    JsonNode tree = Syntax.read(session.text("SELECT json_serialize_sql(" + Sql.string(sql) + ")"));
    if (tree.path("error").asBoolean()) {
      throw parseError(sql, tree);
    }
    JsonNode statements = tree.path("statements");
    if (statements.size() != 1) {
      throw ErrorCode.INVALID_SQL.error(
          statements.isEmpty()
              ? "The SQL is empty. Send one SELECT."
              : "The SQL holds " + statements.size() + " statements. Send one SELECT at a time.");
    }
    return (ObjectNode) statements.path(0).path("node");
  }

  private static ExplorerException parseError(String sql, JsonNode error) {
    String message = error.path("error_message").asText();
    if (message.startsWith("Max expression depth") || message.contains("memory exhausted")) {
      return SqlLimits.tooDeep();
    }
    if (message.startsWith("Only SELECT")) {
      return Pattern.compile("(?i)\\bPIVOT\\b").matcher(sql).find() && !sql.contains(";")
          ? ErrorCode.INVALID_SQL.error(
              "This PIVOT needs an IN list of constants. In a query of its own, IN can also be left out.")
          : SqlGuard.notReadOnly();
    }
    String where =
        error.has("position") ? " (character " + (error.path("position").asInt() + 1) + ")" : "";
    return ErrorCode.INVALID_SQL.error(
        DuckErrors.tidy(message + where) + " The dialect is DuckDB's.");
  }
}
