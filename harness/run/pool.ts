/** Runs jobs in parallel, each on a worker thread. */

import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Tinypool } from "tinypool";
import { shown } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import { obtain } from "../firmware/store.ts";
import { LIMITS } from "../limits.ts";
import { packagePath } from "../package.ts";
import type { CaseResult } from "../report/results.ts";
import type { Host, Options } from "./task.ts";
import type { Jobs, Notice, Reply, Task } from "./worker.ts";

/** Told of each of the user's files that a job reads, or tries to. */
type OnRead = (path: string) => void;

type DataOf<Name extends keyof Jobs> = Parameters<Jobs[Name]> extends [...infer Data, Host] ? Data : never;

/** A job that was stopped or that crashed takes only itself down: its worker is replaced. */
export type Ending<Value> =
  | { readonly kind: "done"; readonly value: Value; readonly leftover?: string }
  | { readonly kind: "stopped" | "crashed"; readonly problem: string };

/** A second job waits for each thread, so that none is idle while the main thread reports. */
const JOBS_IN_HAND_PER_THREAD = 2;
/** How long the error that killed a thread may take to arrive. */
const LAST_WORDS_MS = 200;

const stopped = (oracle: string): Ending<never> => ({
  kind: "stopped",
  problem: `${oracle} was stopped at the time limit of ${LIMITS.oracleSeconds} seconds`,
});

export class Workers {
  private readonly pool: Tinypool;

  constructor(private readonly threads: number) {
    const filename = pathToFileURL(packagePath("dist/bundle/worker.js")).href;
    this.pool = new Tinypool({ filename, minThreads: threads, maxThreads: threads });
    this.pool.on("error", (error) => console.error(`A worker crashed between jobs, and was replaced: ${error}`));
  }

  async run<Name extends keyof Jobs>(
    job: Name,
    data: DataOf<Name>,
    onProgress?: Host["progress"],
    onRead?: OnRead,
  ): Promise<Ending<Awaited<ReturnType<Jobs[Name]>>>> {
    for (const fetched = new Set<string>(); ; ) {
      const reply = await this.attempt(job, data, onProgress, onRead);
      if (reply.kind !== "needs-firmware") return reply as Ending<never>;
      if (fetched.has(reply.name)) throw new Error(`the ROM ${reply.name} has gone from the cache`);
      fetched.add(reply.name);
      await obtain(firmwareNamed(reply.name));
    }
  }

  /** Yields what `work` gives for each item, in order. Only a few are in hand at once, and none is kept. */
  async *each<Item, Value>(items: readonly Item[], work: (item: Item) => Promise<Value>): AsyncGenerator<Value> {
    const begun = new Map<number, Promise<Value>>();
    let next = 0;
    const begin = (): void => {
      if (next >= items.length) return;
      const value = work(items[next]!);
      begun.set(next++, value);
      // A rejection is reported when its turn comes.
      value.then(begin, () => {});
    };
    for (let count = 0; count < this.threads * JOBS_IN_HAND_PER_THREAD; count++) begin();
    try {
      for (const index of items.keys()) {
        yield await begun.get(index)!;
        begun.delete(index);
      }
    } finally {
      next = items.length;
    }
  }

  close(): Promise<void> {
    return this.pool.destroy();
  }

  private async attempt(
    job: keyof Jobs,
    data: unknown[],
    onProgress: Host["progress"],
    onRead: OnRead | undefined,
  ): Promise<Reply | Ending<never>> {
    const { port1: ours, port2: port } = new MessageChannel();
    const stopper = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const endAfter = (milliseconds: number, ending: Ending<never> | undefined): void => {
      clearTimeout(timer);
      if (ending) timer = setTimeout(() => stopper.abort(ending), milliseconds);
    };
    const hear = (notice: Notice): void => {
      if (notice.kind === "read") onRead?.(notice.path);
      else if (notice.kind === "progress") onProgress?.(notice.run, notice.frame);
      else endAfter(LIMITS.oracleSeconds * 1000, notice.running ? stopped(notice.running) : undefined);
    };
    ours.on("message", hear);
    // Tinypool waits for ever on a thread that ends with no error.
    ours.on("close", () =>
      endAfter(LAST_WORDS_MS, { kind: "crashed", problem: "the worker crashed: its thread ended" }),
    );
    try {
      return await this.pool.run({ job, data, port } satisfies Task, { transferList: [port], signal: stopper.signal });
    } catch (error) {
      if (stopper.signal.aborted) return stopper.signal.reason;
      return { kind: "crashed", problem: `the worker crashed: ${error instanceof Error ? error.stack : error}` };
    } finally {
      // The reply comes by another port, and can overtake these.
      for (let late = receiveMessageOnPort(ours); late; late = receiveMessageOnPort(ours)) hear(late.message);
      clearTimeout(timer);
      ours.removeAllListeners().close();
    }
  }
}

/** Gives nothing for a case that `--grep` leaves out. */
export async function examineOn(
  workers: Workers,
  path: string,
  options: Options,
  onProgress?: Host["progress"],
  onRead?: OnRead,
): Promise<CaseResult | undefined> {
  const ending = await workers.run("examine", [path, options], onProgress, onRead);
  if (ending.kind !== "done") {
    const file = shown(path);
    return {
      file,
      name: file,
      status: ending.kind === "stopped" ? "failed" : "error",
      problems: [ending.problem],
      runs: [],
    };
  }
  const { value, leftover } = ending;
  return value && leftover ? { ...value, status: "failed", problems: [...value.problems, leftover] } : value;
}
