/** Ending a child process together with whatever it has started. */

import { type ChildProcess, spawnSync } from "node:child_process";

/** For the `detached` option. Windows has no process groups, and there it would cut a `.cmd` file off from its pipes. */
export const IN_OWN_GROUP = process.platform !== "win32";

type Child = Pick<ChildProcess, "pid" | "exitCode" | "signalCode">;

/** `child` must have been started with `detached: IN_OWN_GROUP`. */
export function killTree({ pid, exitCode, signalCode }: Child, signal: NodeJS.Signals = "SIGKILL"): void {
  if (pid === undefined) return;
  if (!IN_OWN_GROUP) {
    if (exitCode === null && signalCode === null) spawnSync("taskkill", ["/pid", `${pid}`, "/t", "/f"]);
    return;
  }
  try {
    process.kill(-pid, signal);
  } catch {
    // The group has gone already.
  }
}
