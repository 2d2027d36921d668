import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath, pathToFileURL } from "node:url";
import { chromium } from "playwright-core";

const FOLDER = fileURLToPath(new URL("../target/browser/", import.meta.url));
export const LAUNCHER =
  process.env.ICEBERG_EXPLORER ??
  fileURLToPath(new URL("../../bin/iceberg-explorer", import.meta.url));
mkdirSync(FOLDER, { recursive: true });

export function pathOf(name) {
  return FOLDER + name;
}

/** Keeps the program away from the user's own config and state. */
export const ENVIRONMENT = {
  ...process.env,
  XDG_STATE_HOME: pathOf("state"),
  XDG_CONFIG_HOME: pathOf("config"),
  ICEBERG_EXPLORER_CONFIG: "",
};

/** Runs a command that writes a file. */
export function written(name, ...command) {
  execFileSync(LAUNCHER, [...command, "-o", pathOf(name)], { env: ENVIRONMENT, stdio: "pipe" });
  return pathOf(name);
}

export function demoArtifact(table) {
  return JSON.parse(
    readFileSync(written(`${table}.icediag.json`, "collect", "--demo", table), "utf8"),
  );
}

export function saved(name, artifact) {
  writeFileSync(pathOf(name), typeof artifact === "string" ? artifact : JSON.stringify(artifact));
  return pathOf(name);
}

/** The artifact with a made-up history, in which every hundredth snapshot is on a branch of its own. */
export function withHistory(artifact, length) {
  const id = (index) => String(9_000_000_000_000_000_001n + BigInt(index));
  const aside = (index) => index % 100 === 50;
  const snapshots = Array.from({ length }, (_, index) => {
    const model = artifact.snapshots[index % artifact.snapshots.length];
    return {
      ...model,
      snapshot_id: id(index),
      parent_snapshot_id: index === 0 ? undefined : id(index - (aside(index - 1) ? 2 : 1)),
      sequence_number: index + 1,
      committed_at: new Date(Date.UTC(2025, 0, 1, 0, index)).toISOString(),
      operation: index % 10 === 7 ? "replace" : model.operation,
    };
  });
  const branches = snapshots
    .filter((_, index) => aside(index))
    .map(({ snapshot_id }, index) => [`audit-${index}`, { type: "branch", snapshot_id }]);
  const refs = {
    main: { type: "branch", snapshot_id: id(length - 1) },
    ...Object.fromEntries(branches),
  };
  const findings = artifact.findings.map((finding) => ({ ...finding, snapshot_id: id(3) }));
  return {
    ...artifact,
    snapshots,
    findings,
    table: { ...artifact.table, refs, current_snapshot_id: id(length - 1) },
  };
}

export function launch() {
  return chromium.launch({ executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium" });
}

/** Opens a page offline. */
export async function open(browser, file, options = {}) {
  const page = await browser.newPage({
    viewport: { width: 1440, height: 900 },
    offline: true,
    ...options,
  });
  const url = pathToFileURL(file).href;
  const problems = watch(page, url);
  await page.goto(url);
  return { page, problems };
}

/** Gathers a page's errors, its dialogs, and its requests for anything but `url`. */
export function watch(page, url) {
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.message));
  page.on("console", (message) => message.type() === "error" && problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()));
  page.on("request", (request) => request.url() !== url && problems.push(request.url()));
  return problems;
}
