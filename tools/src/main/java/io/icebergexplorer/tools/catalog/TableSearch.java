package io.icebergexplorer.tools.catalog;

import com.google.common.base.Splitter;
import io.icebergexplorer.catalog.SchemaColumn;
import io.icebergexplorer.catalog.TableName;
import io.icebergexplorer.catalog.TableOutline;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.semantic.Meaning;
import io.icebergexplorer.tools.semantic.Notes;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Ranks tables by the words of a search. A word counts for more the rarer it is, and the more
 * telling its place.
 */
final class TableSearch {
  private static final int MOST_WORDS = 30;
  private static final double MISTYPED = 0.3;

  /** A table that scores less than this share of the best one is noise. */
  private static final double LEAST_SHARE = 0.15;

  /** Where a word can stand, and how much it says there of what the table holds. */
  enum Place {
    TABLE_NAME(5, true),
    TABLE_SYNONYM(4, false),
    METRIC_NAME(4, false),
    COMMENT(3, false),
    COLUMN_NAME(2.5, true),
    COLUMN_SYNONYM(2.5, false),
    NAMESPACE(1.5, true),
    DETAIL(1.2, false);

    final double weight;
    final boolean isName;

    Place(double weight, boolean isName) {
      this.weight = weight;
      this.isName = isName;
    }
  }

  /** A name or a sentence about a table. {@code label} tells the caller which. */
  record Text(Place place, Set<String> terms, String label, Optional<String> column) {}

  /** {@code matches} holds the texts that matched, the best first. */
  record Hit(TableName name, double score, List<Text> matches) {}

  private final String search;
  private final List<String> wanted;

  /**
   * Neighbouring words run together, as names write them: "zip codes" for zipcodes. Each with the
   * terms of its two words.
   */
  private final Map<String, Set<String>> compounds = new HashMap<>();

  /** The words that some table has as they are, and that are therefore no typing errors. */
  private final Set<String> known = new HashSet<>();

  TableSearch(String search) {
    this.search = Words.shorten(search, 1000);
    this.wanted = SearchTerms.of(this.search).stream().limit(MOST_WORDS).toList();
    if (wanted.isEmpty()) {
      throw ErrorCode.INVALID_ARGUMENT.error(
          "search has no word to look for. Give words such as \"late deliveries\", or use name for part of a name.");
    }
    List<String> words = words();
    for (int i = 1; i < words.size(); i++) {
      Set<String> parts = SearchTerms.of(words.get(i - 1) + " " + words.get(i));
      Set<String> together =
          SearchTerms.of(words.get(i - 1) + words.get(i).toLowerCase(Locale.ROOT));
      if (parts.size() == 2 && together.size() == 1) {
        compounds.put(together.iterator().next(), parts);
      }
    }
  }

  /** The texts that a table's name alone gives, and that match. */
  List<Text> matches(TableName name) {
    return matching(names(name));
  }

  List<Text> matches(TableOutline table, Meaning meaning) {
    List<Text> texts = names(table.name());
    table.comment().ifPresent(comment -> texts.add(text(Place.COMMENT, comment, "comment")));
    addNotes(texts, meaning.notes(), Place.TABLE_SYNONYM, Place.COMMENT, "", Optional.empty());
    for (SchemaColumn column : SchemaColumn.all(table.schema())) {
      Optional<String> name = Optional.of(column.name());
      texts.add(
          new Text(
              Place.COLUMN_NAME,
              SearchTerms.of(column.field().name()),
              "column " + column.name(),
              name));
      Optional.ofNullable(column.field().doc())
          .ifPresent(
              comment ->
                  texts.add(
                      new Text(
                          Place.DETAIL,
                          SearchTerms.of(comment),
                          "comment of " + column.name() + ": " + Words.shorten(comment, 120),
                          name)));
      addNotes(
          texts,
          meaning.ofColumn(column.field().fieldId()),
          Place.COLUMN_SYNONYM,
          Place.DETAIL,
          " of " + column.name(),
          name);
    }
    meaning.fields().forEach(field -> addFormula(texts, "field", field, Place.COLUMN_SYNONYM));
    meaning.metrics().forEach(metric -> addFormula(texts, "metric", metric, Place.METRIC_NAME));
    return matching(texts);
  }

  /** Takes the matches of every table that was searched, also of those that have none. */
  List<Hit> rank(Map<TableName, List<Text>> tables) {
    tables
        .values()
        .forEach(
            texts ->
                texts.forEach(
                    text -> wanted.stream().filter(text.terms()::contains).forEach(known::add)));
    Map<String, Double> rarity = new HashMap<>();
    for (String term : wanted) {
      double holders =
          tables.values().stream()
              .mapToDouble(
                  texts -> texts.stream().mapToDouble(text -> likeness(term, text)).max().orElse(0))
              .sum();
      rarity.put(term, Math.log(1 + tables.size() / Math.max(1, holders)));
    }
    List<Hit> hits =
        tables.entrySet().stream()
            .filter(table -> !matching(table.getValue()).isEmpty())
            .map(table -> hit(table.getKey(), matching(table.getValue()), rarity))
            .sorted(
                Comparator.comparingDouble(Hit::score)
                    .reversed()
                    .thenComparing(hit -> hit.name().toString()))
            .toList();
    return hits.stream().filter(hit -> hit.score() >= LEAST_SHARE * hits.get(0).score()).toList();
  }

  /** The words of the search that none of the tables has. */
  List<String> missingFrom(Collection<List<Text>> tables) {
    return words().stream()
        .filter(
            word -> {
              Set<String> terms = SearchTerms.of(word);
              return !terms.isEmpty()
                  && tables.stream()
                      .flatMap(List::stream)
                      .noneMatch(text -> terms.stream().anyMatch(term -> likeness(term, text) > 0));
            })
        .distinct()
        .toList();
  }

  /** Whether a table lacks more than half of the words. */
  boolean missesMost(Hit hit) {
    return 2
            * wanted.stream()
                .filter(
                    term ->
                        hit.matches().stream().anyMatch(text -> likeness(term, text) > MISTYPED))
                .count()
        < wanted.size();
  }

  private List<String> words() {
    return Splitter.onPattern("[^\\p{L}\\p{N}_]+")
        .omitEmptyStrings()
        .splitToStream(search)
        .limit(MOST_WORDS)
        .toList();
  }

  private Hit hit(TableName name, List<Text> texts, Map<String, Double> rarity) {
    double score = 0;
    int found = 0;
    for (String term : wanted) {
      double[] strengths =
          texts.stream().mapToDouble(text -> strength(term, text)).sorted().toArray();
      int last = strengths.length - 1;
      // A second place adds a little, and more add nothing, or the widest table would always win.
      score +=
          rarity.getOrDefault(term, 0.0)
              * (strengths[last] + (last > 0 ? strengths[last - 1] / 4 : 0));
      found += strengths[last] > 0 ? 1 : 0;
    }
    Comparator<Text> byWorth =
        Comparator.comparingDouble(
            text ->
                wanted.stream()
                    .mapToDouble(term -> rarity.getOrDefault(term, 0.0) * strength(term, text))
                    .sum());
    return new Hit(
        name, score * Math.sqrt(found), texts.stream().sorted(byWorth.reversed()).toList());
  }

  /** A text that holds little else is the better match: orders before orders_archive_2019. */
  private double strength(String term, Text text) {
    double covered =
        (double) text.terms().stream().filter(wanted::contains).count() / text.terms().size();
    return text.place().weight * likeness(term, text) * (1 + covered / 2);
  }

  private double likeness(String term, Text text) {
    double likeness =
        text.terms().stream()
            .mapToDouble(
                found ->
                    compounds.getOrDefault(found, Set.of()).contains(term)
                        ? 1
                        : SearchTerms.likeness(term, found, text.place().isName))
            .max()
            .orElse(0);
    return likeness == 0
            && !known.contains(term)
            && text.terms().stream().anyMatch(found -> SearchTerms.mayBeMistyped(term, found))
        ? MISTYPED
        : likeness;
  }

  private List<Text> matching(List<Text> texts) {
    return texts.stream()
        .filter(text -> wanted.stream().anyMatch(term -> likeness(term, text) > 0))
        .toList();
  }

  private static List<Text> names(TableName name) {
    return new ArrayList<>(
        List.of(
            text(Place.TABLE_NAME, name.name(), "name"),
            text(Place.NAMESPACE, String.join(" ", name.namespace()), "namespace")));
  }

  private static void addNotes(
      List<Text> texts,
      Notes notes,
      Place synonyms,
      Place description,
      String owner,
      Optional<String> column) {
    notes
        .synonyms()
        .forEach(
            synonym ->
                texts.add(
                    new Text(
                        synonyms,
                        SearchTerms.of(synonym),
                        "synonym" + owner + ": " + synonym,
                        column)));
    notes
        .description()
        .ifPresent(
            text ->
                texts.add(
                    new Text(
                        description,
                        SearchTerms.of(text),
                        "description" + owner + ": " + Words.shorten(text, 120),
                        column)));
    notes
        .instructions()
        .ifPresent(
            text ->
                texts.add(
                    new Text(Place.DETAIL, SearchTerms.of(text), "instructions" + owner, column)));
  }

  private static void addFormula(
      List<Text> texts, String kind, Meaning.Formula formula, Place place) {
    String label =
        kind
            + " "
            + formula.name()
            + ": "
            + Words.shorten(formula.sql(), 300)
            + (formula.tables().isEmpty() ? "" : " over " + String.join(", ", formula.tables()));
    texts.add(text(place, formula.name(), label));
    formula.notes().synonyms().forEach(synonym -> texts.add(text(place, synonym, label)));
    formula
        .notes()
        .description()
        .ifPresent(description -> texts.add(text(Place.DETAIL, description, label)));
  }

  private static Text text(Place place, String text, String label) {
    return new Text(place, SearchTerms.of(text), label, Optional.empty());
  }
}
