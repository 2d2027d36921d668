package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.export.ExportFormat;
import io.icebergexplorer.query.export.ExportSink;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.files.KeptFiles;
import io.icebergexplorer.tools.files.ResourceParts;
import java.nio.file.Files;
import java.util.List;
import java.util.Optional;

final class ExportQuery implements Tool<ExportQuery.Input, ExportQuery.Output> {
  private static final String NAME = "export_query";

  record Input(
      @Description("One SELECT, as for run_query.") Optional<String> sql,
      @Description(SqlOrPlan.PLAN_ID) Optional<String> planId,
      @Description("Default: csv.") Optional<ExportFormat> format,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes) {}

  record Output(
      String summary,
      @Description("The file, for the user to open. Absent for a remote client.")
          @Masking(Masking.Level.NOTHING)
          Optional<String> path,
      @Description("The same as an MCP resource.") @Masking(Masking.Level.NOTHING) String uri,
      long rowCount,
      @Description("The file's size.") long bytes,
      Price price,
      Cost read,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Warning> warnings)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        NAME,
        "Writes all rows of a SELECT to a new CSV, Parquet or JSON Lines file for the user, priced and gated as run_query is. The server names the file; give the user its path.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    SqlOrPlan query = new SqlOrPlan(input.sql(), input.planId());
    ExportFormat format = input.format().orElse(ExportFormat.CSV);
    ExportSink<KeptFiles.Saved> sink =
        new ExportSink<>(
            format,
            visit.config().limits().exportBytes(),
            visit.call().cancellation(),
            (file, tables) ->
                KeptFiles.EXPORT.save(
                    visit,
                    tables.stream().findFirst().orElse(""),
                    format.extension(),
                    draft -> Files.move(file, draft)));
    Answer answer =
        SqlOrPlan.forTool(NAME, () -> query.runInto(visit.queries(), input.maxBytes(), sink));
    ExportSink.Exported<KeptFiles.Saved> exported = sink.exported();
    KeptFiles.Saved saved = exported.place();
    return new Output(
        exported.inWords(saved.place())
            + QueryResult.origin(answer)
            + exported.masking()
            + ResourceParts.howToRead(exported.bytes())
                .filter(how -> saved.path().isEmpty())
                .map(how -> " " + how)
                .orElse(""),
        saved.path(),
        saved.uri(),
        exported.rows(),
        exported.bytes(),
        answer.price(),
        answer.read(),
        QueryResult.warningsOnMeaning(answer));
  }
}
