/** A worker thread's entry. The user's oracles run here, where they can be stopped. */

import type { MessagePort } from "node:worker_threads";
import { readBytes } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import { cached } from "../firmware/store.ts";
import type { CaseResult } from "../report/results.ts";
import { examineCase } from "./examine.ts";
import type { Host, Options } from "./task.ts";

export interface Task {
  readonly path: string;
  readonly options: Options;
  readonly port: MessagePort;
}

export type Notice = { kind: "oracle"; running?: string } | { kind: "progress"; run: string; frame: number };

/** The main thread fetches a missing ROM, once for all workers, and asks again. */
export type Reply = { kind: "done"; result?: CaseResult } | { kind: "needs-firmware"; name: string };

class FirmwareNeeded extends Error {}

// Results own stdout, and no oracle may end the run with a code of its choosing.
process.stdout.write = process.stderr.write.bind(process.stderr);
process.exit = () => {
  throw new Error("it called process.exit");
};

/** One array for each ROM, since machines remember their booted state by it. */
const roms = new Map<string, Uint8Array>();

const firmware: Host["firmware"] = (model, path) => {
  const key = path ?? model.firmware;
  const rom = roms.get(key) ?? (path === undefined ? cached(firmwareNamed(model.firmware)) : readBytes(path));
  if (!rom) throw new FirmwareNeeded(model.firmware);
  roms.set(key, rom);
  return rom;
};

export default function work({ path, options, port }: Task): Reply {
  const tell = (notice: Notice): void => port.postMessage(notice);
  try {
    const result = examineCase(path, options, {
      firmware,
      watchOracle: (running) => tell({ kind: "oracle", running }),
      progress: (run, frame) => tell({ kind: "progress", run, frame }),
    });
    return { kind: "done", result };
  } catch (error) {
    if (error instanceof FirmwareNeeded) return { kind: "needs-firmware", name: error.message };
    throw error;
  } finally {
    port.close();
  }
}
