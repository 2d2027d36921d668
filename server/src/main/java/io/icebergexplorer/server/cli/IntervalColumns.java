package io.icebergexplorer.server.cli;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import io.icebergexplorer.query.result.ResultTable;
import io.icebergexplorer.tools.query.Approximate;
import io.icebergexplorer.tools.query.QueryResult;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A result's rows for a table or a CSV file, where each estimated column is followed by the two
 * ends of its intervals.
 */
record IntervalColumns(List<ResultTable.Column> columns, List<List<JsonNode>> rows) {

  static IntervalColumns of(QueryResult result) {
    List<List<JsonNode>> intervals =
        result.approximate().map(Approximate::intervals).orElse(List.of());
    if (intervals.isEmpty()) {
      return new IntervalColumns(result.columns(), result.rows());
    }
    List<ResultTable.Column> columns = new ArrayList<>();
    for (int i = 0; i < result.columns().size(); i++) {
      ResultTable.Column column = result.columns().get(i);
      (intervals.get(0).get(i).isNull() ? Stream.of("") : Stream.of("", " low", " high"))
          .forEach(
              suffix -> columns.add(new ResultTable.Column(column.name() + suffix, column.type())));
    }
    return new IntervalColumns(
        columns,
        Streams.zip(result.rows().stream(), intervals.stream(), IntervalColumns::withEnds)
            .toList());
  }

  private static List<JsonNode> withEnds(List<JsonNode> row, List<JsonNode> intervals) {
    return IntStream.range(0, row.size())
        .boxed()
        .flatMap(i -> Stream.concat(Stream.of(row.get(i)), intervals.get(i).valueStream()))
        .toList();
  }
}
