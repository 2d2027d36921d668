package io.icebergexplorer.query.dialect;

import com.google.common.base.Splitter;
import com.google.common.collect.ImmutableMap;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Translates other engines' formats of times into those of {@code strftime}, if it knows every
 * part.
 */
enum TimeFormats {
  /** Snowflake's, Oracle's and PostgreSQL's, whose numbers may be in either case. */
  SNOWFLAKE(
      "YYYY=%Y yyyy=%Y YY=%y yy=%y MM=%m mm=%m DD=%d dd=%d HH24=%H hh24=%H HH12=%I hh12=%I MI=%M mi=%M SS=%S ss=%S Mon=%b MMMM=%B"),
  SPARK(
      "yyyy=%Y yy=%y MMMM=%B MMM=%b MM=%m M=%-m dd=%d d=%-d HH=%H hh=%I mm=%M ss=%S EEEE=%A EEE=%a E=%a a=%p"),
  /** Trino's, which are MySQL's. */
  TRINO(
      "%Y=%Y %y=%y %m=%m %c=%-m %M=%B %b=%b %d=%d %e=%-d %H=%H %h=%I %i=%M %s=%S %S=%S %W=%A %a=%a %p=%p %j=%j %T=%H:%M:%S"),
  BIGQUERY(
      "%Y=%Y %y=%y %m=%m %B=%B %b=%b %d=%d %H=%H %I=%I %M=%M %S=%S %A=%A %a=%a %p=%p %j=%j %F=%Y-%m-%d %T=%H:%M:%S");

  private final ImmutableMap<String, String> parts;

  TimeFormats(String parts) {
    this.parts = ImmutableMap.copyOf(Splitter.on(' ').withKeyValueSeparator('=').split(parts));
  }

  /** Takes and gives a string literal. */
  Optional<String> translate(String literal) {
    if (!literal.matches("'[^']+'")) {
      return Optional.empty();
    }
    StringBuilder format = new StringBuilder();
    // A run of one letter is one part, so that MMMMM is not taken for MMMM and M.
    Matcher part =
        Pattern.compile("%.|(?i:HH24|HH12|MI)|Mon(?![a-z])|(\\p{L})\\1*+|.", Pattern.DOTALL)
            .matcher(literal);
    while (part.find()) {
      if (!parts.containsKey(part.group()) && !part.group().matches("[-/:., ']")) {
        return Optional.empty();
      }
      format.append(parts.getOrDefault(part.group(), part.group()));
    }
    return Optional.of(format.toString());
  }
}
