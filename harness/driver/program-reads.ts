/** Learns when a program reads its input, and which keys. */

import { SYSTEM_SITE } from "../../machines/key-reads.ts";
import type { Machine, Model } from "../../machines/machine.ts";

const FRAMES_OF_A_LOOK = 3;
const FRAMES_TO_DRAW = 10;
/** A PAUSE of up to two seconds is for an animation or a message, and is too short to ask for a key. */
const LONGEST_PACING_FRAMES = 100;

/** A program that reads no key and changes no variable for so long is not in the middle of a job. */
export const longestPause = ({ screen }: Model): number =>
  (LONGEST_PACING_FRAMES + FRAMES_TO_DRAW) * (screen.slowness ?? 1);

/** Call from a listener. Whether the read is that of a PAUSE which only sets the program's pace. */
export const isPacing = ({ keyReads }: Model, machine: Machine, site: string): boolean =>
  (keyReads!.pauseLeft?.(machine, site) ?? Number.POSITIVE_INFINITY) <= LONGEST_PACING_FRAMES;

/** BASIC looks for BREAK after every statement, which is no read of the program's. Other keys share their rows. */
const withoutBreak = ({ playing }: Model, keys: readonly string[]): string[] =>
  keys.filter((key) => key !== "SPACE" && key !== playing!.shift);

export const everyControl = (model: Model): string[] => withoutBreak(model, model.playing!.controls.flat());

export function watchProgramsReads(model: Model, machine: Machine, listener: (site: string) => void): () => void {
  return model.keyReads!.watch(machine, everyControl(model), (site) => {
    if (site !== SYSTEM_SITE) listener(site);
  });
}

/** Runs until the program reads its input or ends, for at most `most` frames. Gives the frames. */
export function runUntilRead(model: Model, machine: Machine, most: number): number {
  let [frames, isOver] = [0, false];
  const note = (): void => {
    isOver = true;
  };
  const endWatches = [
    watchProgramsReads(model, machine, (site) => isPacing(model, machine, site) || note()),
    model.keyReads!.queue?.watch(machine, [], note),
  ];
  for (; frames < most && !isOver; frames++) if (machine.runFrame()) note();
  for (const end of endWatches) end?.();
  return frames;
}

/** Runs as `runUntilRead` does, and tells too whether the program's variables changed. */
export function runWorking(model: Model, machine: Machine, most: number): { frames: number; hasWorked: boolean } {
  const variables = (): Uint8Array => machine.hunkBytes?.() ?? machine.variableArea().slice();
  const before = variables();
  const frames = runUntilRead(model, machine, most);
  return { frames, hasWorked: Buffer.compare(before, variables()) !== 0 };
}

/** The frames until the program reads its input or ends, if that is within `most` and it works until then. No time passes. */
export function framesOfWork(model: Model, machine: Machine, most: number): number | undefined {
  const stage = longestPause(model);
  return machine.lookAhead(() => {
    for (let start = 0; start < most; start += stage) {
      const { frames, hasWorked } = runWorking(model, machine, stage);
      if (frames < stage) return start + frames;
      if (!hasWorked) break;
    }
    return undefined;
  });
}

/** The groups of controls that are read in the next few frames, and the frames that it took to see. No time passes. */
export function groupsRead(model: Model, machine: Machine): { groups: (readonly string[])[]; frames: number } {
  const { controls } = model.playing!;
  const { watch, queue } = model.keyReads!;
  const groups = controls.filter((group) => {
    const keys = withoutBreak(model, group);
    let isRead = queue?.takes(machine, keys) ?? false;
    const endWatch = watch(machine, keys, (site) => {
      isRead ||= site !== SYSTEM_SITE;
    });
    machine.lookAhead(() => {
      machine.holdKeys(keys.slice(0, 1));
      for (let frame = 0; frame < FRAMES_OF_A_LOOK; frame++) machine.runFrame();
    });
    endWatch();
    return isRead;
  });
  return { groups, frames: controls.length * FRAMES_OF_A_LOOK };
}
