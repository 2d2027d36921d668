package io.icebergexplorer.query.estimate;

import io.icebergexplorer.query.parquet.Footer;
import io.icebergexplorer.query.plan.SamplePin;
import io.icebergexplorer.scan.PlannedFile;
import java.util.Optional;
import java.util.function.Function;

/**
 * A query that can be estimated, and the blocks that its samples are drawn from.
 *
 * @param stages how many have narrowed its plan
 * @param footers gives those that are cached
 */
record Population(
    EstimableQuery query,
    int stages,
    SamplePin.Survey survey,
    Frame frame,
    Function<PlannedFile, Optional<Footer>> footers) {
  PlannedEstimate draw(Optional<Long> stripRows, int count, long seed) {
    Frame blocks = stripRows.map(frame::inZones).orElse(frame);
    Sample sample = Sample.draw(Strata.of(blocks, count), count, seed);
    return new PlannedEstimate(
        query,
        blocks,
        sample,
        new SamplePin(
            seed, stages, query.scanIndex(), survey, stripRows, count, sample.fingerprint()),
        footers);
  }

  Optional<Footer> footer(PlannedFile file) {
    return footers.apply(file);
  }
}
