package io.icebergexplorer.config;

import io.icebergexplorer.error.Secrets;
import java.net.URI;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/**
 * Where traces and metrics go.
 *
 * @param otlpEndpoint a collector's address for OTLP over HTTP, without {@code /v1/traces}
 * @param interval between two exports of the metrics
 */
public record TelemetryConfig(
    URI otlpEndpoint, Map<String, String> headers, String serviceName, Duration interval) {
  static Optional<TelemetryConfig> read(ConfigObject telemetry) {
    Map<String, String> headers = telemetry.textMap("headers");
    headers.forEach(
        (name, value) -> {
          if (Secrets.isSecretKey(name)) {
            Secrets.remember(value);
          }
          if (!name.matches("[\\w-]+") || !value.matches("[ -~]*")) {
            telemetry.problem(
                "headers." + name, "cannot be sent as a header: use ASCII, on one line");
          }
        });
    String serviceName = telemetry.text("service_name").orElse("iceberg-explorer");
    Duration interval = Duration.ofSeconds(telemetry.count("interval_seconds", 60, 1));
    return telemetry
        .url("otlp_endpoint")
        .map(url -> URI.create(url.toString().replaceFirst("/v1/(traces|metrics)$", "")))
        .map(url -> new TelemetryConfig(url, headers, serviceName, interval));
  }

  /** Without the headers, which hold secrets. */
  @Override
  public String toString() {
    return Secrets.redact(otlpEndpoint.toString());
  }
}
