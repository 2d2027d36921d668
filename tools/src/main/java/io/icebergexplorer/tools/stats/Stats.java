package io.icebergexplorer.tools.stats;

import io.icebergexplorer.query.Answer;
import java.util.List;

/** The columns' figures, and the queries that gave them. The one that cost most comes first. */
record Stats(long rows, List<ColumnProfile> columns, List<Answer> answers) {}
