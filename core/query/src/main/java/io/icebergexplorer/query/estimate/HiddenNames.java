package io.icebergexplorer.query.estimate;

/** The columns and tables that an estimate adds to a user's SQL. No ordinary name is like them. */
final class HiddenNames {
  /** Numbers the groups of the aggregate. */
  static final String GROUP = "iceberg group";

  /** 0 for the estimate itself, or else which of its variations a row belongs to. */
  static final String REPLICATE = "iceberg replicate";

  static final String BLOCK = "iceberg block";
  static final String VALUE = "iceberg value";
  static final String ROWS = "iceberg rows";

  private HiddenNames() {}

  static String key(int index) {
    return "iceberg key " + index;
  }

  static String aggregate(int index) {
    return "iceberg aggregate " + index;
  }

  static String total(int aggregate) {
    return "iceberg total " + aggregate;
  }

  static String count(int aggregate) {
    return "iceberg count " + aggregate;
  }

  /** The estimated rows after so many of the query's SELECTs, from the aggregating one outwards. */
  static String answer(int selects) {
    return "iceberg answer " + selects;
  }

  /** The same for the replicates of those rows. */
  static String replicates(int selects) {
    return "iceberg replicates " + selects;
  }
}
