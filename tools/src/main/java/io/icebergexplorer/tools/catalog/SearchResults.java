package io.icebergexplorer.tools.catalog;

import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.joining;

import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.History;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Sql;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.semantic.Meaning;
import io.icebergexplorer.tools.semantic.SemanticModels;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.iceberg.Schema;

/**
 * The tables that a search found, best first. Nothing is kept between calls, so each caller
 * searches just what they may see now.
 *
 * @param note what could not be searched; each sentence starts with a space
 */
record SearchResults(List<TableSearch.Hit> hits, Map<TableName, Meaning> meanings, String note) {
  private static final int MOST_MATCHES = 4;
  private static final int MOST_CONTENDERS = 3;
  private static final int MOST_COLUMNS = 40;
  private static final int ROOM_FOR_NAMES = 2000;

  /** What a table's entry gains in a search. */
  record Details(
      @Description("Where the words were found, the best first.") List<String> matched,
      @Description("Names and types, for the best few tables unless they are wide.")
          Optional<List<String>> columns,
      @Description("From the semantic model, for the best few tables.")
          Optional<String> instructions) {}

  /** {@code keep} may rule a table out by its schema. */
  static SearchResults of(
      String words, List<TableName> tables, Predicate<Schema> keep, Visit visit) {
    TableSearch search = new TableSearch(words);
    // Where there are too many to load, those whose names match come first.
    List<TableName> opened =
        tables.stream()
            .sorted(Comparator.comparing(name -> search.matches(name).isEmpty()))
            .limit(TableOutline.MOST_PER_CALL)
            .toList();
    SemanticModels models = new SemanticModels(visit);
    Map<TableName, Meaning> meanings = models.meanings(opened);
    Map<TableName, List<TableSearch.Text>> matches = new ConcurrentHashMap<>();
    AtomicInteger failed = new AtomicInteger();
    Parallel.forEach(
        visit.call().cancellation(),
        opened,
        Parallel.REQUESTS,
        name -> {
          try {
            TableOutline table = TableOutline.of(visit.lakehouse().glance(name, History.CURRENT));
            matches.put(
                name,
                keep.test(table.schema())
                    ? search.matches(table, meanings.getOrDefault(name, Meaning.NONE))
                    : List.of());
          } catch (ExplorerException e) {
            visit.call().cancellation().check();
            failed.incrementAndGet();
            matches.put(name, search.matches(name));
          }
        });
    List<TableSearch.Hit> hits = search.rank(matches);
    List<String> missing = search.missingFrom(matches.values());
    return new SearchResults(
        hits,
        meanings,
        (hits.isEmpty() || missing.isEmpty()
                ? ""
                : " Not found: "
                    + Words.list(missing, 8)
                    + ". Values in rows are not searched, so try a more general word.")
            + (opened.size() == tables.size()
                ? ""
                : " Only "
                    + Words.number(opened.size())
                    + " were searched; name a namespace to reach the rest.")
            + (failed.get() == 0
                ? ""
                : " "
                    + Words.count(failed.get(), "table")
                    + " could not be loaded, so only the name was searched.")
            + (hits.isEmpty() || search.missesMost(hits.get(0)) ? others(tables, hits) : "")
            + models.note());
  }

  /** A model knows that birdstrikes are about planes and animals, which no stem can tell. */
  private static String others(List<TableName> tables, List<TableSearch.Hit> hits) {
    List<TableName> others = new ArrayList<>(tables);
    hits.forEach(hit -> others.remove(hit.name()));
    String names =
        others.stream()
            .collect(
                groupingBy(
                    name ->
                        new NamespaceName(name.catalog(), name.namespace(), name.showsCatalog()),
                    LinkedHashMap::new,
                    Collectors.mapping(name -> Sql.name(name.name()), joining(", "))))
            .entrySet()
            .stream()
            .map(namespace -> namespace.getKey() + " has " + namespace.getValue())
            .collect(joining("; "));
    return names.isEmpty() || names.length() > ROOM_FOR_NAMES ? "" : " Besides, " + names + ".";
  }

  /**
   * Whether a hit may well be the table that is wanted, so that its columns are worth their tokens.
   */
  boolean isContender(TableSearch.Hit hit) {
    return hits.indexOf(hit) < MOST_CONTENDERS && hit.score() >= hits.get(0).score() / 3;
  }

  static List<String> matchingColumns(TableSearch.Hit hit) {
    return hit.matches().stream()
        .flatMap(text -> text.column().stream())
        .distinct()
        .limit(MOST_MATCHES)
        .toList();
  }

  /** With a schema, it says enough to write SQL without another call. */
  Details details(TableSearch.Hit hit, Optional<Schema> schema) {
    return new Details(
        hit.matches().stream().map(TableSearch.Text::label).distinct().limit(MOST_MATCHES).toList(),
        schema
            .map(ColumnDescription::of)
            .filter(columns -> columns.size() <= MOST_COLUMNS)
            .map(
                columns ->
                    columns.stream()
                        .map(column -> Words.shorten(column.name() + " " + column.type(), 120))
                        .toList()),
        schema.flatMap(
            any -> meanings.getOrDefault(hit.name(), Meaning.NONE).notes().instructions()));
  }
}
