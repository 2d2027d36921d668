// The bundle of "mvn package", unpacked, validated and started with the official tool's own code.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { globSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";
import { getMcpConfigForManifest } from "@anthropic-ai/mcpb";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { environment, launcher, token } from "./server.js";

const home = mkdtempSync(join(tmpdir(), "bundle-"));
const extension = join(home, "Claude Extensions");
const mcpb = (...args) =>
  execFileSync(join(import.meta.dirname, "node_modules/.bin/mcpb"), args, { encoding: "utf8" });
let catalog;
let catalogUri;

before(async () => {
  const [bundle] = globSync(join(import.meta.dirname, "../../server/target/*.mcpb"));
  mcpb("unpack", bundle, extension);

  execFileSync(launcher, ["call", "--demo", "list_namespaces"], { env: environment });
  const lakehouse = join(environment.XDG_STATE_HOME, "iceberg-explorer/demo/lakehouse");
  catalog = spawn(launcher, ["sandbox", "--dir", lakehouse, "--port", "0"], {
    env: { ...environment, ICEBERG_EXPLORER_SANDBOX_TOKEN: token },
  });
  const [line] = await once(createInterface(catalog.stdout), "line");
  catalogUri = line.match(/http:\S+/)[0];
});

after(async () => {
  catalog.kill();
  await once(catalog, "exit");
  rmSync(home, { recursive: true });
});

/** Starts the server as a host does once the form is filled in like this. */
async function connect(t, form) {
  const { command, args, env } = await getMcpConfigForManifest({
    manifest: JSON.parse(readFileSync(join(extension, "manifest.json"), "utf8")),
    extensionPath: extension,
    systemDirs: {},
    userConfig: { catalog_uri: catalogUri, ...form },
    pathSeparator: "/",
  });
  const client = new Client({ name: "test", version: "1" });
  await client.connect(new StdioClientTransport({ command, args, env: { ...env, HOME: home } }));
  t.after(() => client.close());
  return (sql) => client.callTool({ name: "run_query", arguments: { sql } });
}

test("the manifest is valid", () => {
  assert.match(mcpb("validate", join(extension, "manifest.json")), /validation passes/);
});

test("the form's token and limit reach the server", async (t) => {
  const query = await connect(t, { token, refuse_above_bytes: "1 MB" });

  assert.deepEqual((await query("SELECT max(city) FROM sales.customers")).structuredContent.rows, [
    ["Utrecht"],
  ]);
  assert.match(
    (await query("SELECT max(delivery_note) FROM sales.orders")).content[0].text,
    /^refused: .*above 976.6 KiB/,
  );
});

test("a form that lacks the sign-in is named by its keys", async (t) => {
  const query = await connect(t, {});

  assert.match(
    (await query("SELECT 1")).content[0].text,
    /^invalid_config: .*oauth2_client_id is missing/s,
  );
});
