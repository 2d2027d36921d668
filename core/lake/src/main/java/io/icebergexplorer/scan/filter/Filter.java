package io.icebergexplorer.scan.filter;

import com.google.common.collect.Iterables;
import com.google.common.collect.Range;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.iceberg.types.Types.NestedField;

/**
 * The part of a query's condition that applies to one scan. It has no NOT: a negation is folded
 * into the leaves, each of which says exactly when it is true.
 */
public sealed interface Filter {
  /** The filter that every row passes. */
  static Filter all() {
    return new And(List.of());
  }

  /** False only if no row can pass. */
  boolean mayMatch(Facts facts);

  /** True only if every row passes. */
  boolean matchesAll(Facts facts);

  /** The conditions that must all hold. */
  default List<Filter> conjuncts() {
    return List.of(this);
  }

  /**
   * Works out one result from the leaves up. {@link Implied} and {@link AtMost} count as the
   * filters that they hold, so a result must be true of a filter that passes more rows than this
   * one.
   */
  default <T> T fold(
      Function<In, T> in,
      Function<Opaque, T> opaque,
      Function<List<T>, T> and,
      Function<List<T>, T> or) {
    Function<Filter, T> inner = part -> part.fold(in, opaque, and, or);
    if (this instanceof And all) {
      return and.apply(all.parts().stream().map(inner).toList());
    } else if (this instanceof Or any) {
      return or.apply(any.parts().stream().map(inner).toList());
    } else if (this instanceof Implied implied) {
      return inner.apply(implied.filter());
    } else if (this instanceof AtMost atMost) {
      return inner.apply(atMost.filter());
    } else if (this instanceof Decided decided) {
      return in.apply(new In(decided.column(), decided.possible()));
    }
    return this instanceof In leaf ? in.apply(leaf) : opaque.apply((Opaque) this);
  }

  /** The same filter with something else in the place of each opaque condition. */
  default Filter replacingOpaque(Function<Opaque, Filter> replacement) {
    UnaryOperator<Filter> inner = part -> part.replacingOpaque(replacement);
    if (this instanceof And all) {
      return new And(all.parts().stream().map(inner).toList());
    } else if (this instanceof Or any) {
      return new Or(any.parts().stream().map(inner).toList());
    }
    return this instanceof Opaque opaque ? replacement.apply(opaque) : this;
  }

  /** Whether metadata could ever rule rows out by this filter. */
  default boolean canPrune() {
    return fold(
        in -> true,
        opaque -> false,
        parts -> parts.contains(true),
        parts -> !parts.contains(false));
  }

  /** The tests of single columns, at any depth. */
  default Stream<In> columnTests() {
    Function<List<Stream<In>>, Stream<In>> joined = parts -> parts.stream().flatMap(part -> part);
    return fold(Stream::of, opaque -> Stream.empty(), joined, joined);
  }

  static Filter and(List<Filter> filters) {
    List<Filter> parts =
        merge(
            filters.stream().flatMap(filter -> filter.conjuncts().stream()).toList(),
            sets -> sets.stream().reduce(ValueSet.ANY, ValueSet::and));
    return parts.size() == 1 ? parts.get(0) : new And(parts);
  }

  static Filter or(List<Filter> filters) {
    List<Filter> parts =
        merge(
            filters,
            sets ->
                ValueSet.of(
                    sets.stream()
                        .<Range<Value>>flatMap(set -> set.values().asRanges().stream())
                        .toList(),
                    sets.stream().anyMatch(ValueSet::hasNull)));
    return parts.size() == 1 ? parts.get(0) : new Or(parts);
  }

  private static List<Filter> merge(
      List<Filter> filters, Function<List<ValueSet>, ValueSet> combine) {
    Map<NestedField, List<ValueSet>> byColumn = new LinkedHashMap<>();
    List<Filter> others = new ArrayList<>();
    for (Filter filter : filters) {
      if (filter instanceof In in) {
        byColumn.computeIfAbsent(in.column(), column -> new ArrayList<>()).add(in.passing());
      } else {
        others.add(filter);
      }
    }
    return Stream.concat(
            byColumn.entrySet().stream()
                .map(sets -> new In(sets.getKey(), combine.apply(sets.getValue()))),
            others.stream())
        .toList();
  }

  /** True exactly when the column's value is in the set. */
  record In(NestedField column, ValueSet passing) implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return facts.mayHold(column, passing);
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return passing.encloses(facts.values(column));
    }
  }

  /** True when all parts are. */
  record And(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return Iterables.all(parts, part -> part.mayMatch(facts));
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return Iterables.all(parts, part -> part.matchesAll(facts));
    }

    @Override
    public List<Filter> conjuncts() {
      return parts;
    }
  }

  /** True when any part is. */
  record Or(List<Filter> parts) implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return parts.stream().anyMatch(part -> part.mayMatch(facts));
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return parts.stream().anyMatch(part -> part.matchesAll(facts));
    }
  }

  /**
   * A condition on one column that has been worked out for some stretches of its values.
   *
   * @param possible holds every value that passes
   * @param sure holds only values that pass
   */
  record Decided(Opaque condition, NestedField column, ValueSet possible, ValueSet sure)
      implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return facts.mayHold(column, possible);
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return sure.encloses(facts.values(column));
    }
  }

  /**
   * A condition that only the rows themselves can answer.
   *
   * @param expression present if it can be tested apart from the query
   */
  record Opaque(String text, Optional<RowExpression> expression) implements Filter {
    public Opaque(String text) {
      this(text, Optional.empty());
    }

    @Override
    public boolean mayMatch(Facts facts) {
      return true;
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return false;
    }
  }

  /** Holds for every row that the query needs, but is not itself applied to them. */
  record Implied(Filter filter) implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return filter.mayMatch(facts);
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return true;
    }
  }

  /** A condition that passes at most the rows that {@code filter} does. */
  record AtMost(Filter filter) implements Filter {
    @Override
    public boolean mayMatch(Facts facts) {
      return filter.mayMatch(facts);
    }

    @Override
    public boolean matchesAll(Facts facts) {
      return false;
    }
  }
}
