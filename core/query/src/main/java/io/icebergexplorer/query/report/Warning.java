package io.icebergexplorer.query.report;

import java.util.List;

/** Something about a query that makes it costly or may make it mislead. */
public record Warning(Code code, String message) {
  /** Stable names for the kinds. */
  public enum Code {
    FULL_SCAN,
    SELECT_STAR,
    FILTER_CANNOT_PRUNE,
    UNSELECTIVE_JOIN,
    SMALL_FILES,
    SOFT_DELETES,
    HISTORY_ROWS,
    SECRET_MASKED,
    NO_TEXT_MATCH;

    /** A misleading answer is worse than a costly one. */
    static final List<Code> WORST_FIRST =
        List.of(
            SECRET_MASKED,
            NO_TEXT_MATCH,
            SOFT_DELETES,
            HISTORY_ROWS,
            UNSELECTIVE_JOIN,
            FILTER_CANNOT_PRUNE,
            FULL_SCAN,
            SELECT_STAR,
            SMALL_FILES);

    /** In a few words, for a dialog. */
    public String briefly() {
      return switch (this) {
        case FULL_SCAN -> "every file is read";
        case SELECT_STAR -> "every column is read";
        case FILTER_CANNOT_PRUNE -> "a filter skips no file";
        case UNSELECTIVE_JOIN -> "the join is unfiltered";
        case SMALL_FILES -> "many small files";
        case SOFT_DELETES -> "includes deleted rows";
        case HISTORY_ROWS -> "includes old row versions";
        case SECRET_MASKED -> "a secret was masked";
        case NO_TEXT_MATCH -> "no text matched";
      };
    }
  }
}
