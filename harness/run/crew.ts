/** Hands out jobs, and fetches the ROMs that they turn out to need. */

import { shown } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import { obtain } from "../firmware/store.ts";
import type { CaseResult } from "../report/results.ts";
import type { Jobs, Notice, Reply } from "./jobs.ts";
import type { Host, Options } from "./task.ts";

/** Told of each of the user's files that a job reads, or tries to. */
type OnRead = (path: string) => void;

type DataOf<Name extends keyof Jobs> = Parameters<Jobs[Name]> extends [...infer Data, Host] ? Data : never;

/** A job that was stopped or that crashed takes only itself down: its worker is replaced. */
export type Ending<Value> =
  | { readonly kind: "done"; readonly value: Value; readonly leftover?: string }
  | { readonly kind: "stopped" | "crashed"; readonly problem: string };

/** A second job waits for each thread, so that none is idle while the main thread reports. */
const JOBS_IN_HAND_PER_THREAD = 2;

export const crashed = (error: unknown): Ending<never> => ({
  kind: "crashed",
  problem: `the worker crashed: ${error instanceof Error ? error.stack : error}`,
});

export abstract class Crew {
  constructor(private readonly threads: number) {}

  async run<Name extends keyof Jobs>(
    job: Name,
    data: DataOf<Name>,
    onProgress?: Host["progress"],
    onRead?: OnRead,
  ): Promise<Ending<Awaited<ReturnType<Jobs[Name]>>>> {
    const hear = (notice: Notice): void => {
      if (notice.kind === "read") onRead?.(notice.path);
      else if (notice.kind === "progress") onProgress?.(notice.run, notice.frame);
    };
    for (const fetched = new Set<string>(); ; ) {
      const reply = await this.attempt(job, data, hear);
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

  async close(): Promise<void> {}

  protected abstract attempt(
    job: keyof Jobs,
    data: unknown[],
    hear: (notice: Notice) => void,
  ): Promise<Reply | Ending<never>>;
}

/** Gives nothing for a case that `--grep` leaves out. */
export async function examineOn(
  crew: Crew,
  path: string,
  options: Options,
  onProgress?: Host["progress"],
  onRead?: OnRead,
): Promise<CaseResult | undefined> {
  const ending = await crew.run("examine", [path, options], onProgress, onRead);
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
