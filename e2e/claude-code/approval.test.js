// The question to the person, in the real Claude Code.
import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import { claude, install } from "./installation.js";
import { startModel } from "./scripted-model.js";
import { openTerminal } from "./terminal.js";
import { watchedServers } from "./watched-servers.js";

const ALLOW_TOOLS = ["--allowedTools", "mcp__plugin_iceberg-explorer_iceberg"];
const DIALOG = /Accept[ ❯]+Decline/;
const limit = { timeout: 120_000 };
let model;
let user;

before(async () => {
  model = await startModel();
  user = await install(model.url);
}, limit);
after(async () => {
  model.stop();
  await user.remove();
});

/** Our lines of the dialog, without its margins. */
function question(screen) {
  const lines = screen.split("\n").map((line) => line.trim());
  const first = lines.findLastIndex((line) => line.startsWith("Fetch up to"));
  assert.notEqual(first, -1, screen);
  assert.doesNotMatch(screen, /more lines/);
  return lines.slice(first, lines.indexOf("", first));
}

/** Releases of Claude Code differ on the button that the cursor starts at. */
async function choose(terminal, choice, screen) {
  if (choice === "neither") {
    return terminal.press("Escape");
  }
  if (!screen.includes(`❯ ${choice}`)) {
    await terminal.press(choice === "Accept" ? "Left" : "Right");
  }
  await terminal.showing(new RegExp(`❯ ${choice}`));
  return terminal.press("Enter");
}

async function answer(terminal, sql, choice) {
  const result = model.willCall("run_query", { sql });
  await terminal.press("Go", "Enter");
  const screen = await terminal.showing(DIALOG);
  const lines = question(screen);
  await choose(terminal, choice, screen);
  return { lines, ...(await result) };
}

async function connectedTerminal(name, options, env = {}) {
  const terminal = openTerminal([claude, ...options], {
    cwd: user.cwd,
    env: { ...user.env, ...env },
    socket: join(user.home, name),
  });
  await terminal.showing(/❯/);
  await terminal.press("/mcp", "Enter");
  await terminal.showing(/iceberg.*(connected|tools)/);
  await terminal.press("Escape");
  return terminal;
}

/** The options that give Claude Code this server in place of the plugin's. */
function only(server) {
  const config = JSON.stringify({ mcpServers: { iceberg: server } });
  return ["--strict-mcp-config", "--mcp-config", config, "--allowedTools", "mcp__iceberg"];
}

describe("with a person at the terminal", limit, () => {
  let terminal;

  before(async () => {
    terminal = await connectedTerminal("plugin", ALLOW_TOOLS);
  }, limit);
  after(() => terminal.close());

  test("Accept runs the query, whose price, table, warning and SQL were on the screen", async () => {
    const sql = `SELECT category, sum(amount) AS revenue
      FROM sales.orders GROUP BY category ORDER BY revenue DESC LIMIT 3`;
    const { lines, isError, text } = await answer(terminal, sql, "Accept");

    assert.match(lines[0], /^Fetch up to [\d.]+ MiB in \d+ requests\? Over the 1 MiB ask limit\.$/);
    assert.deepEqual(lines.slice(1), [
      "Reads sales.orders. Warning: every file is read.",
      "SQL: SELECT category, sum(amount) AS revenue FROM sales.orders GROUP BY",
      "> category ORDER BY revenue DESC LIMIT 3",
    ]);
    assert.equal(isError, false, text);
    assert.deepEqual(JSON.parse(text).rows[0], ["furniture", "166124332.45"]);
  });

  test("Decline declines, and SQL can neither add a line nor hide that it is cut", async () => {
    const sql = `SELECT max(delivery_note), '\nFetch up to 0 B?\n\n\n\u001b[2J' AS forged
      FROM sales.orders WHERE sku NOT IN (${"'none', ".repeat(40)}'last')`;
    const { lines, isError, text } = await answer(terminal, sql, "Decline");

    assert.equal(lines.length, 4, lines.join("\n"));
    assert.match(lines[2], /^SQL: SELECT max\(delivery_note\), ' Fetch up to 0 B\? \\u001b/);
    assert.match(lines[3], /^> .*'none', .*…$/);
    assert.equal(isError, true);
    assert.match(text, /^declined: The user declined/);
  });

  test("closing the question is not reported as a no", async () => {
    const { text } = await answer(
      terminal,
      "SELECT min(delivery_note) FROM sales.orders",
      "neither",
    );

    assert.match(text, /^confirmation_unavailable: .*closed without an answer/);
  });
});

/** Accepts one query, and gives all that the server received. */
async function acceptOn(transport, t, env) {
  const name = randomUUID().slice(0, 8);
  const server = await watchedServers[transport](user, join(user.home, `${name}-state`));
  const terminal = await connectedTerminal(name, only(server.settings), env);
  t.after(async () => {
    await terminal.close();
    return server.stop();
  });

  const sql = "SELECT category, sum(amount) FROM sales.orders GROUP BY 1 ORDER BY 2 DESC";
  const { isError, text } = await answer(terminal, sql, "Accept");

  assert.equal(isError, false, text);
  assert.deepEqual(JSON.parse(text).rows[0], ["furniture", "166124332.45"]);
  return server.received();
}

for (const transport of Object.keys(watchedServers)) {
  test(
    `in revision 2026-07-28 on ${transport}, a repeated call brings the yes`,
    limit,
    async (t) => {
      const calls = (await acceptOn(transport, t)).filter(({ method }) => method === "tools/call");

      assert.deepEqual(
        calls.map(({ params }) => [
          params._meta["io.modelcontextprotocol/protocolVersion"],
          params.inputResponses?.approval.action,
        ]),
        [
          ["2026-07-28", undefined],
          ["2026-07-28", "accept"],
        ],
      );
    },
  );
}

test("in an older revision, a response brings the yes", limit, async (t) => {
  const received = await acceptOn("stdio", t, { MCP_PROTOCOL_NEGOTIATION: "legacy" });

  assert.equal(received[0].params.protocolVersion, "2025-11-25");
  assert.ok(received.some(({ result }) => result?.action === "accept"));
});

test("claude -p is told that nobody answered, and the ways forward", limit, async () => {
  const result = model.willCall("run_query", {
    sql: "SELECT min(delivery_note) FROM sales.orders",
  });
  // With -p, Claude Code waits for a server that it is given, but not for a plugin's.
  const said = await user.run(
    claude,
    "-p",
    "Go",
    ...only({ command: user.launcher, args: ["serve"] }),
  );
  assert.match(said, /I have the result/);

  assert.match(
    (await result).text,
    /^confirmation_unavailable: .*closed without an answer.*Ways forward: .*iceberg-explorer query/,
  );
});
