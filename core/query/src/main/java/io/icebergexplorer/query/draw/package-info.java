/** Cuts a scan into blocks, and draws random samples of them that are spread over the table. */
@NullMarked
package io.icebergexplorer.query.draw;

import org.jspecify.annotations.NullMarked;
