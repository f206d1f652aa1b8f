/** Starts a bundled worker. */

import type * as Worker from "../run/worker.ts";
import { keepCompiledCode, loadBundled } from "./loader.ts";

const { work } = loadBundled<typeof Worker>("work.cjs");

export default async function (task: Worker.Task): Promise<Worker.Reply> {
  const reply = await work(task);
  if (reply.kind === "done") keepCompiledCode();
  return reply;
}
