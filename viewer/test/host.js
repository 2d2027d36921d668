// Runs in the browser: a host of MCP Apps, made of the official library.
import { AppBridge, PostMessageTransport } from "@modelcontextprotocol/ext-apps/app-bridge";

// What the extension has a host allow an App that asks for nothing.
const POLICY =
  "default-src 'none'; script-src 'self' 'unsafe-inline'; style-src 'self' 'unsafe-inline'; img-src 'self' data:; connect-src 'none'";

/** `readResource` is the test's, and asks the server. */
globalThis.showApp = async ({ html, input, result, passesReads }) => {
  const frame = document.createElement("iframe");
  frame.sandbox = "allow-scripts";
  frame.style = "width: 760px; height: 50px; border: 0";
  document.body.append(frame);
  const bridge = new AppBridge(
    null,
    { name: "test-host", version: "1" },
    passesReads ? { serverResources: {} } : {},
    { hostContext: { theme: "light" } },
  );
  if (passesReads) bridge.onreadresource = (params) => readResource(params);
  bridge.onsizechange = ({ height }) => {
    frame.style.height = `${height}px`;
  };
  const initialized = new Promise((resolve) => {
    bridge.oninitialized = resolve;
  });
  await bridge.connect(new PostMessageTransport(frame.contentWindow, frame.contentWindow));
  frame.srcdoc = html.replace(
    "<head>",
    `<head><meta http-equiv="Content-Security-Policy" content="${POLICY}">`,
  );
  await initialized;
  await bridge.sendToolInput({ arguments: input });
  await bridge.sendToolResult(result);
  globalThis.bridge = bridge;
};
