// The official inspector and conformance suite.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { promisify } from "node:util";
import { conformanceProxy } from "./conformance-proxy.js";
import { environment, forgetReads, launcher, serveHttp, token } from "./server.js";

// The proxy answers these with the server's own prompts, resources and charts.
const WITH_STAND_INS = [
  "completion-complete",
  "prompts-get-simple",
  "prompts-get-with-args",
  "resources-read-binary",
  "resources-read-text",
  "resources-templates-read",
  "tools-call-image",
];

// The others need audio, embedded resources, sampling, logging, subscriptions or resumable streams.
const SCENARIOS = [
  ...WITH_STAND_INS,
  "server-initialize",
  "ping",
  "logging-set-level",
  "tools-list",
  "tools-call-simple-text",
  "tools-call-error",
  "resources-list",
  "prompts-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

// Likewise for revision 2026-07-28, where the others also need a tool that asks for a name, for
// roots or several times, or that takes an argument from a header.
const STATELESS_SCENARIOS = [
  ...WITH_STAND_INS,
  "caching",
  "dns-rebinding-protection",
  "http-header-validation",
  "input-required-result-missing-input-response",
  "input-required-result-request-state",
  "input-required-result-result-type",
  "input-required-result-tampered-state",
  "input-required-result-unsupported-methods",
  "input-required-result-validate-input",
  "prompts-list",
  "resources-list",
  "sep-2164-resource-not-found",
  "server-sse-multiple-streams",
  "tools-call-error",
  "tools-call-simple-text",
  "tools-list",
];

let server;
let proxy;

before(async () => {
  forgetReads();
  server = await serveHttp("--plugins", join(import.meta.dirname, "conformance-tools"));
  proxy = await conformanceProxy(server.url);
});

after(() => {
  proxy.close();
  return server.stop();
});

async function run(tool, ...options) {
  const program = join(import.meta.dirname, "node_modules", tool);
  const patience = `--import=${import.meta.resolve("./conformance-patience.js")}`;
  const { stdout } = await promisify(execFile)(program, options, {
    env: options.includes("server-stateless")
      ? { ...environment, NODE_OPTIONS: patience }
      : environment,
    cwd: environment.XDG_STATE_HOME,
  });
  return stdout;
}

async function inspect(...options) {
  return JSON.parse(await run(".bin/mcp-inspector", "--cli", ...options));
}

test("the inspector lists the tools on stdio", async () => {
  const { tools } = await inspect(
    launcher,
    "serve",
    "--demo",
    "--",
    "-e",
    `XDG_STATE_HOME=${environment.XDG_STATE_HOME}`,
    "-e",
    `XDG_CONFIG_HOME=${environment.XDG_CONFIG_HOME}`,
    "--method",
    "tools/list",
  );
  assert.ok(tools.some((tool) => tool.name === "run_query" && tool.outputSchema));
});

for (const [transport, path] of [
  ["http", "/mcp"],
  ["sse", "/sse"],
]) {
  test(`the inspector calls a tool on ${transport}`, async () => {
    const result = await inspect(
      new URL(path, server.url).href,
      "--transport",
      transport,
      "--header",
      `Authorization: Bearer ${token}`,
      "--method",
      "tools/call",
      "--tool-name",
      "run_query",
      "--tool-arg",
      "sql=SELECT count(*) FROM sales.customers",
    );
    assert.deepEqual(result.structuredContent.rows, [[50000]]);
  });
}

const ALL_PASSED = /Passed: ([1-9]\d*)\/\1, 0 failed, 0 warnings/;

/** Two releases of the suite are installed, and both call their program "conformance". */
function conformance(release, scenario, ...options) {
  const url = `http://127.0.0.1:${proxy.address().port}/mcp`;
  return run(
    `${release}/dist/index.js`,
    "server",
    "--url",
    url,
    "--scenario",
    scenario,
    ...options,
  );
}

const statelessConformance = (scenario) =>
  conformance("conformance-next", scenario, "--spec-version", "2026-07-28");

for (const scenario of SCENARIOS) {
  test(`conforms in ${scenario}`, async () => {
    assert.match(await conformance("@modelcontextprotocol/conformance", scenario), ALL_PASSED);
  });
}

for (const scenario of STATELESS_SCENARIOS) {
  test(`conforms to 2026-07-28 in ${scenario}`, async () => {
    assert.match(await statelessConformance(scenario), ALL_PASSED);
  });
}

test("conforms to 2026-07-28 in all that server-stateless can check", async () => {
  // Two checks need a tool that cannot run without sampling, and the suite fails them as untestable.
  const output = await statelessConformance("server-stateless").catch((failed) => failed.stdout);
  assert.match(output, /Passed: 23\/25, 2 failed, 0 warnings/);
  assert.equal(output.match(/Not testable: .*'test_missing_capability'/g).length, 2);
});
