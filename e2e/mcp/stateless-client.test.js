// The official TypeScript client of revision 2026-07-28, left to find the revision by itself.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { costlyQuery, environment, forgetReads, launcher, serveHttp, token } from "./server.js";

let server;

before(async () => {
  forgetReads();
  server = await serveHttp();
});
after(() => server.stop());

const transports = {
  stdio: () =>
    new StdioClientTransport({ command: launcher, args: ["serve", "--demo"], env: environment }),
  HTTP: () =>
    new StreamableHTTPClientTransport(server.url, {
      requestInit: { headers: { Authorization: `Bearer ${token}` } },
    }),
};

for (const [index, [name, transport]] of Object.entries(transports).entries()) {
  test(`completes a confirmed query in revision 2026-07-28 on ${name}`, async (t) => {
    const sql = costlyQuery(index + 1);
    const answers = [{ action: "decline" }, { action: "accept", content: { approve: true } }];
    const client = new Client(
      { name: "test", version: "1" },
      { capabilities: { elicitation: {} }, versionNegotiation: { mode: "auto" } },
    );
    client.setRequestHandler("elicitation/create", (request) => {
      assert.ok(request.params.message.includes(sql));
      return answers.shift();
    });
    await client.connect(transport());
    t.after(() => client.close());
    assert.equal(client.getNegotiatedProtocolVersion(), "2026-07-28");
    await client.listTools();
    const call = { name: "run_query", arguments: { sql } };

    assert.match((await client.callTool(call)).content[0].text, /^declined: /);
    const progress = [];
    const result = await client.callTool(call, {
      onprogress: (step) => progress.push(step.message),
    });

    const { rows, read, price } = result.structuredContent;
    assert.deepEqual(answers, []);
    assert.ok(read.bytes > 2 ** 20 && read.bytes <= price.bytes);
    assert.ok(
      progress.some((message) => message.startsWith("Fetched")),
      progress.join(),
    );
    const everyRow = await client.callTool({
      name: "run_query",
      arguments: { sql: sql.replace("length(delivery_note) > 0", "true") },
    });
    assert.deepEqual(rows, everyRow.structuredContent.rows);
  });
}
