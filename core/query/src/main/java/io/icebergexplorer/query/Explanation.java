package io.icebergexplorer.query;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.gate.Judgement;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.PlanReport;
import java.util.List;
import java.util.Optional;

/**
 * A priced plan.
 *
 * @param worstCase present if the plan is staged, and the price covers only its first stage
 * @param spent what pricing read
 * @param remoteEngine the engine that it is for, if its price is only an estimate
 * @param analysis the run, if one was asked for
 * @param estimate present if the plan is for an estimate
 */
public record Explanation(
    String planId,
    Judgement judgement,
    Price price,
    Optional<Cost> worstCase,
    Cost spent,
    PlanReport report,
    List<Alternative> alternatives,
    Optional<Answer> analysis,
    Optional<String> remoteEngine,
    Optional<PlannedEstimate> estimate) {}
