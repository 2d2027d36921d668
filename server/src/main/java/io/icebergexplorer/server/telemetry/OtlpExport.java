package io.icebergexplorer.server.telemetry;

import io.icebergexplorer.config.TelemetryConfig;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.text.Words;
import io.opentelemetry.exporter.otlp.http.metrics.OtlpHttpMetricExporter;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.metrics.SdkMeterProvider;
import io.opentelemetry.sdk.metrics.export.MetricExporter;
import io.opentelemetry.sdk.metrics.export.PeriodicMetricReader;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.export.SpanExporter;
import java.util.UUID;
import java.util.logging.LogRecord;
import java.util.logging.StreamHandler;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sets up OpenTelemetry's SDK from our config alone, so that no stray OTEL_ variable starts an
 * export.
 */
final class OtlpExport {
  private static final Logger LOG = LoggerFactory.getLogger(OtlpExport.class);

  /** Held here, since Java forgets the settings of a logger that nothing refers to. */
  @SuppressWarnings("UnusedVariable")
  private static final java.util.logging.Logger SDK_LOG = sdkLog();

  private OtlpExport() {}

  static OpenTelemetrySdk start(TelemetryConfig config, String version) {
    Resource resource =
        Resource.getDefault().toBuilder()
            .put("service.name", config.serviceName())
            .put("service.version", version)
            .put("service.instance.id", UUID.randomUUID().toString())
            .build();
    SpanExporter spans =
        OtlpHttpSpanExporter.builder()
            .setEndpoint(config.otlpEndpoint() + "/v1/traces")
            .setHeaders(config::headers)
            .build();
    MetricExporter metrics =
        OtlpHttpMetricExporter.builder()
            .setEndpoint(config.otlpEndpoint() + "/v1/metrics")
            .setHeaders(config::headers)
            .build();
    return OpenTelemetrySdk.builder()
        .setTracerProvider(
            SdkTracerProvider.builder()
                .setResource(resource)
                .addSpanProcessor(BatchSpanProcessor.builder(spans).build())
                .build())
        .setMeterProvider(
            SdkMeterProvider.builder()
                .setResource(resource)
                .registerMetricReader(
                    PeriodicMetricReader.builder(metrics).setInterval(config.interval()).build())
                .build())
        .build();
  }

  /** Sends the SDK's complaints through our log, which masks secrets, as one line each. */
  private static java.util.logging.Logger sdkLog() {
    java.util.logging.Logger log = java.util.logging.Logger.getLogger("io.opentelemetry");
    log.setUseParentHandlers(false);
    log.addHandler(
        new StreamHandler() {
          @Override
          public synchronized void publish(LogRecord entry) {
            LOG.warn(
                "Telemetry: {}{}",
                Words.shorten(Words.visibleOnOneLine(getFormatter().formatMessage(entry)), 500),
                entry.getThrown() == null
                    ? ""
                    : " (" + ExplorerException.rootMessage(entry.getThrown()) + ")");
          }
        });
    return log;
  }
}
