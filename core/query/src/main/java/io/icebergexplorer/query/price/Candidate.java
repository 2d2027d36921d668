package io.icebergexplorer.query.price;

import io.icebergexplorer.scan.filter.Facts;
import io.icebergexplorer.storage.Span;
import java.util.List;
import java.util.function.Supplier;

/**
 * A file or row group that a scan may read, with what is known of its rows.
 *
 * @param unreadFilters bloom filters that might rule it out, and are not cached
 */
record Candidate(
    ScanRead.Part part,
    FileNeed need,
    Supplier<Facts> facts,
    long sureRows,
    List<Span.Range> unreadFilters) {}
