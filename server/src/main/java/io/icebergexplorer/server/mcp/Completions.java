package io.icebergexplorer.server.mcp;

import io.icebergexplorer.tools.files.KeptFiles;
import io.modelcontextprotocol.server.McpAsyncServerExchange;
import io.modelcontextprotocol.server.McpServerFeatures.AsyncCompletionSpecification;
import io.modelcontextprotocol.spec.McpSchema.CompleteReference;
import io.modelcontextprotocol.spec.McpSchema.CompleteRequest;
import io.modelcontextprotocol.spec.McpSchema.CompleteResult;
import io.modelcontextprotocol.spec.McpSchema.PromptReference;
import io.modelcontextprotocol.spec.McpSchema.ResourceReference;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import reactor.core.publisher.Mono;

/** Completes table names, in prompts and in resource URIs. */
record Completions(TableDirectory directory) {
  /** The protocol's limit. */
  private static final int MOST = 100;

  List<AsyncCompletionSpecification> all() {
    return Stream.<CompleteReference>concat(
            Prompts.WORKFLOWS.stream()
                .map(workflow -> PromptReference.builder(workflow.name()).build()),
            Stream.concat(
                    Stream.of(Resources.TABLE_TEMPLATE),
                    Stream.of(KeptFiles.values()).map(FileResources::template))
                .map(ResourceReference::new))
        .map(reference -> new AsyncCompletionSpecification(reference, this::complete))
        .toList();
  }

  private Mono<CompleteResult> complete(McpAsyncServerExchange exchange, CompleteRequest request) {
    Mono<List<String>> names =
        request.argument().name().equals(Prompts.TABLE)
            ? directory.names(RequestContext.of(exchange).identity())
            : Mono.just(List.of());
    return names.map(all -> matching(all, request.argument().value().toLowerCase(Locale.ROOT)));
  }

  /** Names that start with what was typed come before those that only contain it. */
  private static CompleteResult matching(List<String> names, String typed) {
    List<String> found =
        names.stream()
            .filter(name -> name.toLowerCase(Locale.ROOT).contains(typed))
            .sorted(Comparator.comparing(name -> !name.toLowerCase(Locale.ROOT).startsWith(typed)))
            .toList();
    return new CompleteResult(
        new CompleteResult.CompleteCompletion(
            found.stream().limit(MOST).toList(), found.size(), found.size() > MOST));
  }
}
