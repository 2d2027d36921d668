package io.icebergexplorer.query.dialect;

import com.google.common.collect.ImmutableList;
import io.icebergexplorer.text.Sql;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The cause of an error about a name, where only one thing can have been meant. */
public final class Misnaming extends RuntimeException {
  private static final long serialVersionUID = 1;

  private final ImmutableList<String> written;
  private final ImmutableList<String> meant;

  public Misnaming(List<String> written, List<String> meant) {
    super(Sql.path(written), null, false, false);
    this.written = ImmutableList.copyOf(written);
    this.meant = ImmutableList.copyOf(meant);
  }

  /**
   * Each use of the name, also behind a table's alias. None is certain if the query gives that name
   * to something else.
   */
  List<Habit> in(Tokens tokens, String advice) {
    List<Habit> uses = new ArrayList<>();
    for (int i = 0; i < tokens.size(); i = tokens.isName(i) ? tokens.afterPath(i) : i + 1) {
      int end = tokens.afterPath(i);
      List<String> path =
          tokens.isName(i)
              ? Sql.parsePath(tokens.text(i, end).replace('`', '"')).orElse(List.of())
              : List.of();
      int qualifiers = path.size() - written.size();
      if ((qualifiers == 0 || (qualifiers == 1 && !path.get(0).equalsIgnoreCase(meant.get(0))))
          && Sql.path(path.subList(qualifiers, path.size())).equalsIgnoreCase(Sql.path(written))
          && !tokens.match(end, "(")) {
        uses.add(
            tokens.habit(
                i + 2 * qualifiers,
                end,
                advice,
                tokens.match(i - 1, "AS") ? Optional.empty() : Optional.of(Sql.path(meant))));
      }
    }
    return uses;
  }
}
