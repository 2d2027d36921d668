package io.icebergexplorer.query;

import static java.util.Objects.requireNonNull;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Secrets;
import io.icebergexplorer.query.engine.PricedQuery;
import io.icebergexplorer.query.gate.Budget;
import io.icebergexplorer.query.gate.Unconfirmed;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.text.Json;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Adds what can be done next to the error with which the gate stopped a query. */
public final class WaysForward {
  private static final int LONGEST_SQL = 1500;

  /** The cause of a stop's error: the parts of it that hold for a person as for a model. */
  public static final class Stop extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final String cheaper;

    private Stop(String reason, String cheaper) {
      super(reason, null, false, false);
      this.cheaper = cheaper;
    }

    public String reason() {
      return requireNonNull(getMessage());
    }

    /** The cheaper queries, as text that starts with a space or a line break. */
    public String cheaper() {
      return cheaper;
    }
  }

  private WaysForward() {}

  static ExplorerException of(
      ExplorerException stop,
      PricedQuery query,
      Budget budget,
      Supplier<String> savePlan,
      Config config,
      String otherEngines) {
    StringBuilder text = new StringBuilder(stop.getMessage());
    if (stop.getCause() instanceof Unconfirmed why) {
      Cost most = query.worstCase().orElse(query.price().cost());
      List<String> ways = new ArrayList<>(why.wayForward().stream().toList());
      if (config.confirmation() == Config.Confirmation.CLIENT_PROMPT) {
        ways.add(
            "call confirm_query with plan_id %s, the same sql and price %s, which the client puts to the user"
                .formatted(savePlan.get(), Json.write(most)));
        ways.add("or use a cheaper query");
      } else {
        ways.add("a cheaper query");
        ways.add(
            "the user runs it with `iceberg-explorer query"
                + (budget.estimated() ? " --engine " + budget.engine() : "")
                + "` in their own terminal");
        ways.add("or they set \"confirmation\": \"client_prompt\" in the config");
      }
      text.append(" " + why.whatHappened() + " Ways forward: " + String.join("; ", ways) + ".");
    }
    if (stop.code() == ErrorCode.REFUSED && !budget.estimated()) {
      text.append(otherEngines);
    }
    String cheaper = cheaper(query);
    return stop.code().error(text + cheaper, new Stop(stop.getMessage(), cheaper));
  }

  private static String cheaper(PricedQuery query) {
    StringBuilder text = new StringBuilder();
    List<Alternative> alternatives =
        query.alternatives().stream()
            .filter(other -> other.sql().length() <= LONGEST_SQL)
            // An error's text is masked, which would change what such SQL means.
            .filter(other -> Secrets.redact(other.sql()).equals(other.sql()))
            .toList();
    query.report().warnings().stream()
        .filter(warning -> warning.code() == Warning.Code.FILTER_CANNOT_PRUNE)
        .findFirst()
        .ifPresent(warning -> text.append(" ").append(warning.message()));
    text.append(
        alternatives.isEmpty()
            ? query.estimate().isPresent()
                ? " A lower max_bytes gives a smaller sample."
                : " To make it cheaper, filter on a partition column or select fewer columns."
            : "\nCheaper queries:");
    alternatives.forEach(
        other ->
            text.append("\n- ")
                .append(other.differs())
                .append(" Price: ")
                .append(other.price().inWords())
                .append(", ")
                .append(other.verdict().inWords())
                .append(
                    other
                        .worstCase()
                        .map(most -> "; if it must search on, up to " + most.inWords())
                        .orElse(""))
                .append(".\n  ")
                .append(other.sql()));
    return text.toString();
  }
}
