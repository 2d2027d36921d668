/**
 * Recognizes other engines' SQL in a query that failed, and says how DuckDB writes it. Nothing here
 * changes a query that runs.
 */
@NullMarked
package io.icebergexplorer.query.dialect;

import org.jspecify.annotations.NullMarked;
