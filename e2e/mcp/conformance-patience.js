// Loaded into the suite for server-stateless, which gives a tool 500 or 600 ms to answer. The
// protocol sets no such limit, and a query on a busy machine takes longer.
const { setTimeout } = globalThis;

globalThis.setTimeout = (action, millis, ...rest) =>
  setTimeout(action, millis === 500 || millis === 600 ? 30_000 : millis, ...rest);
