// The official TypeScript client of the revisions with sessions,
// which checks every result against its tool's output schema.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { costlyQuery, environment, forgetReads, launcher, serveHttp, token } from "./server.js";

const authorized = { requestInit: { headers: { Authorization: `Bearer ${token}` } } };
let server;

before(async () => {
  forgetReads();
  server = await serveHttp();
});
after(() => server.stop());

async function connect(transport, answer) {
  const client = new Client({ name: "test", version: "1" }, { capabilities: { elicitation: {} } });
  client.setRequestHandler(ElicitRequestSchema, (request) => answer(request.params.message));
  await client.connect(transport);
  await client.listTools();
  return client;
}

const transports = {
  stdio: () =>
    new StdioClientTransport({ command: launcher, args: ["serve", "--demo"], env: environment }),
  "Streamable HTTP": () => new StreamableHTTPClientTransport(server.url, authorized),
  SSE: () => new SSEClientTransport(new URL("/sse", server.url), authorized),
};

for (const [index, [name, transport]] of Object.entries(transports).entries()) {
  test(`completes a confirmed query on ${name}`, async (t) => {
    const sql = costlyQuery(index + 1);
    const answers = [{ action: "decline" }, { action: "accept", content: { approve: true } }];
    const client = await connect(transport(), (question) => {
      assert.ok(question.includes(sql));
      return answers.shift();
    });
    t.after(() => client.close());
    const call = { name: "run_query", arguments: { sql } };

    assert.match((await client.callTool(call)).content[0].text, /^declined: /);
    const progress = [];
    const result = await client.callTool(call, undefined, {
      onprogress: (step) => progress.push(step.progress),
    });

    const { rows, read, price, tier } = result.structuredContent;
    assert.deepEqual([tier, answers], ["scan", []]);
    assert.ok(read.bytes > 2 ** 20 && read.bytes <= price.bytes);
    assert.ok(progress.length > 0);
    assert.deepEqual(
      progress,
      [...new Set(progress)].sort((a, b) => a - b),
    );
    const everyRow = await client.callTool({
      name: "run_query",
      arguments: { sql: sql.replace("length(delivery_note) > 0", "true") },
    });
    assert.deepEqual(rows, everyRow.structuredContent.rows);
  });
}

test("tells a waiting client that it is shutting down, on SIGTERM", async (t) => {
  const client = await connect(transports["Streamable HTTP"](), () => {
    server.stop();
    return new Promise(() => {});
  });
  t.after(() => client.close());
  const result = await client.callTool({ name: "run_query", arguments: { sql: costlyQuery(4) } });
  assert.match(result.content[0].text, /^unavailable: The server is shutting down/);
});
