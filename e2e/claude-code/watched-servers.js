// The installed server on each transport, with a state folder of its own and a copy of all that it receives.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer, request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";

async function stdio({ launcher, run }, state) {
  // An installation's first start is slow, and Claude Code then settles for an older revision.
  await run(launcher, "serve");
  const copy = `${state}.jsonl`;
  return {
    settings: {
      command: "sh",
      args: ["-c", 'tee -a "$1" | "$2" serve', "sh", copy, launcher],
      env: { XDG_STATE_HOME: state },
    },
    received: () =>
      readFileSync(copy, "utf8")
        .trim()
        .split("\n")
        .map((line) => JSON.parse(line)),
    stop() {},
  };
}

async function http({ launcher, env }, state) {
  const token = randomUUID();
  const server = spawn(launcher, ["serve", "--http", "0"], {
    env: { ...env, XDG_STATE_HOME: state, ICEBERG_EXPLORER_HTTP_TOKEN: token },
  });
  const [line] = await once(createInterface(server.stdout), "line");
  const bodies = [];
  const proxy = createServer(async (incoming, outgoing) => {
    const { method, headers } = incoming;
    const body = await text(incoming);
    bodies.push(body);
    request(line.match(/http:\S+/)[0], { method, headers }, (reply) =>
      reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers)),
    )
      .on("error", () => outgoing.destroy())
      .end(body);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  return {
    settings: {
      type: "http",
      url: `http://127.0.0.1:${proxy.address().port}/mcp`,
      headers: { Authorization: `Bearer ${token}` },
    },
    received: () => bodies.filter(Boolean).map((body) => JSON.parse(body)),
    stop() {
      proxy.close().closeAllConnections();
      server.kill();
      return once(server, "exit");
    },
  };
}

export const watchedServers = { stdio, http };
