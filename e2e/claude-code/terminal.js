// A program in a tmux window of 80 columns, as a person would see it and type into it.
import { execFileSync, spawnSync } from "node:child_process";
import { setTimeout } from "node:timers/promises";

/** An ended process that nobody has collected yet has the state Z. */
function isRunning(pid) {
  return /^[^Z]/.test(spawnSync("ps", ["-o", "stat=", "-p", pid], { encoding: "utf8" }).stdout);
}

export function openTerminal(command, { socket, cwd, env }) {
  const tmux = (...args) =>
    execFileSync("tmux", ["-u", "-f", "/dev/null", "-S", socket, ...args], {
      env,
      encoding: "utf8",
    });
  tmux("new-session", "-d", "-x", "80", "-y", "40", "-c", cwd, ...command);
  const screen = () => tmux("capture-pane", "-p");

  return {
    async press(...keys) {
      for (const key of keys) {
        // Keys that arrive together are taken for pasted text.
        await setTimeout(500);
        tmux("send-keys", key);
      }
    },
    /** The screen, once it matches. */
    async showing(pattern) {
      for (let tries = 0; tries < 300; tries++) {
        const shown = screen();
        if (pattern.test(shown)) {
          return shown;
        }
        await setTimeout(200);
      }
      throw new Error(`The screen never showed ${pattern}:\n${screen()}`);
    },
    /** Waits for the program to end, since it writes logs until then. */
    async close() {
      const pid = tmux("display-message", "-p", "#{pane_pid}").trim();
      tmux("kill-server");
      for (let tries = 0; tries < 150 && isRunning(pid); tries++) {
        await setTimeout(200);
      }
    },
  };
}
