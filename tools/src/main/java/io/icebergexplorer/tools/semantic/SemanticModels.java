package io.icebergexplorer.tools.semantic;

import static java.util.stream.Collectors.joining;

import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Words;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;

/** The config's semantic models. They are read on each call, so an edit needs no restart. */
public final class SemanticModels {
  /** What {@code check} says of a file. */
  public record FileCheck(String contents, List<String> problems) {}

  private final Visit visit;
  private final List<SemanticModel> models = new ArrayList<>();
  private int unreadable;

  public SemanticModels(Visit visit) {
    this.visit = visit;
    for (Path file : visit.config().semanticModels()) {
      try {
        models.addAll(OssieFile.read(file));
      } catch (ExplorerException e) {
        unreadable++;
      }
    }
  }

  public static FileCheck check(Path file, Visit visit) {
    List<SemanticModel> models;
    try {
      models = OssieFile.read(file);
    } catch (ExplorerException e) {
      return new FileCheck("", List.of(e.getMessage()));
    }
    return new FileCheck(
        models.stream()
            .map(
                model ->
                    "%s has %s, %s and %s"
                        .formatted(
                            model.name(),
                            Words.count(model.datasets().size(), "dataset"),
                            Words.count(model.relationships().size(), "relationship"),
                            Words.count(model.metrics().size(), "metric")))
            .collect(joining("; ")),
        models.stream()
            .flatMap(model -> new ModelBinder(model, visit).problems().stream())
            .toList());
  }

  /** The meaning of those of these tables that a model describes. */
  public Map<TableName, Meaning> meanings(List<TableName> tables) {
    Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    tables.forEach(table -> names.add(table.name()));
    Predicate<SemanticModel.Dataset> wanted =
        dataset ->
            ModelBinder.tablePath(dataset)
                .filter(path -> names.contains(path.get(path.size() - 1)))
                .isPresent();
    Map<TableName, Meaning> meanings = new HashMap<>();
    for (SemanticModel model : models) {
      if (model.datasets().stream().anyMatch(wanted)) {
        new ModelBinder(model, visit)
            .meanings(wanted)
            .forEach((table, meaning) -> meanings.merge(table, meaning, Meaning::plus));
      }
    }
    return meanings;
  }

  public Meaning meaning(TableName table) {
    return meanings(List.of(table)).getOrDefault(table, Meaning.NONE);
  }

  /**
   * A sentence that starts with a space, if a file is broken. Its fault could quote what the caller
   * may not see.
   */
  public String note() {
    return unreadable == 0
        ? ""
        : " "
            + Words.count(unreadable, "semantic model file")
            + " cannot be read, so some business meaning is missing; `iceberg-explorer check` says why.";
  }
}
