package io.icebergexplorer.tools.semantic;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;
import static org.apache.iceberg.types.Types.NestedField.required;

import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.Relation;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.error.Nearest;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.query.check.SqlParser;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Resolves a model's references against the catalog as the caller sees it. What does not resolve is
 * left out, so a model shows nothing of a table or column that the caller may not see.
 */
final class ModelBinder {
  private final SemanticModel model;
  private final Visit visit;
  private final Map<String, Optional<BoundDataset>> datasets =
      new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, ParsedExpression> parsed = new HashMap<>();
  private final Map<String, ExplorerException> unparsed = new HashMap<>();
  private final Set<String> problems = new LinkedHashSet<>();

  ModelBinder(SemanticModel model, Visit visit) {
    this.model = model;
    this.visit = visit;
    List<String> expressions = new ArrayList<>();
    Stream.concat(
            model.datasets().stream().flatMap(dataset -> dataset.fields().stream()),
            model.metrics().stream())
        .map(SemanticModel.Definition::sql)
        .distinct()
        .forEach(
            sql ->
                ParsedExpression.ofName(sql)
                    .ifPresentOrElse(name -> parsed.put(sql, name), () -> expressions.add(sql)));
    visit.queries().parsing(session -> parse(expressions, new SqlParser(session)));
  }

  /** The parts of a source's name, unless it is a query. */
  static Optional<List<String>> tablePath(SemanticModel.Dataset dataset) {
    return dataset.source().matches("(?is)\\(?\\s*(select|with)\\s.*")
        ? Optional.empty()
        : Sql.parsePath(dataset.source().replace("`", ""));
  }

  /** What the datasets that pass the test say of their tables. */
  Map<TableName, Meaning> meanings(Predicate<SemanticModel.Dataset> wanted) {
    List<SemanticModel.Dataset> chosen = model.datasets().stream().filter(wanted).toList();
    List<Optional<Relation>> tables =
        Parallel.map(visit.call().cancellation(), chosen, this::tryLoad);
    Map<TableName, Meaning> meanings = new HashMap<>();
    for (int i = 0; i < chosen.size(); i++) {
      SemanticModel.Dataset dataset = chosen.get(i);
      if (tables.get(i).isPresent()) {
        dataset(dataset.name())
            .ifPresent(
                bound -> meanings.merge(bound.table(), meaning(dataset, bound), Meaning::plus));
      }
    }
    return meanings;
  }

  /** One sentence for each reference that does not resolve. */
  List<String> problems() {
    meanings(dataset -> true);
    model.datasets().forEach(dataset -> dataset(dataset.name()));
    model.relationships().forEach(this::join);
    model.metrics().forEach(this::metric);
    return List.copyOf(problems);
  }

  private boolean parse(List<String> expressions, SqlParser parser) {
    for (String sql : expressions) {
      try {
        parsed.put(sql, ParsedExpression.of(sql, parser));
      } catch (ExplorerException e) {
        visit.call().cancellation().check();
        unparsed.put(sql, e);
      }
    }
    return true;
  }

  private ParsedExpression expression(SemanticModel.Definition definition) {
    return Optional.ofNullable(parsed.get(definition.sql()))
        .orElseThrow(() -> requireNonNull(unparsed.get(definition.sql())));
  }

  private Meaning meaning(SemanticModel.Dataset dataset, BoundDataset bound) {
    Notes ofModel = new Notes(Optional.empty(), List.of(), model.notes().instructions());
    return new Meaning(
        dataset.notes().alsoCalled(dataset.name(), bound.table().name()).plus(ofModel),
        key(dataset, bound, dataset.primaryKey()).orElse(List.of()),
        dataset.uniqueKeys().stream().flatMap(key -> key(dataset, bound, key).stream()).toList(),
        bound.columnNotes(),
        bound.computedFields(),
        model.relationships().stream()
            .filter(
                join ->
                    dataset.name().equalsIgnoreCase(join.from())
                        || dataset.name().equalsIgnoreCase(join.to()))
            .flatMap(join -> join(join).stream())
            .toList(),
        model.metrics().stream()
            .filter(metric -> mayUse(metric, dataset))
            .flatMap(metric -> metric(metric).stream())
            .filter(metric -> metric.tables().contains(bound.aliased()))
            .toList());
  }

  private Optional<List<String>> key(
      SemanticModel.Dataset dataset, BoundDataset bound, List<String> columns) {
    return attempt(
        "A key of " + dataset.name(), () -> columns.stream().map(bound::keyColumn).toList());
  }

  /** Spares loading the tables of a metric that names only other datasets. */
  private boolean mayUse(SemanticModel.Definition metric, SemanticModel.Dataset dataset) {
    List<ParsedExpression.Reference> names =
        Optional.ofNullable(parsed.get(metric.sql()))
            .map(ParsedExpression::references)
            .orElse(List.of());
    return names.isEmpty()
        || names.stream()
            .anyMatch(
                name ->
                    name.path().size() == 1 || name.path().get(0).equalsIgnoreCase(dataset.name()));
  }

  private Optional<Meaning.Join> join(SemanticModel.Relationship join) {
    return attempt(
        "Relationship " + join.name(),
        () -> {
          BoundDataset many = required(join.from());
          BoundDataset one = required(join.to());
          if (join.fromColumns().isEmpty()
              || join.fromColumns().size() != join.toColumns().size()) {
            throw ErrorCode.INVALID_CONFIG.error(
                "from_columns and to_columns must list as many columns, and at least one.");
          }
          String on =
              IntStream.range(0, join.fromColumns().size())
                  .mapToObj(
                      i ->
                          many.qualified(List.of(join.fromColumns().get(i)))
                              + " = "
                              + one.qualified(List.of(join.toColumns().get(i))))
                  .collect(joining(" AND "));
          return new Meaning.Join(join.name(), many.aliased(), one.aliased(), on, join.notes());
        });
  }

  private Optional<Meaning.Formula> metric(SemanticModel.Definition metric) {
    return attempt(
        "Metric " + metric.name(),
        () -> {
          Set<String> tables = new LinkedHashSet<>();
          String sql =
              expression(metric)
                  .rewrite(
                      path -> {
                        BoundDataset owner = path.size() > 1 ? required(path.get(0)) : owner(path);
                        tables.add(owner.aliased());
                        return owner.qualified(
                            path.size() > 1 ? path.subList(1, path.size()) : path);
                      });
          if (tables.isEmpty() && model.datasets().size() != 1) {
            throw ErrorCode.INVALID_CONFIG.error(
                "It names no dataset. Name one of its columns, as in COUNT(orders.id).");
          }
          return new Meaning.Formula(
              metric.name(),
              sql,
              metric.dialect(),
              tables.isEmpty()
                  ? List.of(required(model.datasets().get(0).name()).aliased())
                  : List.copyOf(tables),
              metric.notes());
        });
  }

  /** The one dataset that has a field or column of this name. */
  private BoundDataset owner(List<String> name) {
    List<BoundDataset> owners =
        model.datasets().stream()
            .flatMap(dataset -> dataset(dataset.name()).stream())
            .filter(bound -> bound.has(name))
            .toList();
    if (owners.size() != 1) {
      throw ErrorCode.NOT_FOUND.error(
          "%s a field %s. Write dataset.field."
              .formatted(
                  owners.isEmpty() ? "No dataset has" : "Several datasets have", Sql.path(name)));
    }
    return owners.get(0);
  }

  private BoundDataset required(String name) {
    List<String> names = model.datasets().stream().map(SemanticModel.Dataset::name).toList();
    return dataset(name)
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    names.stream().anyMatch(name::equalsIgnoreCase)
                        ? "Its dataset " + name + " has no table."
                        : "There is no dataset " + name + "." + Nearest.hint(name, names)));
  }

  private Optional<BoundDataset> dataset(String name) {
    return datasets.computeIfAbsent(
        name,
        unknown ->
            model.datasets().stream()
                .filter(dataset -> dataset.name().equalsIgnoreCase(name))
                .findFirst()
                .flatMap(dataset -> attempt("Dataset " + dataset.name(), () -> bind(dataset))));
  }

  private BoundDataset bind(SemanticModel.Dataset dataset) {
    Relation relation = load(dataset);
    BoundDataset bound =
        new BoundDataset(dataset, relation.name(), TableOutline.of(relation).schema());
    for (SemanticModel.Definition field : dataset.fields()) {
      attempt(
          "Field " + dataset.name() + "." + field.name(),
          () -> {
            bound.addField(field, expression(field));
            return field;
          });
    }
    return bound;
  }

  /**
   * Warms the call's tables from several threads. A failure is met again, and noted, in binding.
   */
  private Optional<Relation> tryLoad(SemanticModel.Dataset dataset) {
    try {
      return Optional.of(load(dataset));
    } catch (ExplorerException e) {
      return Optional.empty();
    }
  }

  /**
   * A source is {@code database.schema.table}, and another engine's database need not be our alias.
   */
  private Relation load(SemanticModel.Dataset dataset) {
    List<String> path =
        tablePath(dataset)
            .orElseThrow(
                () ->
                    ErrorCode.UNSUPPORTED.error(
                        "Its source is not a table's name. Save a query as a view, and name that."));
    Lakehouse lakehouse = visit.lakehouse();
    boolean foreign =
        path.size() > 2
            && lakehouse.roots().stream()
                .noneMatch(root -> root.catalog().equalsIgnoreCase(path.get(0)));
    return lakehouse
        .find(path)
        .or(() -> foreign ? lakehouse.find(path.subList(1, path.size())) : Optional.empty())
        .orElseThrow(
            () ->
                ErrorCode.NOT_FOUND.error(
                    "There is no table "
                        + Sql.path(path)
                        + ". Name it as [alias.]namespace.table."));
  }

  private <T> Optional<T> attempt(String what, Supplier<T> resolve) {
    try {
      return Optional.of(resolve.get());
    } catch (ExplorerException e) {
      visit.call().cancellation().check();
      problems.add(what + ": " + e.getMessage());
      return Optional.empty();
    }
  }
}
