/** Runs cases in parallel, each on a worker thread. */

import { MessageChannel } from "node:worker_threads";
import { Tinypool } from "tinypool";
import { shown } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import { obtain } from "../firmware/store.ts";
import { LIMITS } from "../limits.ts";
import type { CaseResult } from "../report/results.ts";
import type { Options } from "./task.ts";
import type { Notice, Reply, Task } from "./worker.ts";

export type OnProgress = (file: string, run: string, frame: number) => void;

async function attempt(pool: Tinypool, path: string, options: Options, onProgress: OnProgress): Promise<Reply> {
  const file = shown(path);
  const { port1: ours, port2: port } = new MessageChannel();
  const stopper = new AbortController();
  let timer: NodeJS.Timeout | undefined;
  ours.on("message", (notice: Notice) => {
    if (notice.kind === "progress") return onProgress(file, notice.run, notice.frame);
    clearTimeout(timer);
    if (notice.running) timer = setTimeout(() => stopper.abort(notice.running), LIMITS.oracleSeconds * 1000);
  });
  try {
    return await pool.run({ path, options, port } satisfies Task, { transferList: [port], signal: stopper.signal });
  } catch (error) {
    const { aborted, reason } = stopper.signal;
    const problem = aborted
      ? `${reason} was stopped at the time limit of ${LIMITS.oracleSeconds} seconds`
      : `the worker crashed: ${error instanceof Error ? error.stack : error}`;
    return {
      kind: "done",
      result: { file, name: file, status: aborted ? "failed" : "error", problems: [problem], runs: [] },
    };
  } finally {
    clearTimeout(timer);
    ours.close();
  }
}

/** Yields a result for each path, in order; nothing for one that `--grep` leaves out. */
export async function* examineAll(
  paths: readonly string[],
  options: Options,
  jobs: number,
  onProgress: OnProgress,
): AsyncGenerator<CaseResult | undefined> {
  const threads = Math.min(jobs, paths.length);
  const pool = new Tinypool({
    filename: new URL("./worker.js", import.meta.url).href,
    minThreads: threads,
    maxThreads: threads,
  });
  const examine = async (path: string): Promise<CaseResult | undefined> => {
    for (const fetched = new Set<string>(); ; ) {
      const reply = await attempt(pool, path, options, onProgress);
      if (reply.kind === "done") return reply.result;
      if (fetched.has(reply.name)) throw new Error(`the ROM ${reply.name} has gone from the cache`);
      fetched.add(reply.name);
      await obtain(firmwareNamed(reply.name));
    }
  };
  try {
    const pending = paths.map(examine);
    // A failed fetch rejects them all, and is reported once, by the first.
    for (const each of pending) each.catch(() => {});
    for (const each of pending) yield await each;
  } finally {
    await pool.destroy();
  }
}
