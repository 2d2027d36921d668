import assert from "node:assert/strict";
import axe from "axe-core";
import { demoArtifact, pathOf, saved, withHistory, written } from "./harness.js";
import { chartData, choose, region, selectedId, showTab, testsOn } from "./page.js";

const HOSTILE = '</script><img src=x onerror="alert(1)"><!--<script>';
const artifact = demoArtifact("ops.inventory_cdc");
const report = written("cdc.html", "report", pathOf("ops.inventory_cdc.icediag.json"));
const ids = artifact.snapshots.map((snapshot) => snapshot.snapshot_id);
const viewerTest = testsOn(report);

viewerTest(
  "a click on a snapshot shows its manifests, and a click on one its files",
  async (page) => {
    assert.equal(await page.getByRole("option").count(), 31);
    assert.match(await page.locator("#manifest").innerText(), /Amplification/);
    assert.equal(await selectedId(page), artifact.table.current_snapshot_id);

    await page.getByRole("option").nth(2).hover();
    assert.match(
      await page.getByRole("tooltip").textContent(),
      new RegExp(`overwrite ${ids[2]}.*\\+330 rows`),
    );
    await page.getByRole("option").nth(2).click();
    assert.equal(await selectedId(page), ids[2]);
    assert.doesNotMatch(await page.locator("#manifest").innerText(), /Amplification/);
    await page
      .getByRole("region", { name: /^5 manifests/ })
      .getByRole("row", { name: /deletes/ })
      .first()
      .getByRole("button")
      .click();
    assert.match(
      await page.locator("#manifest").innerText(),
      /3-equality-deletes\.parquet\s+equality/,
    );
  },
);

viewerTest("colour shows the operation, size the records, and a label the ref", async (page) => {
  const [load, upsert] = await page
    .locator(".dot")
    .evaluateAll((dots) =>
      dots.map((dot) => ({ fill: getComputedStyle(dot).fill, radius: dot.r.baseVal.value })),
    );
  assert.notEqual(load.fill, upsert.fill);
  assert.ok(load.radius > 2 * upsert.radius);
  assert.equal(await page.getByRole("option").last().textContent(), "main");
});

viewerTest("the charts end at the table's totals, and lead to a snapshot", async (page) => {
  await showTab(page, "History");
  const last = async (name) =>
    Object.values(await chartData(page, name)).map((values) => values.at(-1));
  const { totals, deletes, amplification, manifests, storage } = artifact.stats;
  assert.deepEqual(await last("Files by content"), [
    totals.data_files,
    deletes.equality_files,
    deletes.position_files,
  ]);
  assert.deepEqual(await last("Records"), [
    totals.records,
    deletes.equality_records,
    deletes.position_records,
  ]);
  assert.deepEqual(await last("Bytes"), [storage.live_bytes]);
  assert.deepEqual(await last("Manifests"), [manifests.count]);
  assert.deepEqual(await last(/^Read amplification/), [
    amplification.p50,
    amplification.p95,
    amplification.max,
  ]);

  const canvas = region(page, "Bytes").locator("canvas");
  await canvas.click({
    position: await canvas.evaluate((element) =>
      Chart.getChart(element).getDatasetMeta(0).data[9].getCenterPoint(),
    ),
  });
  assert.equal(await selectedId(page), ids[9]);
});

viewerTest("the keyboard reaches the tabs, the graph and the findings", async (page) => {
  await page.getByRole("tab", { name: "Snapshots" }).focus();
  for (const key of ["Tab", "Tab", "Home", "ArrowRight"]) await page.keyboard.press(key);
  assert.equal(await selectedId(page), ids[1]);

  await page.getByRole("tab", { name: "Snapshots" }).press("ArrowRight");
  await page.keyboard.press("ArrowRight");
  assert.equal(
    (await chartData(page, "Data files by size")).bars.reduce((sum, files) => sum + files),
    31,
  );

  await page.locator("[data-code=high_amplification] summary").focus();
  for (const key of ["Enter", "Tab", "Enter"]) await page.keyboard.press(key);
  assert.equal(await selectedId(page), ids.at(-1));
  assert.equal(await page.locator(":focus").getAttribute("role"), "listbox");
});

viewerTest("every view passes an accessibility audit in both themes", async (page) => {
  await page.evaluate(axe.source);
  const backgrounds = new Set();
  for (const next of ["Dark theme", "Light theme"]) {
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    for (const name of await page.getByRole("tab").allTextContents()) {
      await showTab(page, name);
      const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
      assert.deepEqual(
        violations.map((found) => `${name}: ${found.id} at ${found.nodes[0].target}`),
        [],
      );
      await page.screenshot({ path: pathOf(`${name}-${backgrounds.size}.png`), fullPage: true });
    }
    await page.getByRole("button", { name: next }).click();
  }
  assert.equal(backgrounds.size, 2);
});

viewerTest(
  "the empty viewer takes a dropped artifact",
  async (page) => {
    const dataTransfer = await page.evaluateHandle(
      (text) => {
        const transfer = new DataTransfer();
        transfer.items.add(new File([text], "dropped.icediag.json"));
        return transfer;
      },
      JSON.stringify(demoArtifact("ops.shipments")),
    );
    await page.dispatchEvent("body", "drop", { dataTransfer });

    await showTab(page, "Files");
    const partitions = region(page, "Partitions");
    await partitions.getByRole("button", { name: "Partition", exact: true }).click();
    await partitions.getByRole("button", { name: "Next" }).click();
    assert.match(
      await partitions.getByRole("row").nth(1).innerText(),
      /^carrier=air\/shipped_at_day=2025-12-12/,
    );
    await showTab(page, "Table");
    assert.match(
      await page.getByRole("tabpanel").innerText(),
      /tracking_code.*Spec 1, current\s+carrier, day\(shipped_at\).*comment.*main\s+branch/s,
    );
  },
  () => written("empty.html", "report"),
);

viewerTest("a file that cannot be shown leaves the report in place", async (page) => {
  for (const [content, message] of [
    ["{", /not JSON/],
    ["null", /not a diagnostics artifact/],
    [{ ...artifact, format_version: 2 }, /format version 2/],
    [{ ...artifact, stats: undefined }, /lacks stats/],
    [{ ...artifact, snapshots: [{}] }, /damaged/],
  ]) {
    await choose(page, "bad.json", content);
    assert.match(await page.getByRole("alert").textContent(), message);
    assert.equal(await selectedId(page), ids.at(-1));
  }
});

viewerTest("a table without snapshots or manifests has every view", async (page) => {
  const stats = {
    ...artifact.stats,
    files: undefined,
    amplification: undefined,
    partial: ["totals"],
  };
  await choose(page, "bare.json", {
    ...artifact,
    snapshots: [],
    findings: [],
    files: undefined,
    stats,
    warnings: ["Missing metadata file: x"],
  });
  assert.match(
    await page.getByRole("main").innerText(),
    /Missing metadata file.*partial.*Nothing has been written/s,
  );
  for (const name of ["History", "Files", "Table"]) await showTab(page, name);
});

viewerTest(
  "names and properties stay text",
  async (page) => {
    assert.equal(await page.getByRole("heading", { level: 1 }).textContent(), HOSTILE);
    for (const name of await page.getByRole("tab").allTextContents()) {
      await showTab(page, name);
      assert.equal(await page.locator("img").count(), 0);
    }
    await showTab(page, "Table");
    assert.equal(await page.getByRole("cell", { name: HOSTILE, exact: true }).count(), 4);
  },
  () => {
    const hostile = structuredClone(artifact);
    Object.assign(hostile.table, {
      name: HOSTILE,
      properties: { [HOSTILE]: HOSTILE },
      refs: { [HOSTILE]: artifact.table.refs.main },
    });
    hostile.schemas[0].fields[4].name = HOSTILE;
    hostile.findings[0].examples = [HOSTILE];
    hostile.partitions[0].partition.path = HOSTILE;
    Object.assign(hostile.snapshots.at(-1), {
      operation: HOSTILE,
      summary: { [HOSTILE]: HOSTILE },
    });
    return written("hostile.html", "report", saved("hostile.icediag.json", hostile));
  },
);

viewerTest(
  "of 10,000 snapshots only those in view are drawn, and ids keep every digit",
  async (page) => {
    await choose(page, "long.json", withHistory(artifact, 10_000));
    assert.equal(await selectedId(page), "9000000000000010000");

    await page.getByRole("button", { name: "Show snapshot" }).first().click();
    assert.equal(await selectedId(page), "9000000000000000004");
    await page.getByRole("searchbox").fill("audit-42");
    await page.keyboard.press("Enter");
    assert.equal(await selectedId(page), "9000000000000004251");
    const [branch, main] = await Promise.all(
      [4250, 4251].map((index) => page.locator(`#snapshot-${index} .dot`).boundingBox()),
    );
    assert.ok(branch.y > main.y + main.height);
    assert.ok((await page.getByRole("option").count()) < 60);
    await page.screenshot({ path: pathOf("long.png") });

    const graph = page.getByRole("listbox");
    await graph.evaluate((element) => element.scrollTo(0, 0));
    await page.locator("#snapshot-0").waitFor();
    const active = page.locator(`#${await graph.getAttribute("aria-activedescendant")}`);
    assert.equal(await active.count(), 1, "a screen reader still finds the selected snapshot");

    await showTab(page, "History");
    assert.ok((await chartData(page, "Bytes"))["Live files"].length < 2500);
  },
);
