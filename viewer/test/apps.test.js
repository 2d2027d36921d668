// Charts and reports from the real server: as files, and as MCP Apps under the official host library.
import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { getToolUiResourceUri } from "@modelcontextprotocol/ext-apps/app-bridge";
import axe from "axe-core";
import { buildSync } from "esbuild";
import { ENVIRONMENT, LAUNCHER, launch, open, pathOf, watch } from "./harness.js";

// Earlier runs may have cached so much that the exact answer would replace an estimate.
rmSync(pathOf("state/iceberg-explorer/demo/state/cache"), { recursive: true, force: true });

const client = new Client({ name: "apps-test", version: "1" });
await client.connect(
  new StdioClientTransport({ command: LAUNCHER, args: ["serve", "--demo"], env: ENVIRONMENT }),
);
const { tools } = await client.listTools();
const browser = await launch();
after(() => Promise.all([client.close(), browser.close()]));

const [host] = buildSync({
  entryPoints: [fileURLToPath(new URL("host.js", import.meta.url))],
  bundle: true,
  write: false,
}).outputFiles;

const REVENUE = { sql: "SELECT day, revenue FROM finance.reporting.daily_revenue" };

/** Calls a tool, and shows its result as a chat would. */
async function inChat(name, input, { passesReads = true } = {}) {
  const uri = getToolUiResourceUri(tools.find((tool) => tool.name === name));
  const [{ text: html }] = (await client.readResource({ uri })).contents;
  const result = await client.callTool({ name, arguments: input });
  const page = await browser.newPage({ viewport: { width: 780, height: 700 }, offline: true });
  const problems = watch(page);
  await page.exposeFunction("readResource", ({ uri }) => client.readResource({ uri }));
  await page.addScriptTag({ content: host.text });
  await page.evaluate((app) => showApp(app), { html, input, result, passesReads });
  return { page, app: page.mainFrame().childFrames()[0], problems };
}

async function asFile(input) {
  const result = await client.callTool({ name: "chart_query", arguments: input });
  assert.ok(!result.isError, result.content[0].text);
  return open(browser, result.structuredContent.path);
}

/** Runs in the page: each mark's value, as read back from where it is drawn. */
function drawnValues() {
  const chart = Chart.getChart(document.querySelector("canvas"));
  return chart.getSortedVisibleDatasetMetas().map(({ data, vScale }) => {
    return data.map((mark) => Math.round(vScale.getValueForPixel(mark[vScale.axis])));
  });
}

test("a chart is drawn in the chat, sizes its frame and follows the theme", async () => {
  const { page, app, problems } = await inChat("chart_query", REVENUE);
  await app.getByRole("img", { name: "Revenue by day" }).waitFor();
  assert.equal((await app.evaluate(drawnValues))[0].length, 365);
  await page.waitForFunction(() => document.querySelector("iframe").offsetHeight > 400);
  await page.screenshot({ path: pathOf("chart-app.png") });

  await page.evaluate(() => bridge.setHostContext({ theme: "dark" }));
  await app.locator("html[data-theme=dark]").waitFor();
  await page.screenshot({ path: pathOf("chart-app-dark.png") });
  assert.deepEqual(await page.evaluate(() => bridge.teardownResource({})), {});
  assert.deepEqual(problems, []);
});

test("a host that passes no reads on gets the picture", async () => {
  const { app } = await inChat("chart_query", REVENUE, { passesReads: false });
  const picture = app.getByAltText(/^Drew the line chart/);
  assert.equal(await picture.evaluate((img) => img.decode().then(() => img.naturalWidth)), 1200);
});

test("a failure is shown in its own words", async () => {
  const { app } = await inChat("chart_query", { sql: "FROM sales.nothing" });
  await app.getByText(/^not_found: There is no table/).waitFor();
});

test("a report is shown in the chat, and its tabs work", async () => {
  const { page, app, problems } = await inChat("table_report", { table: "web.events" });
  await app.getByRole("heading", { name: "web.events" }).waitFor();
  await page.waitForFunction(() => document.querySelector("iframe").offsetHeight > 400);
  await page.screenshot({ path: pathOf("report-app.png") });
  await app.getByRole("tab").last().click();
  assert.equal(await app.getByRole("tab").last().getAttribute("aria-selected"), "true");
  assert.deepEqual(problems, []);
});

const ROWS = "FROM (VALUES (1, 'a', 10), (2, 'a', 30), (1, 'b', 5), (2, 'b', 20)) v(x, name, n)";
for (const [kind, expected] of Object.entries({
  line: "10,30;5,20",
  bar: "10,30;5,20",
  scatter: "10,30;5,20",
  area: "10,30;15,50",
  histogram: "2,2",
})) {
  test(`the page of kind ${kind} puts each mark at its value`, async () => {
    const { page, problems } = await asFile({ kind, sql: ROWS });
    assert.equal((await page.evaluate(drawnValues)).join(";"), expected);
    assert.deepEqual(problems, []);
  });
}

test("an estimate's band lies between its interval's ends", async () => {
  const { page, problems } = await asFile({
    sql: "SELECT hour(ordered_at), count(*) FROM sales.orders WHERE amount > 100 GROUP BY 1",
    approximate: true,
  });
  await page.screenshot({ path: pathOf("estimate.png") });
  const [inside, outside] = await page.evaluate(() => {
    const { ctx, scales } = Chart.getChart(document.querySelector("canvas"));
    const { points } = JSON.parse(document.getElementById("contents").textContent).series[0];
    const { x, y, interval } = points.reduce((one, other) => (other.y > one.y ? other : one));
    const end = scales.y.getPixelForValue(interval.high);
    const isBlue = (top) => {
      const [red, , blue] = ctx.getImageData(scales.x.getPixelForValue(x), top, 1, 1).data;
      return blue > red + 100;
    };
    return [isBlue((end + scales.y.getPixelForValue(y)) / 2), isBlue(end - 6)];
  });
  assert.deepEqual([inside, outside, problems], [true, false, []]);
});

test("long names lie on their side, stay text, and can be read without seeing", async () => {
  const name = "<img src=x onerror=alert(1)></script> and a long tail";
  const { page, problems } = await asFile({
    sql: `SELECT '${name}' || range AS name, range + 1 AS n FROM range(4)`,
  });
  assert.deepEqual(await page.evaluate(drawnValues), [[1, 2, 3, 4]]);
  await page.getByText("4 values as a table").click();
  await page.getByRole("cell", { name: `${name}3` }).waitFor();
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => axe.run());
  assert.deepEqual([...violations.map(({ id }) => id), ...problems], []);
});
