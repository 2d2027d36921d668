package io.icebergexplorer.catalog;

import io.icebergexplorer.error.ErrorCode;
import io.icebergexplorer.error.ExplorerException;
import java.util.List;
import org.apache.iceberg.view.SQLViewRepresentation;
import org.apache.iceberg.view.ViewMetadata;

/** A view, as the catalog describes it now. */
public record LoadedView(TableName name, ViewMetadata metadata) implements Relation {
  /** The view's SQL, once for each dialect that it was saved in. */
  public List<SQLViewRepresentation> definitions() {
    return metadata.currentVersion().representations().stream()
        .filter(SQLViewRepresentation.class::isInstance)
        .map(SQLViewRepresentation.class::cast)
        .toList();
  }

  public ExplorerException readsHiddenColumn() {
    return ErrorCode.FORBIDDEN.error(
        "View " + name + " may read a column that is hidden from you. Query its tables instead.");
  }
}
