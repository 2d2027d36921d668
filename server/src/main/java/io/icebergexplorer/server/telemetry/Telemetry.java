package io.icebergexplorer.server.telemetry;

import com.google.common.base.Suppliers;
import io.icebergexplorer.call.FairSlots;
import io.icebergexplorer.config.TelemetryConfig;
import io.opentelemetry.api.OpenTelemetry;
import io.opentelemetry.api.common.AttributeKey;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.metrics.DoubleHistogram;
import io.opentelemetry.api.metrics.LongCounter;
import io.opentelemetry.api.metrics.Meter;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.common.CompletableResultCode;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;

/** The server's instruments. Without a config for them they do nothing. */
public final class Telemetry implements AutoCloseable {
  static final String PREFIX = "iceberg_explorer.";

  private static final long SECONDS_TO_FLUSH = 2;

  /** In seconds, as OpenTelemetry's conventions for MCP advise. */
  private static final List<Double> BUCKETS =
      List.of(0.01, 0.02, 0.05, 0.1, 0.2, 0.5, 1.0, 2.0, 5.0, 10.0, 30.0, 60.0, 120.0, 300.0);

  private static final Attributes BUSY =
      Attributes.of(AttributeKey.stringKey(PREFIX + "state"), "busy");
  private static final Attributes WAITING =
      Attributes.of(AttributeKey.stringKey(PREFIX + "state"), "waiting");

  /** What each request reports to. */
  record Instruments(
      Tracer tracer,
      DoubleHistogram duration,
      DoubleHistogram queueWait,
      LongCounter queries,
      LongCounter bytes,
      LongCounter requests) {}

  private final Meter meter;
  private final Instruments instruments;
  private final Runnable flush;

  private Telemetry(OpenTelemetry api, Runnable flush) {
    this.meter = api.getMeter("io.icebergexplorer");
    this.flush = flush;
    this.instruments =
        new Instruments(
            api.getTracer("io.icebergexplorer"),
            seconds("mcp.server.operation.duration", "The time from a request to its result"),
            seconds(PREFIX + "queue.wait", "The time that a call waited for its turn"),
            counter("queries", "{query}", "Queries that have ended"),
            counter("fetched.bytes", "By", "Bytes read from storage, or by a remote engine"),
            counter("fetched.requests", "{request}", "Requests to storage"));
  }

  public static Telemetry start(Optional<TelemetryConfig> config, String version) {
    if (config.isEmpty()) {
      return new Telemetry(OpenTelemetry.noop(), () -> {});
    }
    OpenTelemetrySdk sdk = OtlpExport.start(config.get(), version);
    Supplier<CompletableResultCode> shutdown = Suppliers.memoize(sdk::shutdown);
    return new Telemetry(sdk, () -> shutdown.get().join(SECONDS_TO_FLUSH, TimeUnit.SECONDS));
  }

  /**
   * Starts the span of a request.
   *
   * @param traceContext gives the client's {@code traceparent} and {@code tracestate}
   */
  public RequestTrace trace(
      String method, String caller, Function<String, Optional<String>> traceContext) {
    return new RequestTrace(instruments, method, caller, traceContext);
  }

  /** Reports, at each export, how many hold one of these places and how many wait for one. */
  public void watch(String name, String description, Supplier<FairSlots.Load> places) {
    meter
        .gaugeBuilder(PREFIX + name)
        .setDescription(description)
        .ofLongs()
        .buildWithCallback(
            gauge -> {
              FairSlots.Load load = places.get();
              gauge.record(load.busy(), BUSY);
              gauge.record(load.waiting(), WAITING);
            });
  }

  /** Sends what is left, but does not wait long for a collector that is down. */
  @Override
  public void close() {
    flush.run();
  }

  private DoubleHistogram seconds(String name, String description) {
    return meter
        .histogramBuilder(name)
        .setUnit("s")
        .setDescription(description)
        .setExplicitBucketBoundariesAdvice(BUCKETS)
        .build();
  }

  private LongCounter counter(String name, String unit, String description) {
    return meter.counterBuilder(PREFIX + name).setUnit(unit).setDescription(description).build();
  }
}
