package io.icebergexplorer.server.telemetry;

import com.google.common.base.Stopwatch;
import io.icebergexplorer.call.CallObserver;
import io.icebergexplorer.call.Caller;
import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.ExplorerException;
import io.opentelemetry.api.common.Attributes;
import io.opentelemetry.api.common.AttributesBuilder;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * The spans and figures of one request, named as in OpenTelemetry's conventions for MCP. They hold
 * no SQL, argument or error text, any of which can hold a table's values.
 */
public final class RequestTrace implements CallObserver {
  private static final String ENGINE = Telemetry.PREFIX + "engine";
  private static final String KIND = Telemetry.PREFIX + "kind";
  private static final String OUTCOME = Telemetry.PREFIX + "outcome";

  private final Telemetry.Instruments instruments;
  private final String method;
  private final Span span;
  private final Stopwatch age = Stopwatch.createStarted();

  /** Those that metrics have too, so each has only a few values. */
  private final AttributesBuilder attributes = Attributes.builder();

  RequestTrace(
      Telemetry.Instruments instruments,
      String method,
      String caller,
      Function<String, Optional<String>> traceContext) {
    this.instruments = instruments;
    this.method = method;
    this.span =
        instruments
            .tracer()
            .spanBuilder(method)
            .setParent(
                W3CTraceContextPropagator.getInstance()
                    .extract(
                        Context.root(),
                        traceContext,
                        (carrier, key) -> traceContext.apply(key).orElse(null)))
            .setSpanKind(SpanKind.SERVER)
            .setAttribute("enduser.id", caller)
            .startSpan();
    attributes.put("mcp.method.name", method);
  }

  /** The name must be that of one of the server's tools. */
  public synchronized void callsTool(String name) {
    span.updateName(method + " " + name);
    attributes.put("gen_ai.operation.name", "execute_tool").put("gen_ai.tool.name", name);
  }

  /** The call has its turn now. */
  public void leftQueue(Instant joined) {
    instruments.queueWait().record(seconds(Duration.between(joined, Instant.now())));
    child("queue", joined).end();
  }

  public Caller.Answer whileAsking(Supplier<Caller.Answer> ask) {
    Span question = child("approval", Instant.now());
    try {
      Caller.Answer answer = ask.get();
      question.setAttribute(OUTCOME, answer.name().toLowerCase(Locale.ROOT));
      return answer;
    } finally {
      question.end();
    }
  }

  @Override
  public void queryEnded(CallObserver.Query query) {
    Attributes counted =
        Attributes.builder()
            .put(ENGINE, query.engine())
            .put(Telemetry.PREFIX + "verdict", query.verdict().orElse("none"))
            .put(OUTCOME, query.outcome())
            .build();
    instruments.queries().add(1, counted);
    count(
        query.fetched(),
        Attributes.builder().put(KIND, "data").put(ENGINE, query.engine()).build());
    child("query", query.start())
        .setAllAttributes(counted)
        .setAttribute(Telemetry.PREFIX + "fetched.bytes", query.fetched().bytes())
        .setAttribute(Telemetry.PREFIX + "fetched.requests", query.fetched().requests())
        .end();
  }

  @Override
  public void metadataRead(Cost fetched) {
    count(fetched, Attributes.builder().put(KIND, "metadata").build());
    span.setAttribute(Telemetry.PREFIX + "metadata.bytes", fetched.bytes());
  }

  public synchronized void toolFailed(ExplorerException failure) {
    attributes
        .put("error.type", "tool_error")
        .put(
            Telemetry.PREFIX + "error.code",
            failure.isCancellation() ? "cancelled" : failure.code().text());
    span.setStatus(StatusCode.ERROR);
  }

  /** Takes the code of a JSON-RPC error. */
  public synchronized void requestFailed(int code) {
    attributes
        .put("error.type", String.valueOf(code))
        .put("rpc.response.status_code", String.valueOf(code));
    span.setStatus(StatusCode.ERROR);
  }

  public synchronized void end() {
    Attributes all = attributes.build();
    instruments.duration().record(seconds(age.elapsed()), all);
    span.setAllAttributes(all).end();
  }

  private Span child(String name, Instant start) {
    return instruments
        .tracer()
        .spanBuilder(name)
        .setParent(Context.root().with(span))
        .setStartTimestamp(start)
        .startSpan();
  }

  private void count(Cost fetched, Attributes what) {
    instruments.bytes().add(fetched.bytes(), what);
    instruments.requests().add(fetched.requests(), what);
  }

  private static double seconds(Duration time) {
    return time.toNanos() / 1e9;
  }
}
