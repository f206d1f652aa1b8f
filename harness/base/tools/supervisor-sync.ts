/** A supervisor for synchronous code. Each thread has one, started when it is first asked. */

import { MessageChannel, receiveMessageOnPort, Worker } from "node:worker_threads";
import { packagePath } from "../package.ts";
import { type Request, type ValueOf, valueIn } from "./requests.ts";
import type { ThreadLink } from "./supervisor-thread.ts";

/** Beyond a tool's own time limit. A sleeping thread is not told if the other has failed to start. */
const REPLY_SECONDS = 120;

let link: ThreadLink | undefined;

function startThread(): ThreadLink {
  const { port1: ours, port2: port } = new MessageChannel();
  const replied = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
  const workerData: ThreadLink = { port, replied };
  new Worker(packagePath("dist/bundle/supervisor-thread.js"), {
    workerData,
    transferList: [port],
    execArgv: [],
  }).unref();
  return { port: ours, replied };
}

export function askSupervisor<const Asked extends Request>(...request: Asked): ValueOf<Asked> {
  link ??= startThread();
  const { port, replied } = link;
  const seconds = REPLY_SECONDS + (request[0] === "run" ? request[1].seconds : 0);
  Atomics.store(replied, 0, 0);
  port.postMessage(request);
  // A wake-up can be left over from the last request.
  while (Atomics.load(replied, 0) === 0) {
    if (Atomics.wait(replied, 0, 0, 1000 * seconds) !== "timed-out") continue;
    link = undefined;
    throw new Error(`the process that runs tools gave no reply in ${seconds} seconds`);
  }
  return valueIn<Asked>(receiveMessageOnPort(port)!.message);
}
