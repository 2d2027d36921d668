package io.icebergexplorer.tools.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.google.common.collect.Maps;
import io.icebergexplorer.call.Parallel;
import io.icebergexplorer.catalog.Lakehouse;
import io.icebergexplorer.catalog.NamespaceName;
import io.icebergexplorer.catalog.NamespaceTree;
import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import io.icebergexplorer.explorer.Visit;
import io.icebergexplorer.text.Words;
import io.icebergexplorer.tools.Description;
import io.icebergexplorer.tools.Page;
import io.icebergexplorer.tools.Result;
import io.icebergexplorer.tools.Tool;
import io.icebergexplorer.tools.ToolSpec;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.regex.Pattern;

final class ListNamespaces implements Tool<ListNamespaces.Input, ListNamespaces.Output> {
  private static final int MOST_PER_CALL = 200;
  private static final Pattern STORAGE_PATH = Pattern.compile("(?i).*location(.?uri)?");

  record Input(
      @Description("A catalog's alias. Default: every catalog.") Optional<String> catalog,
      @Description("List only what lies below this namespace.") Optional<String> parent,
      @Description(Page.CURSOR) Optional<String> cursor) {}

  record Entry(
      String name,
      @Description("Tables and views directly in it. Absent if they may not be listed.")
          Optional<Integer> tables,
      @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> properties) {}

  record Output(String summary, List<Entry> namespaces, Optional<String> nextCursor)
      implements Result {}

  @Override
  public ToolSpec<Input, Output> spec() {
    return ToolSpec.of(
        "list_namespaces",
        "Lists namespaces, nested ones too, with their comments and how many tables each holds. Reads no data. To find tables, go straight to list_tables.",
        Input.class,
        Output.class);
  }

  @Override
  public Output call(Input input, Visit visit) {
    Lakehouse lakehouse = visit.lakehouse();
    List<NamespaceName> tops = tops(input, lakehouse);
    NamespaceTree tree = NamespaceTree.below(tops, lakehouse);
    Page<Entry> page =
        Page.describing(
            tree.namespaces(),
            input.cursor(),
            MOST_PER_CALL,
            batch ->
                Parallel.map(
                    visit.call().cancellation(),
                    batch,
                    name -> Optional.of(entry(name, lakehouse))));
    String summary =
        Words.count(page.total(), "namespace")
            + " in "
            + Words.list(tops.stream().map(NamespaceName::toString).toList(), 10)
            + "."
            + page.note()
            + tree.note("parent");
    return new Output(summary, page.items(), page.nextCursor());
  }

  private static List<NamespaceName> tops(Input input, Lakehouse lakehouse) {
    Optional<NamespaceName> root = input.catalog().map(lakehouse::root);
    if (input.parent().isEmpty()) {
      return root.map(List::of).orElseGet(lakehouse::roots);
    }
    List<String> path = new ArrayList<>(Lakehouse.parse(input.parent().get()));
    root.map(NamespaceName::catalog)
        .filter(alias -> path.size() == 1 || !alias.equalsIgnoreCase(path.get(0)))
        .ifPresent(alias -> path.add(0, alias));
    return List.of(lakehouse.namespace(path));
  }

  private static Entry entry(NamespaceName name, Lakehouse lakehouse) {
    return new Entry(
        name.toString(),
        ifAllowed(() -> lakehouse.tables(name).size()),
        Shown.properties(
            Maps.filterKeys(
                ifAllowed(() -> lakehouse.properties(name)).orElse(Map.of()),
                key -> !STORAGE_PATH.matcher(key).matches())));
  }

  /** Catalogs grant listing a namespace, listing its tables and reading its properties apart. */
  private static <T> Optional<T> ifAllowed(Supplier<T> request) {
    try {
      return Optional.of(request.get());
    } catch (ExplorerException e) {
      if (e.code() == ErrorCode.FORBIDDEN) {
        return Optional.empty();
      }
      throw e;
    }
  }
}
