// Stands between the conformance suite and the server. It adds the token, which the suite cannot
// send, and asks for the server's own things in place of the suite's. Replies pass unchanged.
import { once } from "node:events";
import { createServer, request } from "node:http";
import { buffer } from "node:stream/consumers";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { token } from "./server.js";

const authorization = `Bearer ${token}`;

/** By the name or URI that the suite asks for, the params that replace its own. */
async function standIns(url) {
  const client = new Client({ name: "proxy", version: "1" });
  const requestInit = { headers: { authorization } };
  await client.connect(new StreamableHTTPClientTransport(url, { requestInit }));
  const exported = async (format) => {
    const call = { name: "export_query", arguments: { sql: "SELECT 123 AS n", format } };
    return (await client.callTool(call)).structuredContent.uri;
  };
  const [csv, parquet] = [await exported("csv"), await exported("parquet")];
  await client.close();
  return {
    "test://static-text": () => ({ uri: "iceberg://tables/sales.orders" }),
    "test://static-binary": () => ({ uri: parquet }),
    "test://template/123/data": () => ({ uri: csv }),
    test_image_content: () => ({
      name: "chart_query",
      arguments: { sql: "SELECT 'a' AS name, 1 AS n" },
    }),
    test_simple_prompt: () => ({ name: "explore" }),
    test_prompt_with_arguments: ({ ref, argument, arguments: given }) =>
      ref
        ? { ref: { ...ref, name: "ask" }, argument: { ...argument, name: "table" } }
        : { name: "ask", arguments: { question: given.arg1, table: given.arg2 } },
  };
}

function forwarded(headers, body, replacements) {
  const name = Object.keys(replacements).find((each) => body.includes(`"${each}"`));
  if (!name) {
    return { headers, body };
  }
  const message = JSON.parse(body);
  const params = { ...message.params, ...replacements[name](message.params) };
  const replaced = Buffer.from(JSON.stringify({ ...message, params }));
  const named = headers["mcp-name"] && { "mcp-name": params.name ?? params.uri };
  return { headers: { ...headers, ...named, "content-length": replaced.length }, body: replaced };
}

/** Resolves once it listens. */
export async function conformanceProxy(url) {
  const replacements = await standIns(url);
  const proxy = createServer(async (incoming, outgoing) => {
    const sent = { ...incoming.headers, authorization };
    const { headers, body } = forwarded(sent, await buffer(incoming), replacements);
    request(url, { method: incoming.method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    )
      .on("error", () => outgoing.destroy())
      .end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return proxy;
}
