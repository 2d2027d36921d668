// Starts the built server on the demo lakehouse, with a cache and ledger that start empty.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";

const root = join(import.meta.dirname, "../..");
const home = join(root, "e2e/target/home");

export const launcher = join(root, "bin/iceberg-explorer");
export const token = randomUUID();
export const environment = {
  ...process.env,
  XDG_CONFIG_HOME: home,
  XDG_STATE_HOME: home,
  ICEBERG_EXPLORER_HTTP_TOKEN: token,
  ICEBERG_EXPLORER_JAVA_OPTS: "-Xmx1g -XX:TieredStopAtLevel=1",
};

export function forgetReads() {
  rmSync(join(home, "iceberg-explorer/demo/state"), { recursive: true, force: true });
}

/** Each transport reads a quarter of its own, so that none finds its data cached. */
export function costlyQuery(quarter) {
  return `SELECT count(*) FROM sales.orders WHERE length(delivery_note) > 0
    AND ordered_at >= DATE '2025-${quarter * 3 - 2}-01' AND ordered_at < DATE '2025-${quarter * 3}-01'`;
}

/** Resolves once it listens. `stop` sends SIGTERM and waits for the process to end. */
export async function serveHttp(...options) {
  const child = spawn(launcher, ["serve", "--demo", "--http", "0", ...options], {
    env: environment,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const ended = once(child, "exit");
  for await (const line of createInterface(child.stdout)) {
    const stop = () => {
      child.kill();
      return ended;
    };
    return { url: new URL(line.slice(line.indexOf("http://"))), stop };
  }
  throw new Error("The server ended before it listened.");
}
