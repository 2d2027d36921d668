// The parts of an artifact that the viewer reads. docs/icediag.schema.json describes all of it.

declare const Chart: typeof import("chart.js").Chart;

interface Artifact {
  format_version: number;
  collected_at: string;
  table: TableInfo;
  snapshots: Snapshot[];
  schemas: { "schema-id": number; "identifier-field-ids"?: number[]; fields: SchemaField[] }[];
  partition_specs: { "spec-id": number; fields: TransformField[] }[];
  sort_orders: {
    "order-id": number;
    fields: (TransformField & { direction: string; "null-order": string })[];
  }[];
  manifest_lists: Record<string, { manifest_paths: string[] }>;
  manifests: Record<string, Manifest>;
  files?: Record<
    string,
    { read_amplification?: { factor: number }; reach?: { data_files: number } }
  >;
  partitions: PartitionTotals[];
  findings: Finding[];
  stats: Measures;
  warnings: string[];
}

interface TableInfo {
  name: string;
  uuid?: string;
  location: string;
  metadata_location?: string;
  format_version: number;
  last_updated_at: string;
  current_snapshot_id?: string;
  current_schema_id: number;
  default_spec_id: number;
  default_sort_order_id: number;
  properties: Record<string, string>;
  refs: Record<string, Ref>;
}

interface Ref {
  type: string;
  snapshot_id: string;
  max_ref_age_ms?: number;
  max_snapshot_age_ms?: number;
  min_snapshots_to_keep?: number;
}

interface Snapshot {
  snapshot_id: string;
  parent_snapshot_id?: string;
  sequence_number: number;
  committed_at: string;
  operation: string;
  manifest_list?: string;
  summary: Record<string, string>;
  amplification?: Spread;
}

interface Spread {
  p50: number;
  p95: number;
  max: number;
}

interface SchemaField {
  id: number;
  name: string;
  required: boolean;
  type: FieldType;
  doc?: string;
}

type FieldType =
  | string
  | { type: "struct"; fields: SchemaField[] }
  | { type: "list"; element: FieldType }
  | { type: "map"; key: FieldType; value: FieldType };

interface TransformField {
  "source-id": number;
  transform: string;
}

interface Manifest {
  size_bytes: number;
  content: "data" | "deletes";
  partition_spec_id: number;
  entries?: ManifestEntry[];
  summary: {
    added_snapshot_id?: string;
    sequence_number: number;
    added_files?: number;
    existing_files?: number;
    deleted_files?: number;
    added_rows?: number;
    existing_rows?: number;
    deleted_rows?: number;
    partitions: FieldRange[];
  };
}

interface FieldRange {
  field: string;
  lower?: string;
  upper?: string;
  contains_null: boolean;
}

interface ManifestEntry {
  file_path: string;
  content: string;
  size_bytes: number;
  record_count: number;
  partition: string;
}

interface PartitionTotals {
  partition: { spec_id: number; path: string };
  records: number;
  data_files: number;
  data_bytes: number;
  small_files: number;
  delete_files: number;
}

interface Finding {
  code: string;
  severity: "high" | "medium" | "low" | "info";
  cause: string;
  title: string;
  description: string;
  evidence: Record<string, number>;
  examples: string[];
  suggested_action: string;
  snapshot_id?: string;
}

interface Measures {
  totals: { records: number; records_exact: boolean; data_files: number; delete_files: number };
  files?: FileSizes;
  partitions?: PartitionMeasures;
  deletes: {
    equality_files: number;
    position_files: number;
    deletion_vectors: number;
    position_records: number;
    file_share: number;
  };
  amplification?: Spread;
  snapshots: { count: number; last_data_change?: string };
  commits: { cadence?: string };
  writers: { name: string; basis: "summary" | "shape" }[];
  clustering: ColumnClustering[];
  storage: { live_bytes: number; held_bytes: number; held_exact: boolean };
  partial: string[];
}

interface FileSizes {
  median_bytes: number;
  max_bytes: number;
  target_bytes: number;
  small_below_bytes: number;
  small_files: number;
  histogram: { below_bytes: number; files: number }[];
}

interface PartitionMeasures {
  count: number;
  median_bytes: number;
  most_files: number;
  skew?: number;
  largest?: PartitionTotals;
}

interface ColumnClustering {
  name: string;
  role?: string;
  bounded_share: number;
  overlap?: number;
  overlap_in_partition?: number;
  problem?: string;
}

interface Block {
  kind: "heading" | "text" | "code" | "list" | "table";
  text: string;
  rows: string[][];
}

// A query's chart, as the record Chart in core/chart has it.

interface QueryChart {
  kind: "line" | "bar" | "area" | "scatter" | "histogram";
  title: string;
  notes: string[];
  x: ChartAxis;
  y: ChartAxis;
  series: ChartSeries[];
  stacked: boolean;
  horizontal: boolean;
  slot: number;
}

interface ChartAxis {
  label: string;
  scale: ChartScale;
  min: number;
  max: number;
  ticks: { value: number; label: string }[];
}

type ChartScale =
  | { type: "numbers"; whole: boolean }
  | { type: "times"; zone: string; grain: "second" | "minute" | "hour" | "day" | "month" | "year" }
  | { type: "categories"; names: string[] };

interface ChartSeries {
  name: string;
  color: string;
  points: ChartPoint[];
}

interface ChartPoint {
  x: number;
  y?: number;
  interval?: ChartInterval;
  across?: ChartInterval;
}

interface ChartInterval {
  low?: number;
  high?: number;
}

// What the host of an MCP App sends.

interface HostMessage {
  id?: number | string;
  method?: string;
  // biome-ignore lint/suspicious/noExplicitAny: the shape goes with the method
  params?: any;
  result?: unknown;
  error?: { message: string };
}

interface ToolResult {
  isError?: boolean;
  content?: { type: string; text?: string; data?: string }[];
  structuredContent?: { summary: string; uri: string };
}
