package io.icebergexplorer.tools.advice;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import io.icebergexplorer.advice.Advisor;
import io.icebergexplorer.advice.NamespacePlan;
import io.icebergexplorer.advice.PlanRequest;
import io.icebergexplorer.advice.model.Action;
import io.icebergexplorer.advice.model.ActionCode;
import io.icebergexplorer.advice.model.Engine;
import io.icebergexplorer.advice.model.Goals;
import io.icebergexplorer.advice.model.Plan;
import io.icebergexplorer.advice.model.QueryKind;
import io.icebergexplorer.advice.model.SampleReport;
import io.icebergexplorer.advice.model.Scenario;
import io.icebergexplorer.advice.model.WorkloadReport;
import io.icebergexplorer.advice.render.Markdown;
import io.icebergexplorer.advice.render.PlanBlocks;
import io.icebergexplorer.advice.workload.WorkloadFiles;
import io.icebergexplorer.advice.workload.WorkloadSources;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.model.ArtifactFile;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.stream.Stream;

final class OptimizePlan implements Tool<OptimizePlan.Input, OptimizePlan.Output> {
  enum Format {
    JSON,
    MARKDOWN
  }

  record WorkloadInput(
      @Description("SQL statements, or pasted content in any format that files may have.")
          Optional<List<String>> text,
      @Description(
              "Files or folders: SQL, query history as CSV or JSON, Trino events or EXPLAIN ANALYZE text, Spark event logs, Iceberg scan reports.")
          Optional<List<String>> files,
      @Description("Add this server's own queries of so many days.") OptionalInt ledgerDays) {
    WorkloadSources toSources() {
      return new WorkloadSources(text.orElse(List.of()), files.orElse(List.of()), ledgerDays);
    }
  }

  record Input(
      @Description("namespace.table. Give one of table, namespace and artifact.")
          Optional<String> table,
      @Description("Gives the few actions that gain most among its tables.")
          Optional<String> namespace,
      @Description("A .icediag.json file from the collect command.") Optional<String> artifact,
      @Description(
              "Where the statements will run. Default: trino if that writes the table, else spark.")
          Optional<Engine> engine,
      @Description("The catalog's name in that engine. Default: its alias here.")
          Optional<String> engineCatalog,
      @Description("The queries to plan for. Default: this server's own, of the last 30 days.")
          Optional<WorkloadInput> workload,
      @Description("Only what the user has said. The rest is derived, or comes back as questions.")
          Optional<GoalsInput> goals,
      @Description("markdown gives the plan as one document for a person, in place of the lists.")
          Optional<Format> format,
      @Description(
              "For a table: first checks that every snapshot's files exist. One request a file, priced and gated as a query is.")
          Optional<Boolean> verify,
      @Description(
              "For a table: reads under 5% of it, gated as a query is, and predicts from real rows. Without it the figures are a guess.")
          Optional<Boolean> sample) {}

  record Step(
      Optional<String> table,
      @JsonUnwrapped Action action,
      @Description("Steps of that table's plan that come first.")
          Optional<List<ActionCode>> after) {}

  record Output(
      String summary,
      Optional<Engine> engine,
      @Description("In the order to run. Within one, elsewhere comes before statements.")
          List<Step> actions,
      List<Plan.Rejection> rejected,
      List<Scenario> scenarios,
      @Description("Each kind of query, before and after the plan.")
          Optional<List<QueryKind>> queries,
      @Description("What sample: true costs at most, and what it read.")
          Optional<SampleReport> sample,
      @Description("Put these to the user, and call again with the answers.")
          List<Plan.Question> questions,
      Optional<WorkloadReport> workload,
      Optional<List<String>> assumptions,
      Optional<List<String>> unreadable,
      Optional<String> markdown)
      implements Result {
    static Output document(String summary, String markdown) {
      return new Output(
          summary,
          Optional.empty(),
          List.of(),
          List.of(),
          List.of(),
          Optional.empty(),
          Optional.empty(),
          List.of(),
          Optional.empty(),
          Optional.empty(),
          Optional.empty(),
          Optional.of(markdown));
    }
  }

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "optimize_plan",
        "Plans a table's maintenance: what to run, in what order, on which engine, and what it saves, predicted by replaying the workload against the table's files. It may say to do nothing. Reads no rows unless asked to sample, and runs nothing; the user runs the statements.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    if (Stream.of(input.table(), input.namespace(), input.artifact())
            .filter(Optional::isPresent)
            .count()
        != 1) {
      throw ErrorCode.INVALID_ARGUMENT.error("Give exactly one of table, namespace and artifact.");
    }
    if (visit.lakehouse().isLimited()
        && (input.artifact().isPresent()
            || input
                .workload()
                .flatMap(WorkloadInput::files)
                .filter(files -> !files.isEmpty())
                .isPresent())) {
      throw ErrorCode.FORBIDDEN.error(
          "A file may tell of tables and columns that are hidden from you, so none is read. Name a table, and paste its workload as workload.text.");
    }
    boolean verify = input.verify().orElse(false);
    boolean sample = input.sample().orElse(false);
    if ((verify || sample) && input.table().isEmpty()) {
      String argument = verify ? "verify" : "sample";
      throw ErrorCode.INVALID_ARGUMENT.error(
          argument + " is for one table. Give table, or leave " + argument + " out.");
    }
    PlanRequest request =
        new PlanRequest(
            input.engine(),
            input.engineCatalog(),
            input.workload().map(WorkloadInput::toSources).orElse(WorkloadSources.LEDGER),
            input.goals().map(GoalsInput::toGoals).orElse(Goals.NONE));
    boolean markdown = input.format().equals(Optional.of(Format.MARKDOWN));
    if (input.namespace().isPresent()) {
      NamespacePlan plan =
          NamespacePlan.of(
              input.namespace().get(),
              request,
              AdviceTools.advisor(visit),
              visit.lakehouse(),
              visit.call());
      return markdown
          ? Output.document(
              plan.summary(),
              Markdown.of("Maintenance of " + input.namespace().get(), PlanBlocks.of(plan)))
          : output(plan);
    }
    Advisor advisor = AdviceTools.advisor(visit);
    Plan plan =
        input
            .table()
            .map(visit.lakehouse()::table)
            .map(
                table ->
                    advisor.plan(
                        table,
                        verify ? Verification.ofFiles(table, visit) : CollectOptions.PROFILE,
                        AdviceTools.sampling(sample, table, visit),
                        request,
                        visit.call()))
            .orElseGet(
                () ->
                    advisor.plan(
                        ArtifactFile.read(
                            WorkloadFiles.one(
                                input.artifact().orElseThrow(),
                                visit.config().advice(),
                                visit.call().caller()),
                            visit.call().heap()),
                        request));
    return markdown ? Output.document(plan.summary(), Markdown.of(plan)) : output(plan);
  }

  private static Output output(Plan plan) {
    return new Output(
        plan.summary(),
        Optional.of(plan.engine()),
        plan.actions().stream()
            .map(action -> new Step(Optional.empty(), action, Optional.empty()))
            .toList(),
        plan.rejected(),
        plan.scenarios(),
        Optional.of(plan.queries()).filter(kinds -> !kinds.isEmpty()),
        plan.sample(),
        plan.questions(),
        Optional.of(plan.workload()),
        Optional.of(plan.assumptions()),
        Optional.empty(),
        Optional.empty());
  }

  private static Output output(NamespacePlan plan) {
    return new Output(
        plan.summary(),
        Optional.empty(),
        plan.picks().stream()
            .map(
                pick ->
                    new Step(Optional.of(pick.table()), pick.action(), Optional.of(pick.after())))
            .toList(),
        List.of(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        List.of(),
        Optional.empty(),
        Optional.empty(),
        Optional.of(plan.unplanned()).filter(names -> !names.isEmpty()),
        Optional.empty());
  }
}
