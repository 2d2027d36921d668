package io.icebergexplorer.server.catalogs;

import static java.util.Objects.requireNonNullElse;
import static org.assertj.core.api.Assertions.assertThat;

import io.icebergexplorer.testkit.catalogs.Readings;
import io.icebergexplorer.testkit.http.StubReply;
import io.icebergexplorer.testkit.mcp.McpTestClient;
import io.icebergexplorer.testkit.s3.FakeS3;
import io.icebergexplorer.testkit.s3.Fault;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.iceberg.FileScanTask;
import org.apache.iceberg.TableScan;
import org.apache.iceberg.expressions.Expressions;
import org.apache.iceberg.rest.requests.PlanTableScanRequest;
import org.apache.iceberg.rest.requests.PlanTableScanRequestParser;
import org.apache.iceberg.rest.responses.FetchScanTasksResponse;
import org.apache.iceberg.rest.responses.FetchScanTasksResponseParser;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A catalog that hides its manifests, plans in the background and vends keys only with a plan. */
@Tag("slow")
class ServerPlanningTest extends Fixture {
  private final Map<String, FileScanTask> tasks = new ConcurrentHashMap<>();
  private final AtomicInteger polls = new AtomicInteger();
  private volatile String status = "completed";

  @BeforeEach
  void demandPlanning() {
    s3.inject(request -> request.key().contains("/metadata/") ? new Fault.Status(403) : Fault.NONE);
    s3.addKey("with-the-plan");
    Map<String, String> table = new HashMap<>(s3.clientProperties("opens-nothing"));
    table.put("scan-planning-mode", "server");
    catalog.answer(
        request ->
            switch (request.method() + request.path().replaceFirst(".*/readings", " ")) {
              case "POST /plan" -> submit(PlanTableScanRequestParser.fromJson(request.body()));
              case "GET /plan/1" ->
                  polls.incrementAndGet() == 1
                      ? StubReply.json("{'status': 'submitted'}")
                      : result();
              case "POST /tasks" ->
                  StubReply.of(
                      200,
                      FetchScanTasksResponseParser.toJson(
                          FetchScanTasksResponse.builder(LAKE.table().specs())
                              .withFileScanTasks(
                                  List.of(tasks.get(request.json().get("plan-task").asText())))
                              .build()));
              default -> LAKE.answer(request, table);
            });
  }

  @Test
  void readsThePlannedFilesWithTheirDeletes() {
    McpTestClient client = serve(config());
    Readings.verify(client, TABLE);
    assertThat(
            client
                .call(
                    "run_query",
                    "sql",
                    "SELECT count(*) FROM "
                        + TABLE
                        + " AT (VERSION => "
                        + LAKE.table().currentSnapshot().parentId()
                        + ")")
                .get("rows"))
        .hasToString("[[9000]]");
    assertThat(s3.requests()).allMatch(exchange -> exchange.status() == 206);
    assertThat(catalog.requests()).noneMatch(request -> request.method().equals("DELETE"));
  }

  @Test
  void sendsAFilterThatLosesNoRow() {
    McpTestClient planned = serve(config());
    Map<String, List<Integer>> filesAndRows =
        Map.of(
            "day = DATE '2025-01-02'", List.of(1, 3000),
            "day >= '2025-01-01 12:00:00'::TIMESTAMP", List.of(2, 6000),
            "id < 3000 OR site LIKE 'west%'", List.of(2, 5990),
            "site NOT IN ('north', 'x') AND id % 2 = 0", List.of(2, 3000),
            "id > 99999999999 OR site IS NULL", List.of(0, 0));
    filesAndRows.forEach(
        (filter, expected) -> {
          int rows =
              planned
                  .call("run_query", "sql", "SELECT count(*) FROM " + TABLE + " WHERE " + filter)
                  .at("/rows/0/0")
                  .asInt();
          assertThat(List.of(tasks.size(), rows)).as(filter).isEqualTo(expected);
        });
    assertThat(catalog.requests())
        .anyMatch(request -> request.body().contains("\"value\":\"2025-01-02\""));
  }

  @Test
  void aFailedPlanIsACodedError() {
    status = "failed";
    assertThat(serve(config()).error("run_query", "sql", Readings.query(TABLE)))
        .startsWith("unavailable:")
        .contains("Out of workers");
  }

  private StubReply submit(PlanTableScanRequest request) {
    tasks.clear();
    TableScan scan =
        LAKE.table()
            .newScan()
            .useSnapshot(request.snapshotId())
            .filter(requireNonNullElse(request.filter(), Expressions.alwaysTrue()))
            .includeColumnStats(request.statsFields());
    scan.planFiles().forEach(task -> tasks.put("task" + tasks.size(), task));
    return StubReply.json("{'status': 'submitted', 'plan-id': '1'}");
  }

  private StubReply result() {
    return StubReply.json("{'status': '" + status + "'}")
        .edit(
            result -> {
              if (status.equals("failed")) {
                result
                    .putObject("error")
                    .put("message", "Out of workers")
                    .put("type", "Busy")
                    .put("code", 500);
                return;
              }
              tasks.keySet().forEach(result.putArray("plan-tasks")::add);
              result
                  .putArray("storage-credentials")
                  .addObject()
                  .put("prefix", "s3")
                  .putObject("config")
                  .put("s3.access-key-id", "with-the-plan")
                  .put("s3.secret-access-key", FakeS3.SECRET_KEY);
            });
  }
}
