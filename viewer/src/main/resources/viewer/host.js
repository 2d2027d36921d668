// The page's side of the MCP Apps extension: JSON-RPC with the host, over postMessage.

const APPS_REVISION = "2026-01-26";

/**
 * @typedef {object} AppView
 * @property {(contents: any) => void} show gets the data that the tool's own page holds
 * @property {(dark: boolean) => void} setTheme
 * @property {(text: string, png?: string) => void} showInstead for a result that cannot be drawn
 */

/** @type {Map<number, {resolve: (result: any) => void, reject: (error: Error) => void}>} */
const unanswered = new Map();
let lastRequestId = 0;

/** @param {object} message */
function postToHost(message) {
  // A sandboxed frame cannot know its parent's origin.
  parent.postMessage({ jsonrpc: "2.0", ...message }, "*");
}

/**
 * @param {string} method
 * @param {object} params
 * @returns {Promise<any>}
 */
function askHost(method, params) {
  return new Promise((resolve, reject) => {
    unanswered.set(++lastRequestId, { resolve, reject });
    postToHost({ id: lastRequestId, method, params });
  });
}

/**
 * The data stays out of the result, which the model reads. It is in the page that the result names.
 * @param {ToolResult} result
 * @param {AppView} view
 */
async function showResult({ isError, content = [], structuredContent }, view) {
  const text = structuredContent?.summary ?? content.find(({ type }) => type === "text")?.text;
  if (isError || !structuredContent) {
    view.showInstead(text ?? "The tool gave no result.");
    return;
  }
  try {
    const { contents } = await askHost("resources/read", { uri: structuredContent.uri });
    const page = new DOMParser().parseFromString(contents[0].text, "text/html");
    view.show(JSON.parse(page.getElementById("contents")?.textContent ?? ""));
  } catch {
    // The host may not pass reads on, and an old conversation's file may have been deleted.
    view.showInstead(text ?? "", content.find(({ type }) => type === "image")?.data);
  }
}

/**
 * @param {HostMessage} message
 * @param {AppView} view
 */
function onHostMessage({ id, method, params, result, error }, view) {
  if (method === undefined) {
    const request = unanswered.get(Number(id));
    unanswered.delete(Number(id));
    if (error) request?.reject(new Error(error.message));
    else request?.resolve(result);
  } else if (method === "ping" || method === "ui/resource-teardown") {
    postToHost({ id, result: {} });
  } else if (id !== undefined) {
    postToHost({ id, error: { code: -32601, message: `There is no method ${method}.` } });
  } else if (method === "ui/notifications/tool-result") {
    showResult(params, view);
  } else if (method === "ui/notifications/tool-cancelled") {
    view.showInstead("The call was cancelled.");
  } else if (method === "ui/notifications/host-context-changed" && params.theme) {
    view.setTheme(params.theme === "dark");
  }
}

/** @param {AppView} view */
export async function connectToHost(view) {
  document.documentElement.dataset.app = "";
  addEventListener("message", ({ source, data }) => {
    if (source === parent && data?.jsonrpc === "2.0") onHostMessage(data, view);
  });
  const { hostContext } = await askHost("ui/initialize", {
    appInfo: { name: "iceberg-explorer", version: "1" },
    appCapabilities: { availableDisplayModes: ["inline", "fullscreen"] },
    protocolVersion: APPS_REVISION,
  });
  if (hostContext?.theme) view.setTheme(hostContext.theme === "dark");
  postToHost({ method: "ui/notifications/initialized" });
  new ResizeObserver(() => {
    const height = Math.ceil(document.body.getBoundingClientRect().height);
    postToHost({ method: "ui/notifications/size-changed", params: { height } });
  }).observe(document.body);
}
