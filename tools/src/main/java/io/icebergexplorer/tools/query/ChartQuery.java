package io.icebergexplorer.tools.query;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonInclude;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.chart.Chart;
import io.icebergexplorer.chart.ChartBuilder;
import io.icebergexplorer.chart.ChartImage;
import io.icebergexplorer.chart.ChartKind;
import io.icebergexplorer.chart.ChartRequest;
import io.icebergexplorer.chart.ChartSummary;
import io.icebergexplorer.chart.Histogram;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.QueryRequest;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.report.Warning;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import io.icebergexplorer.tools.files.Illustrated;
import io.icebergexplorer.tools.files.KeptFiles;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Optional;

final class ChartQuery implements Tool<ChartQuery.Input, ChartQuery.Output> {
  private static final String NAME = "chart_query";

  record Input(
      @Description("One SELECT, as for run_query. Aliases label the axes, so put units in them.")
          Optional<String> sql,
      @Description(SqlOrPlan.PLAN_ID) Optional<String> planId,
      @Description(
              "Default: bar for names, else line. A histogram bins and counts raw values itself.")
          Optional<ChartKind> kind,
      @Description("A column. Default: the first.") Optional<String> x,
      @Description("One or more numeric columns. Default: those after x.") Optional<List<String>> y,
      @Description("A column whose values each get a colour.") Optional<String> series,
      Optional<String> title,
      @Description("Default: true for area, false for bar.") Optional<Boolean> stacked,
      @Description("As for run_query; the intervals are drawn.") Optional<Boolean> approximate,
      @Description(QueryTools.MAX_BYTES) Optional<Long> maxBytes) {}

  record Output(
      @Masking(Masking.Level.OWN_SECRETS) String summary,
      @Description("An offline page, for the user to open. Absent for a remote client.")
          @Masking(Masking.Level.NOTHING)
          Optional<String> path,
      @Description("The picture as a file, likewise.") @Masking(Masking.Level.NOTHING)
          Optional<String> imagePath,
      @Description("The page as an MCP resource. Too large to read into a conversation.")
          @Masking(Masking.Level.NOTHING)
          String uri,
      Price price,
      Cost read,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) List<Warning> warnings,
      @JsonIgnore Optional<String> png)
      implements Result, Illustrated {}

  /** {@code remarks} are sentences for the summary. */
  private record Drawn(Chart chart, Answer answer, List<String> remarks) {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        NAME,
        "Draws a SELECT's rows, up to 50,000, as a picture and an offline page; priced and gated as run_query is. Give the user its path.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    SqlOrPlan query = new SqlOrPlan(input.sql(), input.planId());
    Drawn drawn = SqlOrPlan.forTool(NAME, () -> draw(query, input, visit));
    Chart chart = drawn.chart();
    Optional<byte[]> png = ChartImage.png(chart);
    KeptFiles.Saved page =
        KeptFiles.CHART.save(
            visit, chart.title(), "html", draft -> Files.writeString(draft, chart.asPage()));
    Optional<String> imagePath =
        png.filter(any -> page.path().isPresent())
            .flatMap(
                bytes ->
                    KeptFiles.CHART
                        .save(visit, chart.title(), "png", draft -> Files.write(draft, bytes))
                        .path());
    List<String> sentences =
        new ArrayList<>(List.of(ChartSummary.drew(chart) + QueryResult.origin(drawn.answer())));
    sentences.addAll(chart.notes());
    sentences.add(ChartSummary.extremes(chart));
    sentences.addAll(drawn.remarks());
    sentences.add("The page is " + page.place() + ".");
    if (png.isEmpty()) {
      sentences.add(
          "There is no picture, since the server's Java has no fonts: install fontconfig and a font such as DejaVu there.");
    }
    Answer answer = drawn.answer();
    return new Output(
        String.join(" ", sentences),
        page.path(),
        imagePath,
        page.uri(),
        answer.price(),
        answer.read(),
        QueryResult.warningsOnMeaning(answer),
        png.map(Base64.getEncoder()::encodeToString));
  }

  private static Drawn draw(SqlOrPlan query, Input input, Visit visit) {
    ChartRequest request =
        new ChartRequest(
            input.kind(),
            input.x(),
            input.y().orElse(List.of()),
            input.series(),
            input.title(),
            input.stacked());
    if (input.kind().equals(Optional.of(ChartKind.HISTOGRAM))) {
      if (input.approximate().orElse(false)) {
        throw ErrorCode.INVALID_ARGUMENT.error(
            "A histogram counts every row. For an estimate, count by a rounded value with GROUP BY, and give kind bar.");
      }
      Histogram histogram = new Histogram(request);
      Answer answer = query.runInto(visit.queries(), input.maxBytes(), histogram);
      return new Drawn(histogram.chart(), answer, List.of(histogram.facts()));
    }
    Answer answer =
        query.run(
            visit.queries(),
            sql ->
                new QueryRequest(sql, input.maxBytes(), Optional.empty())
                    .approximate(input.approximate().orElse(false)),
            input.maxBytes(),
            ChartBuilder.ROWS);
    ChartBuilder builder = new ChartBuilder(request, answer.outcome(), visit.config().timeZone());
    return new Drawn(builder.build(), answer, builder.remarks());
  }
}
