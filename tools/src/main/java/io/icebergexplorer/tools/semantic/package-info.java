/**
 * Business meaning from Apache Ossie files, resolved against the tables that the caller can see.
 */
@NullMarked
package io.icebergexplorer.tools.semantic;

import org.jspecify.annotations.NullMarked;
