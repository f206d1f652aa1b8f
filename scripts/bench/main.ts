/** `npm run bench`: Peekproof's Spectrum beside Fuse, one after the other in one run. */

import { mkdtempSync, rmSync } from "node:fs";
import { cpus, tmpdir } from "node:os";
import { join } from "node:path";
import { firmwareFor } from "../../harness/firmware/store.ts";
import { spectrum48k } from "../../machines/spectrum/model.ts";
import type { Spectrum } from "../../machines/spectrum/spectrum.ts";
import { Fuse } from "./fuse.ts";
import { CODE_ADDRESS, COUNTER_ADDRESS, MARKER, MARKER_ADDRESS, WORKLOADS, type Workload } from "./workloads.ts";

const SECONDS = 2;
const ROUNDS = 3;
const FRAMES_COMPARED = 3000;

const median = (values: number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;
const passesOf = (machine: Spectrum): number => Buffer.from(machine.read(COUNTER_ADDRESS, 4)).readUInt32LE();

function runFrames(machine: Spectrum, frames: number): void {
  for (let frame = 0; frame < frames; frame++) if (machine.runFrame()) throw new Error("the workload stopped");
}

function ourSpeed(machine: Spectrum): { timesRealTime: number; passesPerFrame: number } {
  const [started, before] = [performance.now(), passesOf(machine)];
  let frames = 0;
  for (; performance.now() - started < SECONDS * 1000; frames += 100) runFrames(machine, 100);
  const framesPerSecond = frames / ((performance.now() - started) / 1000);
  return {
    timesRealTime: framesPerSecond / spectrum48k.framesPerSecond,
    passesPerFrame: (passesOf(machine) - before) / frames,
  };
}

async function measure({ name, listing, code }: Workload, folder: string): Promise<Record<string, string | number>> {
  const program = spectrum48k.build([{ name, content: listing }]);
  const machine = spectrum48k.start(await firmwareFor(spectrum48k, undefined), program) as Spectrum;
  machine.write(CODE_ADDRESS, code);
  machine.write(MARKER_ADDRESS, MARKER);
  const fuse = new Fuse(folder, machine.board);

  runFrames(machine, FRAMES_COMPARED);
  const passes = [passesOf(machine), await fuse.passesAfter(FRAMES_COMPARED)] as const;
  // A snapshot does not say where in its frame it was taken, so one pass may fall either side of the end.
  if (Math.abs(passes[0] - passes[1]) > 1)
    throw new Error(`${name}: the two did different work: ${passes.join(" and ")} passes`);

  const [ours, theirs]: [number[], number[]] = [[], []];
  for (let round = 0; round < ROUNDS; round++) {
    const { timesRealTime, passesPerFrame } = ourSpeed(machine);
    ours.push(timesRealTime);
    theirs.push((await fuse.passesPerSecond(SECONDS)) / passesPerFrame / spectrum48k.framesPerSecond);
  }
  return {
    "Peekproof × real time": Math.round(median(ours)),
    "Fuse × real time": Math.round(median(theirs)),
    ratio: Number((median(ours) / median(theirs)).toFixed(1)),
    [`passes in ${FRAMES_COMPARED} frames`]: passes.join(" / "),
  };
}

console.log(
  `${cpus()[0]?.model}, Node ${process.versions.node}, Fuse ${await Fuse.version()}; medians of ${ROUNDS} rounds of ${SECONDS} s`,
);
const folder = mkdtempSync(join(tmpdir(), "peekproof-bench-"));
try {
  const table: Record<string, object> = {};
  for (const workload of WORKLOADS) table[workload.name] = await measure(workload, folder);
  console.table(table);
} finally {
  rmSync(folder, { recursive: true, force: true });
}
