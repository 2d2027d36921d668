/** Traces and metrics for the server's operator, through OpenTelemetry. */
@NullMarked
package io.icebergexplorer.server.telemetry;

import org.jspecify.annotations.NullMarked;
