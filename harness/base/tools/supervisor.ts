/** Starts a supervisor process, and puts requests to it one at a time. */

import { fork } from "node:child_process";
import { packagePath } from "../package.ts";
import { type Reply, type Request, type ValueOf, valueIn } from "./requests.ts";

export class Supervisor {
  // It is detached, so that Ctrl-C leaves it to clear up. It holds stderr, so that whatever reads that waits for it.
  private readonly child = fork(packagePath("dist/bundle/supervisor-process.js"), {
    execArgv: [],
    detached: true,
    stdio: ["ignore", "ignore", "inherit", "ipc"],
  });
  private onReply: ((reply: Reply) => void) | undefined;

  constructor() {
    const lost = (cause: unknown): void => this.onReply?.({ error: `the process that runs tools ended: ${cause}` });
    this.child.on("message", (reply: Reply) => this.onReply?.(reply));
    this.child.on("error", lost).on("exit", (exitCode, signal) => lost(signal ?? `exit code ${exitCode}`));
  }

  get isRunning(): boolean {
    return this.child.connected;
  }

  send(request: Request): Promise<Reply> {
    return new Promise((resolve) => {
      this.onReply = resolve;
      this.child.send(request);
    });
  }

  async ask<const Asked extends Request>(...request: Asked): Promise<ValueOf<Asked>> {
    return valueIn<Asked>(await this.send(request));
  }

  async close(): Promise<void> {
    if (!this.isRunning) return;
    await this.send(["removeFolder"]);
    this.child.disconnect();
  }
}
