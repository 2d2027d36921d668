import { readArtifact } from "./artifact.js";
import { destroyCharts, drawCharts } from "./charts.js";
import { byId } from "./dom.js";
import { reportView } from "./report.js";

/**
 * @param {Artifact} artifact
 * @param {Block[]} plan
 */
export function showReport(artifact, plan) {
  const element = reportView(artifact, plan);
  destroyCharts(byId("report"));
  byId("report").replaceChildren(element);
  byId("title").textContent = artifact.table.name;
  document.title = `${artifact.table.name} · Iceberg Explorer`;
}

/**
 * A file that cannot be shown leaves the present report in place.
 * @param {File | undefined} file
 */
async function openFile(file) {
  if (!file) return;
  try {
    showReport(await readArtifact(file), []);
    byId("error").hidden = true;
  } catch (error) {
    const reason =
      error instanceof Error && error.name === "Error"
        ? error.message
        : "It is damaged. Collect it again.";
    byId("error-text").textContent = `Cannot open ${file.name}. ${reason}`;
    byId("error").hidden = false;
  }
}

/** @param {boolean} dark */
export function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? "dark" : "light";
  byId("theme").textContent = dark ? "Light theme" : "Dark theme";
  // Only a canvas cannot follow the style sheet. All else stays as the reader left it.
  drawCharts(byId("report"));
}

const prefersDark = matchMedia("(prefers-color-scheme: dark)");
setTheme(prefersDark.matches);
prefersDark.addEventListener("change", () => setTheme(prefersDark.matches));
byId("theme").addEventListener("click", () =>
  setTheme(document.documentElement.dataset.theme !== "dark"),
);

byId("dismiss").addEventListener("click", () => {
  byId("error").hidden = true;
});

const filePicker = /** @type {HTMLInputElement} */ (byId("file"));
byId("open").addEventListener("click", () => filePicker.click());
filePicker.addEventListener("change", async () => {
  await openFile(filePicker.files?.[0]);
  // Otherwise choosing the same file again would go unnoticed.
  filePicker.value = "";
});
document.addEventListener("dragover", (event) => {
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", async (event) => {
  event.preventDefault();
  document.body.classList.remove("dropping");
  await openFile(event.dataTransfer?.files[0]);
});

/** @type {{artifact?: Artifact, plan: Block[]}} */
const embedded = JSON.parse(byId("contents").textContent);
if (embedded.artifact) showReport(embedded.artifact, embedded.plan);
