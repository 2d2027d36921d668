/** The statistics of columns: nulls, distinct values, the most frequent ones and quantiles. */
@NullMarked
package io.icebergexplorer.tools.stats;

import org.jspecify.annotations.NullMarked;
