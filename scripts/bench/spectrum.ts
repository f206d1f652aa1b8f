/** Peekproof's Spectrum beside Fuse. */

import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { firmwareFor } from "../../harness/base/firmware/store.ts";
import type { Spectrum } from "../../machines/spectrum/spectrum.ts";
import { Fuse } from "./fuse.ts";
import { type Bench, modelNamed, ROUNDS, runFrames, SECONDS, speeds, timed } from "./measure.ts";
import {
  CODE_ADDRESS,
  COUNTER_ADDRESS,
  MARKER,
  MARKER_ADDRESS,
  WORKLOADS,
  type Workload,
} from "./spectrum-workloads.ts";

const spectrum48k = modelNamed("spectrum-48k");

const FRAMES_COMPARED = 3000;

const passesOf = (machine: Spectrum): number => Buffer.from(machine.read(COUNTER_ADDRESS, 4)).readUInt32LE();

async function measure(
  { name, listing, code, at }: Workload,
  folder: string,
): Promise<Record<string, string | number>> {
  const program = spectrum48k.build([{ name, content: listing }]);
  const machine = spectrum48k.start(await firmwareFor(spectrum48k, undefined), program) as Spectrum;
  machine.write(at ?? CODE_ADDRESS, code);
  machine.write(MARKER_ADDRESS, MARKER);
  const fuse = new Fuse(folder, machine.board);

  runFrames(machine, FRAMES_COMPARED);
  const passes = [passesOf(machine), await fuse.passesAfter(FRAMES_COMPARED)] as const;
  // A snapshot does not say where in its frame it was taken, so one pass may fall either side of the end.
  if (Math.abs(passes[0] - passes[1]) > 1)
    throw new Error(`${name}: the two did different work: ${passes.join(" and ")} passes`);

  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const before = passesOf(machine);
    const { timesRealTime, frames } = timed(spectrum48k, machine);
    const passesPerFrame = (passesOf(machine) - before) / frames;
    ours.push(timesRealTime);
    theirs.push((await fuse.passesPerSecond(SECONDS)) / passesPerFrame / spectrum48k.clock.framesPerSecond);
  }
  return {
    ...speeds("Fuse", ours, theirs),
    [`passes in ${FRAMES_COMPARED} frames`]: passes.join(" / "),
  };
}

export const bench: Bench = async () => {
  const peer = `Fuse ${await Fuse.version()}`;
  const folder = mkdtempSync(join(tmpdir(), "peekproof-bench-"));
  try {
    const table: Record<string, object> = {};
    for (const workload of WORKLOADS) table[workload.name] = await measure(workload, folder);
    return { peer, table };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
};
