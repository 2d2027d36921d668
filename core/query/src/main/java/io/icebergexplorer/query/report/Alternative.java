package io.icebergexplorer.query.report;

import io.icebergexplorer.call.Cost;
import io.icebergexplorer.error.Masking;
import io.icebergexplorer.query.price.Price;
import java.util.Optional;

/**
 * A cheaper query.
 *
 * @param differs how its meaning differs from the one that was asked
 * @param worstCase present if the price is that of a first stage
 * @param approximate true if the SQL is to be run with that argument
 * @param maxBytes what it is to be run with, to keep to its price
 */
public record Alternative(
    @Masking(Masking.Level.OWN_SECRETS) String sql,
    String differs,
    Verdict verdict,
    Price price,
    Optional<Cost> worstCase,
    Optional<Boolean> approximate,
    Optional<Long> maxBytes) {
  /**
   * How {@code differs} names those two arguments. The command line puts its flags in their place.
   */
  public static final String RUN_AS_ESTIMATE = "Run it with approximate: true";

  public static final String WITH_MAX_BYTES = " and max_bytes: ";
}
