/** Hands out jobs, and fetches the ROMs that they turn out to need. */

import { shown } from "../base/files.ts";
import { firmwareNamed } from "../base/firmware/catalogue.ts";
import { obtain } from "../base/firmware/store.ts";
import type { Job, Notice, Reply } from "./jobs.ts";
import type { JobServices, Options } from "./options.ts";
import type { CaseResult } from "./results.ts";

/** Told of each of the user's files that a job reads, or tries to. */
type OnRead = (path: string) => void;

/** Takes one case from its path to its result. It gives nothing for a case that `--grep` leaves out. */
export type CaseJob = Job<[path: string, options: Options], CaseResult | undefined>;

export const EXAMINE: CaseJob = { name: "examine", load: async () => (await import("./examine.ts")).examineCase };

/** A job that was stopped or that crashed takes only itself down: its worker is replaced. */
export type JobResult<Value> =
  | { readonly kind: "done"; readonly value: Value; readonly leftover?: string }
  | { readonly kind: "stopped" | "crashed"; readonly problem: string };

/** A second job waits for each thread, so that none is idle while the main thread reports. */
const JOBS_IN_HAND_PER_THREAD = 2;

export const crashed = (error: unknown): JobResult<never> => ({
  kind: "crashed",
  problem: `the worker crashed: ${error instanceof Error ? error.stack : error}`,
});

export abstract class JobRunner {
  constructor(private readonly threads: number) {}

  async run<Data extends unknown[], Value>(
    job: Job<Data, Value>,
    data: Data,
    onProgress?: JobServices["progress"],
    onRead?: OnRead,
  ): Promise<JobResult<Value>> {
    const hear = (notice: Notice): void => {
      if (notice.kind === "read") onRead?.(notice.path);
      else if (notice.kind === "progress") onProgress?.(notice.run, notice.frame);
    };
    for (const fetched = new Set<string>(); ; ) {
      const reply = await this.attempt(job as Job<never>, data, hear);
      if (reply.kind !== "needs-firmware") return reply as JobResult<never>;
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

  async close(): Promise<void> {}

  protected abstract attempt(
    job: Job,
    data: unknown[],
    hear: (notice: Notice) => void,
  ): Promise<Reply | JobResult<never>>;
}

/** Gives nothing for a case that `--grep` leaves out. */
export async function examineOn(
  runner: JobRunner,
  job: CaseJob,
  path: string,
  options: Options,
  onProgress?: JobServices["progress"],
  onRead?: OnRead,
): Promise<CaseResult | undefined> {
  const reply = await runner.run(job, [path, options], onProgress, onRead);
  if (reply.kind !== "done") {
    const file = shown(path);
    return {
      file,
      name: file,
      status: reply.kind === "stopped" ? "failed" : "error",
      problems: [reply.problem],
      runs: [],
    };
  }
  const { value, leftover } = reply;
  return value && leftover ? { ...value, status: "failed", problems: [...value.problems, leftover] } : value;
}
