/** What every machine's benchmark has in common. */

import { loadBundled } from "../../harness/bundle/loader.ts";
import type { Machine, Model } from "../../machines/machine.ts";
import type * as Registry from "../../machines/registry.ts";

/** The machines as the command has them. */
export const { modelNamed } = loadBundled<typeof Registry>("machines.cjs");

export const SECONDS = 2;
export const ROUNDS = 5;

/** A machine's module exports this as `bench`. */
export type Bench = () => Promise<{
  /** The other emulator, with its version. */
  readonly peer: string;
  /** A row for each workload. */
  readonly table: Readonly<Record<string, object>>;
}>;

export const median = (values: readonly number[]): number => values.toSorted((a, b) => a - b)[values.length >> 1]!;

export function runFrames(machine: Machine, frames: number): void {
  for (let frame = 0; frame < frames; frame++) if (machine.runFrame()) throw new Error("the workload stopped");
}

/** Runs for one round. */
export function timed(model: Model, machine: Machine): { timesRealTime: number; frames: number } {
  const started = performance.now();
  let frames = 0;
  for (; performance.now() - started < SECONDS * 1000; frames += 100) runFrames(machine, 100);
  return { timesRealTime: frames / model.clock.framesPerSecond / ((performance.now() - started) / 1000), frames };
}

/** The columns that compare the two sides' multiples of real time, one from each round. */
export function speeds(peer: string, ours: readonly number[], theirs: readonly number[]): Record<string, number> {
  return {
    "Peekproof × real time": Math.round(median(ours)),
    [`${peer} × real time`]: Math.round(median(theirs)),
    ratio: Number((median(ours) / median(theirs)).toFixed(1)),
  };
}
