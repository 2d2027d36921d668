package io.icebergexplorer.e2e.bench;

import io.icebergexplorer.text.Json;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Runs this server and its peers side by side, on the same tables behind the same slow link. */
@Command(
    name = "bench",
    mixinStandardHelpOptions = true,
    description = "Measure Iceberg Explorer against PyIceberg, ClickHouse, Trino and Spark.")
public final class Bench implements Callable<Integer> {
  enum Part {
    ANALYST,
    SPARK_SIZES,
    BYTES,
    TPCH,
    CACHED,
    LARGE,
    ESTIMATE,
    PRICING,
    LAUNCH
  }

  @Option(names = "--quick", description = "A tenth of the data and one run of each query.")
  boolean quick;

  @Option(
      names = "--only",
      split = ",",
      paramLabel = "PART",
      description = "Of: ${COMPLETION-CANDIDATES}.")
  Set<Part> parts = EnumSet.allOf(Part.class);

  @Option(
      names = "--peers",
      split = ",",
      arity = "0..1",
      paramLabel = "NAME",
      description = "Of: pyiceberg, clickhouse, trino, spark. Default: all but spark.")
  List<String> peers = List.of(Peers.PYICEBERG, Peers.CLICKHOUSE, Peers.TRINO);

  @Option(
      names = "--runs",
      paramLabel = "N",
      description = "Timed runs of each query, after one that warms up. Default: 5.")
  Integer runs;

  @Option(names = "--tpch-scale", paramLabel = "X", description = "Default: 1.")
  Double tpchScale;

  @Option(names = "--json", paramLabel = "FILE", description = "Write every figure.")
  Path json;

  @Option(names = "--chart", paramLabel = "FILE", description = "Draw the analyst's set as SVG.")
  Path chart;

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Bench())
            .registerConverter(
                Path.class, Path.of(System.getProperty("caller.folder", "."))::resolve)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .execute(args));
  }

  @Override
  public Integer call() throws Exception {
    int size = quick ? 1 : 10;
    Results results = new Results();
    try (Site site = new Site(runs != null ? runs : quick ? 1 : 5)) {
      List<Workload> workloads = new ArrayList<>();
      Events events = new Events(site, size * 2_000_000L);
      if (parts.contains(Part.ANALYST)) {
        workloads.add(events.analystSet());
      }
      SparkEvents bySpark = new SparkEvents(site, size * 2_000_000L);
      if (parts.contains(Part.SPARK_SIZES)) {
        workloads.add(bySpark.set());
      }
      if (parts.contains(Part.TPCH)) {
        workloads.add(TpchSet.of(site, tpchScale != null ? tpchScale : size / 10.0));
      }
      Events large = new Events(site, size * 20_000_000L);
      if (parts.contains(Part.LARGE) && !quick) {
        workloads.add(large.largeSet());
      }
      // One at a time, so that none works in the background while another is timed.
      for (String name :
          Stream.concat(Stream.of(Explorer.NAME), peers.stream().filter(peer -> !peer.isEmpty()))
              .filter(name -> !workloads.isEmpty())
              .toList()) {
        results.attempt(
            name,
            () -> {
              try (Contender contender =
                  name.equals(Explorer.NAME) ? new Explorer(site) : Peers.start(name, site)) {
                workloads.forEach(
                    workload ->
                        results.attempt(
                            name + ", " + workload.name(),
                            () -> workload.run(name, contender, site, results)));
              }
            });
      }
      SingleMeasures singles = new SingleMeasures(site, results);
      if (parts.contains(Part.BYTES)) {
        results.attempt("bytes", () -> new ByteMeasures(site, results).take(events, bySpark));
      }
      if (parts.contains(Part.CACHED)) {
        results.attempt("cached", () -> singles.cached(events));
      }
      if (parts.contains(Part.LARGE) && !quick) {
        results.attempt("memory", () -> singles.memory(large));
      }
      if (parts.contains(Part.ESTIMATE) && !quick) {
        results.attempt("estimate", () -> new EstimateMeasure(site, results).take(large));
      }
      if (parts.contains(Part.PRICING)) {
        results.attempt(
            "pricing", () -> singles.pricing(size * 10_000, peers.contains(Peers.PYICEBERG)));
      }
      if (parts.contains(Part.LAUNCH)) {
        results.attempt("launch", singles::launch);
      }
    }
    System.out.println(Report.markdown(results));
    if (json != null) {
      Json.MAPPER.writerWithDefaultPrettyPrinter().writeValue(json.toFile(), results);
    }
    if (chart != null) {
      Files.writeString(chart, Chart.svg(results.of(Events.ANALYST_SET)));
    }
    return results.disagreements().isEmpty() ? 0 : 1;
  }
}
