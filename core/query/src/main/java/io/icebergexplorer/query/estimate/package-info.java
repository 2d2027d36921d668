/**
 * Answers an aggregate from a random sample of one table's blocks, with an interval for each
 * estimated cell. {@code docs/estimates.md} has the method.
 */
@NullMarked
package io.icebergexplorer.query.estimate;

import org.jspecify.annotations.NullMarked;
