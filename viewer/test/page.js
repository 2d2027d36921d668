import assert from "node:assert/strict";
import { after, before, test } from "node:test";
import { launch, open, saved } from "./harness.js";

/** Gives a function that declares a test on a fresh page, of `report` unless it names another. */
export function testsOn(report) {
  let browser;
  before(async () => {
    browser = await launch();
  });
  after(() => browser.close());
  return (name, body, file = () => report) =>
    test(name, async () => {
      const { page, problems } = await open(browser, file());
      await body(page);
      assert.deepEqual(problems, []);
      await page.close();
    });
}

/** Waits until the page has answered a change of size or of view. */
export const settled = (page) =>
  page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );

export const selectedId = (page) => page.locator("#snapshot h3 code").textContent();
export const showTab = async (page, name) => {
  await page.getByRole("tab", { name }).click();
  await settled(page);
};
export const region = (page, name) => page.getByRole("region", { name, exact: true });
export const chartData = (page, name) =>
  region(page, name)
    .locator("canvas")
    .evaluate((canvas) =>
      Object.fromEntries(
        Chart.getChart(canvas).data.datasets.map(({ label, data }) => [
          label ?? "bars",
          data.map((point) => point.y ?? point),
        ]),
      ),
    );

export async function choose(page, name, content) {
  await page.locator("#file").setInputFiles(saved(name, content));
  await page.waitForFunction(() => document.getElementById("file").value === "");
}
