/** Starts a bundled worker. */

import type { Reply, Task } from "../run/jobs.ts";
import { keepCompiledCode, loadBundled } from "./loader.ts";
import type * as Worker from "./work.ts";

const { work } = loadBundled<typeof Worker>("work.cjs");

export default async function (task: Task): Promise<Reply> {
  const reply = await work(task);
  if (reply.kind === "done") keepCompiledCode();
  return reply;
}
