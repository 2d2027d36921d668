package io.icebergexplorer.query.parquet;

import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.Stream;
import org.apache.parquet.format.ConvertedType;
import org.apache.parquet.format.FieldRepetitionType;
import org.apache.parquet.format.LogicalType;
import org.apache.parquet.format.SchemaElement;
import org.apache.parquet.format.Type;

/** Reads a footer's flat list of schema elements, and writes the list for the local copy. */
final class SchemaReader {
  /** The names that lead to a column chunk in the local copy, and its deepest levels. */
  record LeafPath(List<String> names, int repetition, int definition) {
    LeafPath below(SchemaElement child) {
      return new LeafPath(
          Stream.concat(names.stream(), Stream.of(child.getName())).toList(),
          repetition + (isRepeated(child) ? 1 : 0),
          definition + (child.getRepetition_type() == FieldRepetitionType.REQUIRED ? 0 : 1));
    }
  }

  private final List<SchemaElement> elements;
  private final List<SchemaElement> leaves = new ArrayList<>();
  private final List<LeafPath> paths = new ArrayList<>();
  private final FileNode.Struct root;
  private int next = 1;

  SchemaReader(List<SchemaElement> original) {
    elements = original.stream().map(SchemaElement::deepCopy).toList();
    root = struct(elements.get(0));
    notePaths(0, new LeafPath(List.of(), 0, 0));
  }

  FileNode.Struct root() {
    return root;
  }

  List<SchemaElement> localElements() {
    return elements;
  }

  /** The element of each column chunk. */
  List<SchemaElement> leaves() {
    return leaves;
  }

  LeafPath path(int chunk) {
    return paths.get(chunk);
  }

  /** Notes the path of each leaf below a group, and returns the place of the element after them. */
  private int notePaths(int group, LeafPath path) {
    int place = group + 1;
    for (int i = 0; i < elements.get(group).getNum_children(); i++) {
      LeafPath below = path.below(elements.get(place));
      if (elements.get(place).getNum_children() == 0) {
        paths.add(below);
      }
      place = notePaths(place, below);
    }
    return place;
  }

  private FileNode.Struct struct(SchemaElement group) {
    List<FileNode.Field> fields = new ArrayList<>();
    for (int position = 0; position < group.getNum_children(); position++) {
      SchemaElement child = elements.get(next++);
      String name = child.getName();
      int firstChunk = leaves.size();
      FileNode node = node(child);
      child.setName(FileNode.localName(position));
      fields.add(
          new FileNode.Field(
              name,
              child.isSetField_id() && child.getField_id() >= 0
                  ? OptionalInt.of(child.getField_id())
                  : OptionalInt.empty(),
              firstChunk,
              leaves.size(),
              isRepeated(child) ? new FileNode.ListOf(node) : node));
    }
    return new FileNode.Struct(fields);
  }

  private FileNode node(SchemaElement element) {
    if (element.getNum_children() == 0) {
      leaves.add(element);
      return new FileNode.Leaf(normalize(element), leaves.size() - 1);
    }
    LogicalType logical = logical(element);
    ConvertedType converted = element.getConverted_type();
    if (isBareVariant(element)) {
      logical = LogicalType.VARIANT(new org.apache.parquet.format.VariantType());
      element.setLogicalType(logical);
    }
    if (logical.isSetVARIANT()) {
      int first = leaves.size();
      skipChildren(element);
      return new FileNode.Leaf(FileNode.Kind.VARIANT, first);
    }
    if (logical.isSetLIST() || converted == ConvertedType.LIST) {
      return list(element);
    }
    if ((logical.isSetMAP()
            || converted == ConvertedType.MAP
            || converted == ConvertedType.MAP_KEY_VALUE)
        && elements.get(next).getNum_children() == 2) {
      element.setConverted_type(ConvertedType.MAP);
      elements.get(next++).unsetConverted_type();
      FileNode key = node(elements.get(next++));
      return new FileNode.MapOf(key, node(elements.get(next++)));
    }
    return struct(element);
  }

  /**
   * Trino leaves out the annotation. The fields of a real struct would have ids if the group has.
   */
  private boolean isBareVariant(SchemaElement group) {
    return group.isSetField_id()
        && !group.isSetLogicalType()
        && group.getNum_children() >= 2
        && elements.subList(next, next + 2).stream()
            .filter(child -> !child.isSetField_id())
            .map(SchemaElement::getName)
            .sorted()
            .toList()
            .equals(List.of("metadata", "value"));
  }

  /** Older writers leave out a list's middle level; these are the format's rules for telling. */
  private FileNode list(SchemaElement list) {
    SchemaElement repeated = elements.get(next++);
    boolean isElement =
        repeated.getNum_children() != 1
            || repeated.getName().equals("array")
            || repeated.getName().equals(list.getName() + "_tuple")
            || isRepeated(elements.get(next));
    repeated.setName(isElement ? "array" : "list");
    return new FileNode.ListOf(node(isElement ? repeated : elements.get(next++)));
  }

  private void skipChildren(SchemaElement group) {
    for (int i = 0; i < group.getNum_children(); i++) {
      SchemaElement child = elements.get(next++);
      if (child.getNum_children() == 0) {
        leaves.add(child);
      }
      skipChildren(child);
    }
  }

  /** Tells a leaf's kind, and removes the annotations that would make DuckDB read it as another. */
  private static FileNode.Kind normalize(SchemaElement leaf) {
    LogicalType logical = logical(leaf);
    String converted = String.valueOf(leaf.getConverted_type());
    if (logical.isSetUNKNOWN()) {
      return FileNode.Kind.NULL;
    }
    if (logical.isSetDECIMAL() || converted.equals("DECIMAL")) {
      return FileNode.Kind.DECIMAL;
    }
    if (logical.isSetDATE() || converted.equals("DATE")) {
      return FileNode.Kind.DATE;
    }
    if (logical.isSetUUID()) {
      return FileNode.Kind.UUID;
    }
    if (logical.isSetFLOAT16() || converted.equals("INTERVAL")) {
      return FileNode.Kind.OTHER;
    }
    if (logical.isSetTIME() || converted.startsWith("TIME_")) {
      if (logical.isSetTIME()) {
        logical.getTIME().setIsAdjustedToUTC(false);
      }
      return FileNode.Kind.TIME;
    }
    if (logical.isSetTIMESTAMP()) {
      boolean utc = logical.getTIMESTAMP().isIsAdjustedToUTC();
      if (logical.getTIMESTAMP().getUnit().isSetNANOS()) {
        return utc ? FileNode.Kind.TIMESTAMP_NANOS_UTC : FileNode.Kind.TIMESTAMP_NANOS;
      }
      return utc ? FileNode.Kind.TIMESTAMP_UTC : FileNode.Kind.TIMESTAMP;
    }
    if (converted.startsWith("TIMESTAMP_") || leaf.getType() == Type.INT96) {
      return FileNode.Kind.TIMESTAMP;
    }
    if (converted.startsWith("UINT")
        || (logical.isSetINTEGER() && !logical.getINTEGER().isIsSigned())) {
      return FileNode.Kind.UNSIGNED;
    }
    boolean text =
        logical.isSetSTRING()
            || logical.isSetENUM()
            || logical.isSetJSON()
            || converted.matches("UTF8|ENUM|JSON");
    leaf.unsetLogicalType();
    leaf.unsetConverted_type();
    if (text) {
      leaf.setConverted_type(ConvertedType.UTF8);
    }
    return switch (leaf.getType()) {
      case BOOLEAN -> FileNode.Kind.BOOLEAN;
      case INT32 -> FileNode.Kind.INT32;
      case INT64, INT96 -> FileNode.Kind.INT64;
      case FLOAT -> FileNode.Kind.FLOAT;
      case DOUBLE -> FileNode.Kind.DOUBLE;
      case BYTE_ARRAY, FIXED_LEN_BYTE_ARRAY -> text ? FileNode.Kind.STRING : FileNode.Kind.BYTES;
    };
  }

  static LogicalType logical(SchemaElement element) {
    return element.isSetLogicalType() ? element.getLogicalType() : new LogicalType();
  }

  private static boolean isRepeated(SchemaElement element) {
    return element.getRepetition_type() == FieldRepetitionType.REPEATED;
  }
}
