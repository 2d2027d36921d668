package io.icebergexplorer.catalog;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.google.common.base.Suppliers;
import io.icebergexplorer.storage.MetadataFileIO;
import io.icebergexplorer.storage.TableStorage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.iceberg.BaseTable;
import org.apache.iceberg.PartitionSpec;
import org.apache.iceberg.Schema;
import org.apache.iceberg.Snapshot;
import org.apache.iceberg.StaticTableOperations;
import org.apache.iceberg.Table;
import org.apache.iceberg.TableMetadata;
import org.apache.iceberg.TableMetadataParser;
import org.apache.iceberg.util.JsonUtil;
import org.apache.iceberg.util.SnapshotUtil;

/** A table, as the catalog described it to one call. It gives metadata, but no rows. */
public final class LoadedTable implements Relation {
  private final TableName name;
  private final TableMetadata metadata;
  private final TableStorage storage;
  private final MetadataFileIO io;
  private final Manifests manifests;
  private final TableEntry entry;
  private final HiddenColumns hidden;
  private final Manifests.Memory memory;
  private final Supplier<NameMappings> mappings;
  private final Supplier<MetadataTrust> trust;

  LoadedTable(
      TableName name,
      TableEntry entry,
      HiddenColumns hidden,
      TableStorage storage,
      MetadataFileIO io,
      Manifests.Memory memory) {
    this.entry = entry;
    this.memory = memory;
    this.name = name;
    this.hidden = hidden;
    this.metadata = ShownMetadata.of(name, entry.metadata(), hidden);
    this.storage = storage;
    this.io = io;
    this.manifests = new Manifests(name, entry.metadata(), storage, io, memory);
    this.mappings = Suppliers.memoize(() -> new NameMappings(entry.metadata()));
    this.trust = Suppliers.memoize(() -> new MetadataTrust(entry.metadata(), mappings.get()));
  }

  @Override
  public TableName name() {
    return name;
  }

  /** Without the columns that are hidden from the caller. */
  public TableMetadata metadata() {
    return metadata;
  }

  public HiddenColumns hidden() {
    return hidden;
  }

  /** With the hidden columns, by which equality deletes may find their rows. Never to be shown. */
  public List<Schema> recordedSchemas() {
    return entry.metadata().schemas();
  }

  /** When each entry of the snapshot log was made, by its writer's clock. */
  public List<Long> loggedMillis() {
    return entry.table().loggedMillis();
  }

  public NameMappings mappings() {
    return mappings.get();
  }

  public MetadataTrust trust() {
    return trust.get();
  }

  /** The spec with the types of its sources, also of those that are dropped or hidden. */
  public PartitionSpec spec(int id) {
    return manifests.spec(id);
  }

  /** Whether the catalog demands a row filter or masks. Then only {@link #metadata} may be used. */
  public boolean isRestricted() {
    return entry.restricted();
  }

  public void checkUnrestricted() {
    if (isRestricted()) {
      throw ReadRestrictions.refusal(name);
    }
  }

  public Manifests manifests() {
    checkUnrestricted();
    return manifests;
  }

  public TableStorage storage() {
    checkUnrestricted();
    return storage;
  }

  /** A read-only Iceberg table over the same metered metadata, for Iceberg's own utilities. */
  public Table asIcebergTable() {
    checkUnrestricted();
    return new BaseTable(new StaticTableOperations(metadata, io), name.toString());
  }

  /** The table as if this snapshot were its current one, and nothing had been committed since. */
  public LoadedTable asOf(Snapshot snapshot) {
    if (snapshot.equals(metadata.currentSnapshot())) {
      return this;
    }
    Set<Long> earlier = Set.copyOf(SnapshotUtil.ancestorIds(snapshot, metadata::snapshot));
    ObjectNode json =
        (ObjectNode) JsonUtil.parse(TableMetadataParser.toJson(entry.metadata()), node -> node);
    json.put("current-snapshot-id", snapshot.snapshotId()).remove(List.of("refs", "snapshot-log"));
    json.withArrayProperty("snapshots")
        .removeIf(each -> !earlier.contains(each.path("snapshot-id").asLong()));
    return new LoadedTable(
        name,
        new TableEntry(
            MetadataJson.parse(metadata.metadataFileLocation(), json),
            entry.access(),
            entry.planner(),
            entry.restricted(),
            entry.cachedPerCaller()),
        hidden,
        storage,
        io,
        memory);
  }

  /** Present if a scan's files must come from the catalog, and not from the manifests. */
  public Optional<ServerScans> serverScans() {
    checkUnrestricted();
    return entry.planner().map(present -> new ServerScans(present, this));
  }

  /** Shows that storage answers, whatever is cached. */
  void probe(String location) {
    io.probe(location);
  }
}
