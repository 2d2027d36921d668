package io.icebergexplorer.query.dialect;

import java.util.Optional;

/**
 * A stretch of SQL that is written as in another engine.
 *
 * @param replacement present only if it surely means the same
 */
record Habit(int start, int end, String advice, Optional<String> replacement) {}
