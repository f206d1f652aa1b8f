import { createHook } from "node:async_hooks";
import { setImmediate } from "node:timers/promises";

/** Keeps what an oracle leaves behind in a worker from ending that worker during another case. */
export class OracleCleanup {
  private readonly timers: NodeJS.Timeout[] = [];
  private readonly timerWatch = createHook({
    init: (_id, type, _trigger, resource) => {
      if (type === "Timeout") this.timers.push(resource as NodeJS.Timeout);
    },
  });
  private settling: string[] | undefined;

  constructor() {
    process.exit = () => {
      throw new Error("it called process.exit");
    };
    process.on("unhandledRejection", (reason) => this.note("a promise to be rejected", reason));
    process.on("uncaughtException", (error) => this.note("a callback that threw", error));
  }

  /** An oracle has had its say when it returns, so its timers never fire. */
  oracleRuns(running: boolean): void {
    if (running) this.timerWatch.enable();
    else this.timerWatch.disable();
    for (const timer of this.timers.splice(0)) clearTimeout(timer);
  }

  /** Lets what is already due happen, and tells what went wrong in it. */
  async settle(): Promise<string | undefined> {
    const faults: string[] = [];
    this.settling = faults;
    await setImmediate();
    this.settling = undefined;
    return faults[0];
  }

  /** A fault that comes later than `settle` belongs to no case that is still running. */
  private note(what: string, reason: unknown): void {
    const message = `an oracle left ${what}: ${reason instanceof Error ? reason.message : reason}`;
    if (this.settling) this.settling.push(message);
    else console.error(message);
  }
}
