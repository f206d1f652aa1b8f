/** What can be done with a case, on whichever thread. */

import { onEachRead } from "../files.ts";
import { firmwareNamed } from "../firmware/catalogue.ts";
import { cached, readFirmware } from "../firmware/store.ts";
import type { Running } from "../judge/oracle.ts";
import type { Host } from "./task.ts";

/** Each job takes plain data and then the host, and gives plain data. */
const JOBS = {
  examine: async () => (await import("./examine.ts")).examineCase,
  survey: async () => (await import("../mutate/survey.ts")).surveyCase,
  tryMutant: async () => (await import("../mutate/trial.ts")).tryMutant,
};

export type Jobs = { [Name in keyof typeof JOBS]: Awaited<ReturnType<(typeof JOBS)[Name]>> };

export type Notice =
  | { kind: "read"; path: string }
  | { kind: "oracle"; running?: Running }
  | { kind: "progress"; run: string; frame: number };

/** The main thread fetches a missing ROM, once for all workers, and asks again. */
export type Reply = { kind: "done"; value: unknown; leftover?: string } | { kind: "needs-firmware"; name: string };

class FirmwareNeeded extends Error {}

/** One array for each ROM, since machines remember their booted state by it. */
const roms = new Map<string, Uint8Array>();

const firmware: Host["firmware"] = (model, paths) => {
  const key = paths?.join("\0") ?? model.firmware;
  const rom = roms.get(key) ?? (paths ? readFirmware(paths) : cached(firmwareNamed(model.firmware)));
  if (!rom) throw new FirmwareNeeded(model.firmware);
  roms.set(key, rom);
  return rom;
};

export async function perform(
  job: keyof Jobs,
  data: readonly unknown[],
  tell: (notice: Notice) => void,
): Promise<Reply> {
  onEachRead((path) => tell({ kind: "read", path }));
  const host: Host = {
    firmware(model, paths) {
      for (const path of paths ?? []) tell({ kind: "read", path });
      return firmware(model, paths);
    },
    watchOracle: (running) => tell({ kind: "oracle", running }),
    progress: (run, frame) => tell({ kind: "progress", run, frame }),
  };
  try {
    const work = (await JOBS[job]()) as (...parameters: unknown[]) => unknown;
    return { kind: "done", value: await work(...data, host) };
  } catch (error) {
    if (error instanceof FirmwareNeeded) return { kind: "needs-firmware", name: error.message };
    throw error;
  }
}
