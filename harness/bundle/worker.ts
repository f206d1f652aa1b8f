/** Starts a bundled worker. */

import type { Reply } from "../run/jobs.ts";
import type * as Worker from "../run/worker.ts";
import { keepCompiledCode, loadBundled } from "./loader.ts";

const { work } = loadBundled<typeof Worker>("work.cjs");

export default async function (task: Worker.Task): Promise<Reply> {
  const reply = await work(task);
  if (reply.kind === "done") keepCompiledCode();
  return reply;
}
