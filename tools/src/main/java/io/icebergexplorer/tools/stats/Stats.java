package io.icebergexplorer.tools.stats;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.config.Rates;
import io.icebergexplorer.query.Answer;
import io.icebergexplorer.query.price.Price;
import io.icebergexplorer.query.result.Approximation;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** The figures of some columns, and the queries that gave them. */
record Stats(long rows, List<ColumnProfile> columns, List<Answer> answers) {
  /** With more columns of the same rows, whose count the other knows at least as well. */
  Stats plus(Stats other) {
    return new Stats(
        other.rows,
        Stream.concat(columns.stream(), other.columns.stream()).toList(),
        Stream.concat(answers.stream(), other.answers.stream()).toList());
  }

  Cost read() {
    return answers.stream().map(Answer::read).reduce(Cost.ZERO, Cost::plus);
  }

  Price price(Rates rates) {
    Cost sum = answers.stream().map(answer -> answer.price().cost()).reduce(Cost.ZERO, Cost::plus);
    return new Price(
        sum.bytes(),
        sum.requests(),
        answers.stream().allMatch(answer -> answer.price().exact()),
        rates.dollars(sum.bytes(), sum.requests()),
        Optional.empty());
  }

  /** The smallest of the samples, if there were any. */
  Optional<Approximation> sample() {
    return answers.stream()
        .flatMap(answer -> answer.outcome().approximation().stream())
        .min(Comparator.comparingDouble(Approximation::sampledShare));
  }
}
