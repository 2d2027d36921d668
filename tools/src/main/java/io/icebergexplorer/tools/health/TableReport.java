package io.icebergexplorer.tools.health;

import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.health.collect.CollectOptions;
import io.icebergexplorer.health.collect.Collector;
import io.icebergexplorer.health.model.Artifact;
import io.icebergexplorer.health.model.Overview;
import io.icebergexplorer.health.report.HtmlReport;
import io.icebergexplorer.text.ByteSizes;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.files.KeptFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.util.Optional;

final class TableReport implements Tool<TableReport.Input, TableReport.Output> {

  record Input(@Description(TableArguments.TABLE) String table) {}

  record Output(
      String summary,
      @Description("The file, for the user to open. Absent for a remote client.")
          @Masking(Masking.Level.NOTHING)
          Optional<String> path,
      @Description("The same as an MCP resource. Too large to read into a conversation.")
          @Masking(Masking.Level.NOTHING)
          String uri)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "table_report",
        "Writes an offline HTML report on a table for a person to look at: snapshot graph, manifests, findings and charts. Give the user its path; for the figures call profile. Reads no data.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Artifact artifact =
        Collector.collect(
            visit.lakehouse().table(input.table()),
            CollectOptions.REPORT,
            visit.config().health(),
            visit.call());
    ByteArrayOutputStream html = new ByteArrayOutputStream();
    try {
      HtmlReport.write(
          artifact, TableReports.plan(artifact, Optional.of(visit), visit.config()), html);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    KeptFiles.Saved saved =
        KeptFiles.REPORT.save(
            visit,
            artifact.table().name(),
            "html",
            draft -> Files.write(draft, html.toByteArray()));
    return new Output(
        "Wrote the report on "
            + artifact.table().name()
            + " ("
            + ByteSizes.format(html.size())
            + ") to "
            + saved.place()
            + ". "
            + Overview.verdict(artifact),
        saved.path(),
        saved.uri());
  }
}
