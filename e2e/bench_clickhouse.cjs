// ClickHouse, as a peer in the benchmark. Each line of input is SQL in Base64, with {c} before each
// table. The arguments are the catalog's address, the storage properties and any further settings.
const { createInterface } = require("node:readline");
const { Session } = require("chdb");

const [catalog, properties, further = ""] = process.argv.slice(2);
const storage = JSON.parse(properties);
const TABLE = /\{c\}(\w+)\.(\w+)/g;
const SETTINGS = [
  // Threads wait for storage most of the time, so it gets more of them than it has cores.
  "max_threads = 32",
  "max_download_threads = 32",
  "max_memory_usage = 6000000000",
  "use_iceberg_partition_pruning = 1",
  "use_iceberg_metadata_files_cache = 1",
  // Or it would remember which row groups matched a repeated query.
  "use_query_condition_cache = 0",
  // Or it miscounts a table with deletes.
  "optimize_trivial_count_query = 0",
  "session_timezone = 'UTC'",
  ...further.split(",").filter(Boolean),
];

/** Asks the catalog for the current metadata file, as the others do, which spares it a listing. */
async function tableFunction(namespace, name) {
  const reply = await fetch(`${catalog}/v1/namespaces/${namespace}/tables/${name}`);
  const { metadata, "metadata-location": file } = await reply.json();
  const url = metadata.location.replace("s3:/", storage["s3.endpoint"]);
  const keys = `'${storage["s3.access-key-id"]}', '${storage["s3.secret-access-key"]}'`;
  const path = file.slice(metadata.location.length + 1);
  return `icebergS3('${url}', ${keys}, SETTINGS iceberg_metadata_file_path = '${path}')`;
}

async function answer(session, sql) {
  const tables = await Promise.all(
    [...sql.matchAll(TABLE)].map(([, namespace, name]) => tableFunction(namespace, name)),
  );
  const text = session.query(
    sql.replace(TABLE, () => tables.shift()),
    "JSONCompactStringsEachRow",
  );
  return text.split("\n").filter(Boolean).map(JSON.parse);
}

const encode = (text) => Buffer.from(text).toString("base64");

async function serve() {
  const session = new Session();
  session.query(`SET ${SETTINGS.join(", ")}`);
  for await (const line of createInterface({ input: process.stdin })) {
    try {
      for (const row of await answer(session, Buffer.from(line, "base64").toString())) {
        console.log("row", ...row.map(encode));
      }
      console.log("done");
    } catch (failure) {
      console.log("failed", encode(String(failure)));
    }
  }
  session.cleanup();
}

serve();
