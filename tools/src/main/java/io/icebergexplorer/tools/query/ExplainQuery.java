package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Config;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.Explanation;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.estimate.PlannedEstimate;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Alternative;
import io.icebergexplorer.query.report.ScanReport;
import io.icebergexplorer.query.report.Verdict;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.query.result.RowCap;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.List;
import java.util.Optional;

final class ExplainQuery implements Tool<ExplainQuery.Input, ExplainQuery.Output> {
  private static final int SCAN_CHARACTERS = 8_000;
  private static final int ALTERNATIVE_CHARACTERS = 6_000;

  record Input(
      @Description(QueryTools.SQL) String sql,
      @Description(
              "Also run it, through the gate, for real figures. run_query then gives its rows for free.")
          Optional<Boolean> analyze,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes,
      @Description(QueryTools.ENGINE) Optional<String> engine,
      @Description(QueryTools.APPROXIMATE) Optional<Boolean> approximate) {}

  record EstimateShare(double confidence, double sampledShare) {}

  record Output(
      String summary,
      String planId,
      @Description("Set for a remote engine, whose price is an estimate.") Optional<String> engine,
      Verdict verdict,
      Price price,
      @Description("Present only if the plan is for an estimate. It pins its sample.")
          Optional<EstimateShare> approximate,
      @Description("True if price covers only a first stage, after which the query may stop.")
          Optional<Boolean> staged,
      Optional<Cost> worstCase,
      @Description("Manifests and footers read for pricing.") Cost spent,
      List<ScanReport> scans,
      List<Warning> warnings,
      List<Alternative> alternatives,
      Optional<Cost> read,
      Optional<Cost> retried,
      Optional<Long> milliseconds,
      Optional<Long> rowsScanned,
      Optional<Integer> rowsReturned,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<String> operators)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "explain_query",
        "Prices a SELECT without reading rows: bytes, requests, what is pruned, the gate's verdict and cheaper alternatives. Optional, since run_query prices too.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    QueryRequest request =
        new QueryRequest(input.sql(), input.maxBytes(), input.engine())
            .approximate(input.approximate().orElse(false));
    Explanation plan =
        input.analyze().orElse(false)
            ? visit.queries().analyze(request, RowCap.forModel(visit.config().limits()))
            : visit.queries().explain(request);
    Optional<Answer> run = plan.analysis();
    Page<ScanReport> scans = Page.of(plan.report().scans(), Optional.empty(), SCAN_CHARACTERS);
    List<Alternative> alternatives =
        Page.of(
                plan.alternatives().stream()
                    .filter(other -> other.sql().length() < ALTERNATIVE_CHARACTERS)
                    .toList(),
                Optional.empty(),
                ALTERNATIVE_CHARACTERS)
            .items();
    String summary =
        run.map(ExplainQuery::ran).orElseGet(() -> priced(plan, visit))
            + plan.estimate()
                .map(
                    estimate -> " Its answer is an estimate from " + estimate.sampleInWords() + ".")
                .orElse("")
            + (scans.end() < scans.total()
                ? " Only " + scans.end() + " of its " + scans.total() + " scans are listed."
                : "");
    return new Output(
        summary,
        plan.planId(),
        plan.remoteEngine(),
        plan.judgement().verdict(),
        plan.price(),
        plan.estimate()
            .map(
                estimate -> new EstimateShare(PlannedEstimate.CONFIDENCE, estimate.sampledShare())),
        plan.worstCase().map(cost -> true),
        plan.worstCase(),
        plan.spent(),
        scans.items(),
        plan.report().warnings(),
        alternatives,
        run.map(Answer::read),
        run.map(Answer::retried).filter(cost -> cost.requests() > 0),
        run.map(answer -> answer.time().toMillis()),
        run.map(answer -> answer.outcome().rowsScanned()),
        run.map(answer -> answer.outcome().table().rows().size()),
        run.map(answer -> answer.outcome().operators()).orElse(List.of()));
  }

  private static String ran(Answer answer) {
    ResultTable table = answer.outcome().table();
    return "Ran"
        + answer.remoteEngine().map(engine -> " on " + engine).orElse("")
        + " in "
        + Words.number(answer.time().toMillis())
        + " ms: fetched "
        + answer.read().inWords()
        + ", scanned "
        + Words.count(answer.outcome().rowsScanned(), "row")
        + " and returned "
        + (table.truncated() ? "the first " : "")
        + Words.number(table.rows().size())
        + ". run_query with this plan_id gives them without fetching again.";
  }

  private static String priced(Explanation plan, Visit visit) {
    String price =
        plan.worstCase()
            .map(
                most ->
                    "Its first stage fetches %s, and all of it at most %s. %s"
                        .formatted(
                            plan.price().inWords(),
                            most.inWords(),
                            plan.report().stages().orElse("")))
            .or(
                () ->
                    plan.remoteEngine()
                        .map(
                            engine ->
                                "On %s it would read about %s. Its price, %s with the margin, is an estimate and not a ceiling."
                                    .formatted(
                                        engine,
                                        plan.price()
                                            .estimate()
                                            .orElse(plan.price().cost())
                                            .inWords(),
                                        plan.price().cost().inWords())))
            .orElse("It would fetch " + plan.price().inWords() + ".");
    String cheaper = plan.alternatives().isEmpty() ? "" : " See alternatives for cheaper queries.";
    return switch (plan.judgement().verdict()) {
      case FREE -> "Free: " + plan.judgement().reason() + ". Call run_query with the plan_id.";
      case ALLOWED -> "Allowed. " + price + " Call run_query with the plan_id.";
      case NEEDS_CONFIRMATION ->
          "Needs the user's approval, because "
              + plan.judgement().reason()
              + ". "
              + price
              + (visit.config().confirmation() == Config.Confirmation.CLIENT_PROMPT
                  ? " confirm_query"
                  : " run_query")
              + " will ask them."
              + cheaper;
      case REFUSED ->
          "Refused, because "
              + plan.judgement().reason()
              + ". "
              + price
              + " Nobody can approve it."
              + (plan.remoteEngine().isEmpty() ? visit.queries().otherEngines() : "")
              + cheaper;
    };
  }
}
