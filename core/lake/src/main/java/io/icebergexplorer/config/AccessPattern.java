package io.icebergexplorer.config;

import com.google.common.base.Splitter;
import io.icebergexplorer.text.Sql;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A dotted name in which {@code *} stands for any text, dots included. Letter case is ignored, as
 * some catalogs ignore it. Names are compared with their parts joined, since some catalogs take the
 * namespace {@code "a.b"} for {@code a.b}.
 *
 * @param key where the config has it, such as {@code access.rules[0].deny}
 * @param parts in lower case
 */
public record AccessPattern(String key, String written, List<String> parts) {
  static Optional<AccessPattern> parse(String key, String written) {
    return Sql.parsePath(lower(written)).map(parts -> new AccessPattern(key, written, parts));
  }

  public boolean matches(String catalog, List<String> path) {
    return spellings(catalog, path).anyMatch(name -> glob(text(), name));
  }

  /** The pattern's last part must fit the column, or {@code *.mail*} would hide a table "mails". */
  public boolean matchesColumn(String catalog, List<String> table, String column) {
    String last = parts.get(parts.size() - 1);
    return (glob(last, lower(column)) || glob("*." + last, lower(column)))
        && spellings(catalog, table).anyMatch(name -> glob(text(), name + "." + lower(column)));
  }

  /** Whether it can match a name that goes on from this path. */
  public boolean mayMatchBelow(String catalog, List<String> path) {
    int star = text().indexOf('*');
    String start = star < 0 ? text() : text().substring(0, star);
    return spellings(catalog, path)
        .map(name -> name + ".")
        .anyMatch(name -> start.startsWith(name) || (star >= 0 && name.startsWith(start)));
  }

  /** Whether it matches every name that goes on from this path. */
  public boolean matchesAllBelow(String catalog, List<String> path) {
    return text().endsWith("*")
        && spellings(catalog, path).anyMatch(name -> glob(text(), name + "."));
  }

  private String text() {
    return String.join(".", parts);
  }

  /** The name without its catalog's alias, and with it if the pattern may start with that. */
  private Stream<String> spellings(String catalog, List<String> path) {
    String name = lower(String.join(".", path));
    return parts.get(0).equals("*") || parts.get(0).equals(lower(catalog))
        ? Stream.of(name, lower(catalog) + "." + name)
        : Stream.of(name);
  }

  /** Not a regular expression, whose backtracking a long name could exploit. */
  private static boolean glob(String pattern, String name) {
    List<String> pieces = Splitter.on('*').splitToList(pattern);
    if (pieces.size() == 1 || !name.startsWith(pieces.get(0))) {
      return name.equals(pattern);
    }
    int position = pieces.get(0).length();
    for (String piece : pieces.subList(1, pieces.size() - 1)) {
      int found = name.indexOf(piece, position);
      if (found < 0) {
        return false;
      }
      position = found + piece.length();
    }
    return name.substring(position).endsWith(pieces.get(pieces.size() - 1));
  }

  private static String lower(String text) {
    return text.toLowerCase(Locale.ROOT);
  }
}
