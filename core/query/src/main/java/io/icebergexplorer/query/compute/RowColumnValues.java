package io.icebergexplorer.query.compute;

import io.icebergexplorer.scan.PlannedFile;
import io.icebergexplorer.scan.filter.RowColumn;
import io.icebergexplorer.text.Sql;
import java.util.Objects;
import java.util.function.Function;
import org.apache.iceberg.DataFile;
import org.jspecify.annotations.Nullable;

/** Writes the SQL of the {@link RowColumn}s in a batch of data files. */
record RowColumnValues(Batch<PlannedFile> batch, Projection projection) {
  String of(RowColumn column) {
    return switch (column) {
      case FILE -> batch.perFile(member -> Sql.string(member.origin().file().location()));
      case POSITION -> position();
      case ROW_ID -> storedOr(column, inherited(DataFile::firstRowId) + " + " + position());
      case LAST_UPDATED -> storedOr(column, inherited(DataFile::dataSequenceNumber));
    };
  }

  private String position() {
    return "("
        + batch.perFile(member -> String.valueOf(member.part().firstRow()))
        + " + "
        + Projection.FILE
        + ".file_row_number)";
  }

  /** A file from before the table had lineage has no first row id, and its rows inherit nothing. */
  private String inherited(Function<DataFile, @Nullable Long> value) {
    return "CAST("
        + batch.perFile(
            member -> {
              DataFile file = member.origin().file();
              return file.firstRowId() == null
                  ? "NULL"
                  : Objects.toString(value.apply(file), "NULL");
            })
        + " AS BIGINT)";
  }

  private String storedOr(RowColumn column, String inherited) {
    return projection.isStored(column.field())
        ? "coalesce(" + projection.column(column.field()) + ", " + inherited + ")"
        : inherited;
  }
}
