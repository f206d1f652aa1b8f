/** Runs jobs in parallel, each on a worker thread. */

import { pathToFileURL } from "node:url";
import { MessageChannel, receiveMessageOnPort } from "node:worker_threads";
import { Tinypool } from "tinypool";
import { packagePath } from "../base/package.ts";
import { inert } from "../base/text.ts";
import type { Running } from "../judge/oracle.ts";
import { crashed, type JobResult, JobRunner } from "./job-runner.ts";
import type { Job, Notice, Reply, Task } from "./jobs.ts";

/** How long the error that killed a thread may take to arrive. */
const LAST_WORDS_MS = 200;

const stopped = ({ what, seconds }: Running): JobResult<never> => ({
  kind: "stopped",
  problem: `${what} was stopped at the time limit of ${seconds} seconds`,
});

export class Workers extends JobRunner {
  private readonly pool: Tinypool;

  constructor(threads: number) {
    super(threads);
    const filename = pathToFileURL(packagePath("dist/bundle/worker.js")).href;
    // A thread takes its parent's flags, and will not start with this one.
    const execArgv = process.execArgv.some((flag) => flag.startsWith("--input-type")) ? [] : undefined;
    this.pool = new Tinypool({ filename, execArgv, minThreads: threads, maxThreads: threads });
    this.pool.on("error", (error) => console.error(inert(`A worker crashed between jobs, and was replaced: ${error}`)));
  }

  override close(): Promise<void> {
    return this.pool.destroy();
  }

  protected async attempt(
    job: Job,
    data: unknown[],
    tell: (notice: Notice) => void,
  ): Promise<Reply | JobResult<never>> {
    const { port1: ours, port2: port } = new MessageChannel();
    const stopper = new AbortController();
    let timer: NodeJS.Timeout | undefined;
    const endAfter = (milliseconds: number, reply: JobResult<never>): void => {
      clearTimeout(timer);
      timer = setTimeout(() => stopper.abort(reply), milliseconds);
    };
    const hear = (notice: Notice): void => {
      if (notice.kind !== "oracle") tell(notice);
      else if (notice.running) endAfter(notice.running.seconds * 1000, stopped(notice.running));
      else clearTimeout(timer);
    };
    ours.on("message", hear);
    // Tinypool waits for ever on a thread that ends with no error.
    ours.on("close", () => endAfter(LAST_WORDS_MS, crashed("its thread ended")));
    try {
      return await this.pool.run({ job: job.name, data, port } satisfies Task, {
        transferList: [port],
        signal: stopper.signal,
      });
    } catch (error) {
      if (stopper.signal.aborted) return stopper.signal.reason;
      return crashed(error);
    } finally {
      // The reply comes by another port, and can overtake these.
      for (let late = receiveMessageOnPort(ours); late; late = receiveMessageOnPort(ours)) hear(late.message);
      clearTimeout(timer);
      ours.removeAllListeners().close();
    }
  }
}
