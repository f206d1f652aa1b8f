/** The entry of a thread that talks to a supervisor for another thread, which sleeps until each reply has come. */

import { type MessagePort, workerData } from "node:worker_threads";
import type { Request } from "./requests.ts";
import { Supervisor } from "./supervisor.ts";

export interface ThreadLink {
  readonly port: MessagePort;
  /** Set to 1 once a reply is on the port. */
  readonly replied: Int32Array;
}

const { port, replied }: ThreadLink = workerData;
let supervisor: Supervisor | undefined;

port.on("message", async (request: Request) => {
  if (!supervisor?.isRunning) supervisor = new Supervisor();
  port.postMessage(await supervisor.send(request));
  Atomics.store(replied, 0, 1);
  Atomics.notify(replied, 0);
});
