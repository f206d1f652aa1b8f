/** A worker thread's entry. The user's oracles run here, where they can be stopped. */

import type { MessagePort } from "node:worker_threads";
import { type Jobs, perform, type Reply } from "./jobs.ts";
import { Leftovers } from "./leftovers.ts";

export interface Task {
  readonly job: keyof Jobs;
  readonly data: readonly unknown[];
  readonly port: MessagePort;
}

// Results own stdout.
process.stdout.write = process.stderr.write.bind(process.stderr);

const leftovers = new Leftovers();

export async function work({ job, data, port }: Task): Promise<Reply> {
  let leftover: string | undefined;
  const reply = await perform(job, data, (notice) => {
    if (notice.kind === "oracle") leftovers.oracleRuns(notice.running !== undefined);
    port.postMessage(notice);
  }).finally(async () => {
    leftover = await leftovers.settle();
  });
  return reply.kind === "done" ? { ...reply, leftover } : reply;
}
