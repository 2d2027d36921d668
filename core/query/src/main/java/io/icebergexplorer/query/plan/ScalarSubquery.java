package io.icebergexplorer.query.plan;

import java.util.Set;
import java.util.function.Function;

/**
 * A subquery of one value in a condition, which can be run before the rest.
 *
 * @param comparedWith the names of the columns that its value is compared with
 * @param planWith plans the query with a constant, given as SQL, in the subquery's place
 */
public record ScalarSubquery(
    QueryPlan plan, Set<String> comparedWith, Function<String, QueryPlan> planWith) {}
