/** Work that can be done on whichever thread. */

import type { MessagePort } from "node:worker_threads";
import { onEachRead } from "../base/files.ts";
import { firmwareNamed } from "../base/firmware/catalogue.ts";
import { cached, readFirmware } from "../base/firmware/store.ts";
import type { Running } from "../judge/oracle.ts";
import type { JobServices } from "./options.ts";

/** A job takes plain data and then the services, and gives plain data. A worker finds it by name in `bundle/work.ts`. */
export interface Job<Data extends unknown[] = never, Value = unknown> {
  readonly name: string;
  load(): Promise<(...parameters: [...Data, JobServices]) => Value>;
}

export type Notice =
  | { kind: "read"; path: string }
  | { kind: "oracle"; running?: Running }
  | { kind: "progress"; run: string; frame: number };

/** What a worker is sent. */
export interface Task {
  readonly job: string;
  readonly data: readonly unknown[];
  readonly port: MessagePort;
}

/** The main thread fetches a missing ROM, once for all workers, and asks again. */
export type Reply = { kind: "done"; value: unknown; leftover?: string } | { kind: "needs-firmware"; name: string };

class FirmwareNeeded extends Error {}

/** One array for each ROM, since machines remember their booted state by it. */
const roms = new Map<string, Uint8Array>();

const firmware: JobServices["firmware"] = (model, paths) => {
  const key = paths?.join("\0") ?? model.firmware;
  const rom = roms.get(key) ?? (paths ? readFirmware(paths) : cached(firmwareNamed(model.firmware)));
  if (!rom) throw new FirmwareNeeded(model.firmware);
  roms.set(key, rom);
  return rom;
};

export async function perform(job: Job, data: readonly unknown[], tell: (notice: Notice) => void): Promise<Reply> {
  onEachRead((path) => tell({ kind: "read", path }));
  const services: JobServices = {
    firmware(model, paths) {
      for (const path of paths ?? []) tell({ kind: "read", path });
      return firmware(model, paths);
    },
    watchOracle: (running) => tell({ kind: "oracle", running }),
    progress: (run, frame) => tell({ kind: "progress", run, frame }),
  };
  try {
    const work = (await job.load()) as (...parameters: unknown[]) => unknown;
    return { kind: "done", value: await work(...data, services) };
  } catch (error) {
    if (error instanceof FirmwareNeeded) return { kind: "needs-firmware", name: error.message };
    throw error;
  }
}
