package io.icebergexplorer.catalog;

import java.util.List;
import java.util.Objects;
import java.util.Set;

/**
 * What a result was made from, to be kept beside it for {@link Lakehouse#checkStillVisible}.
 *
 * @param tables those that were loaded
 * @param outlines those that were only described, as in {@code information_schema}
 * @param listings the names that were listed
 * @param access the fingerprint of the caller's access rules at the time
 */
public record SourceTables(
    List<Source> tables, List<Source> outlines, List<Listing> listings, String access) {

  /** What a namespace was seen to hold, each by its whole path. */
  public record Listing(
      String catalog, List<String> namespace, boolean ofNamespaces, Set<List<String>> paths) {}

  /**
   * A table or view. One that takes its name later has another uuid, and may have other readers.
   */
  public record Source(
      String catalog, List<String> namespace, String name, String uuid, boolean restricted) {
    static Source of(Relation relation) {
      TableName name = relation.name();
      return relation instanceof LoadedTable table
          ? new Source(
              name.catalog(),
              name.namespace(),
              name.name(),
              Objects.toString(table.metadata().uuid(), ""),
              table.isRestricted())
          : new Source(
              name.catalog(),
              name.namespace(),
              name.name(),
              ((LoadedView) relation).metadata().uuid(),
              false);
    }
  }
}
