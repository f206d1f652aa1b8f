/** Rule 2 for a driver: presses and typing that last until the program has read them. */

import type { Machine, Model } from "../../machines/machine.ts";
import { abilityOf } from "./abilities.ts";
import type { Future } from "./future.ts";
import { type Pressed, type PressTimes, pressUntilRead } from "./key-press.ts";
import { framesToInputLoop, type ReadWatcher } from "./read-pass.ts";
import { DisplayView } from "./view.ts";

/** How long `type` waits for the program to read a key. */
const MOST_FRAMES_TO_READ = 1000;
/** How long a program may be busy with a key, and how long it is taken to be where its next read cannot be seen. */
const FRAMES_TO_ANSWER = { most: 250, assumed: 25 };
/** What is printed in one frame is in the picture of the next, or of the one after. */
const PICTURE_LAG_FRAMES = 2;

/** What input needs of its driver. */
export interface KeyHost {
  readonly model: Model;
  /** It has none of our own abilities if the model has no `keyReads`. */
  readonly machine: Machine;
  /** Those that were down when the input began, which stay down. */
  readonly keysDown: readonly string[];
  frame(): number;
  /** Nothing once the program has ended. */
  future(): Future | undefined;
  /** Runs a frame, and tells whether the program is as it was when the input began. */
  runFrame(): boolean;
  /** Whether `runFrame` is looking ahead to the screen that an ending leaves. What reads then is the editor. */
  looksPastEnding(): boolean;
  passTo(frame: number): void;
  awaitEvent(limit: number): void;
  strike(keys: readonly string[]): void;
  holdKeys(keys: readonly string[]): void;
  setSwitches(keys: readonly string[]): void;
}

/** Does `work`, and tells `listener` of each read of the keys meanwhile. */
function watching(
  { model, machine, looksPastEnding }: KeyHost,
  keys: readonly string[],
  listener: (site: string) => void,
  work: () => void,
  onPartRead?: () => void,
): void {
  const onRead = (site: string): void => void (looksPastEnding() || listener(site));
  const endWatch = abilityOf(model, "keyReads").watch(machine, keys, onRead, onPartRead);
  try {
    work();
  } finally {
    endWatch();
  }
}

/** Runs until the program has taken the keys that are `waiting`, unless it takes none for `within` frames. Tells whether it has. */
function awaitQueue(host: KeyHost, waiting: ((machine: Machine) => number) | undefined, within: number): boolean {
  const future = host.future();
  const frames = waiting && future ? future.framesToTakeKeys(waiting, within) : 0;
  if (frames) host.awaitEvent(host.frame() + frames);
  return frames !== undefined;
}

/** Call as `keys` go down. Where a console will only echo them, gives what counts 1 until the program asks for its input. */
function unaskedFor({ model, machine }: KeyHost, keys: readonly string[]): ((machine: Machine) => number) | undefined {
  const use = model.keyReads?.queue?.console(machine, keys);
  if (!use || use.isAsking) return undefined;
  return (later) => Number(model.keyReads!.queue!.console(later, keys)?.requests === use.requests);
}

const watcherOf = (host: KeyHost, keys: readonly string[]): ReadWatcher => ({
  lookAhead: (explore) => host.machine.lookAhead(() => explore(() => !host.machine.runFrame())),
  watching: (listener, work, onPartRead) => watching(host, keys, listener, work, onPartRead),
  view: () => DisplayView.of(host.model, host.machine, 0, {}),
});

/** Rule 4. The frames until the screen shows all that the program does about `keys` before it wants another. */
export function framesToAnswer(host: KeyHost, keys: readonly string[]): number {
  const { model, machine } = host;
  const { slowness = 1 } = model.screen;
  const frames = model.keyReads?.queue?.takes(machine, keys)
    ? undefined
    : framesToInputLoop(watcherOf(host, keys), FRAMES_TO_ANSWER.most * slowness);
  return (frames ?? FRAMES_TO_ANSWER.assumed * slowness) + PICTURE_LAG_FRAMES;
}

export function press(host: KeyHost, keys: readonly string[], times: PressTimes, lastReleaseUnseen: boolean): Pressed {
  const { model, machine, keysDown } = host;
  const from = host.frame();
  const { leadFrames, queue } = abilityOf(model, "keyReads");
  const areQueued = queue?.takes(machine, keys);
  const unasked = unaskedFor(host, keys);
  const pressed = pressUntilRead(
    {
      leadFrames,
      slowness: model.screen.slowness,
      areQueued,
      isChord: keys.length > 1,
      frame: host.frame,
      runFrame: host.runFrame,
      ...watcherOf(host, keys),
      putDown: () => host.strike([...keysDown, ...keys]),
      close: () => host.setSwitches([...keysDown, ...keys]),
      lift: () => host.setSwitches(keysDown),
      release: () => host.holdKeys(keysDown),
    },
    times,
    lastReleaseUnseen,
  );
  if (pressed.read === undefined || !times.awaitsRelease) return pressed;
  // Where only the system has read the key, it is not read until the program takes it from there.
  const isSystemsAlone = pressed.sites === 1;
  const framesLeft = (): number => from + times.within - host.frame();
  const isTaken = awaitQueue(host, queue?.length, framesLeft()) || !(isSystemsAlone && areQueued);
  if (isTaken && (!isSystemsAlone || awaitQueue(host, unasked, framesLeft()))) return pressed;
  host.passTo(from + times.within);
  return {};
}

/**
 * Gives the frame of the first read, or nothing if a key was never read or the model cannot tell. The machine's typist
 * strikes the keys of its own editor. Any other goes to `pressKey`, which gives the frame in which it was read.
 */
export function type(
  host: KeyHost,
  text: string,
  pressKey: (chord: readonly string[], times: PressTimes) => number | undefined,
): number | undefined {
  const { keyReads, keyboard } = host.model;
  const held = host.keysDown;
  let read: number | undefined;
  let isIgnored = false;
  const pressChord = (chord: readonly string[]): void => {
    if (isIgnored) return;
    const frame = pressKey(chord, { ...keyboard, awaitsRelease: true, within: MOST_FRAMES_TO_READ });
    read ??= frame;
    isIgnored = frame === undefined;
    host.holdKeys(held);
  };
  const sites = new Set<string>();
  const noteRead = (site: string): void => {
    read ??= host.frame() + 1;
    sites.add(site);
  };
  /** The last keys that went down. The Amiga's system can take a key just after it has gone up. */
  let watched: readonly string[] = [];
  let unasked: ReturnType<typeof unaskedFor>;
  for (const keys of host.machine.type(text, keyReads && pressChord)) {
    if (isIgnored) break;
    if (watched.length === 0 && keys.length > 0) unasked = unaskedFor(host, keys);
    host.strike([...held, ...keys]);
    if (keys.length > 0) watched = keys;
    if (keyReads && (read === undefined || keyReads.queue) && watched.length > 0)
      watching(host, watched, noteRead, host.runFrame);
    else host.runFrame();
  }
  if (read === undefined || isIgnored) return undefined;
  const isTaken = (waiting: typeof unasked): boolean => awaitQueue(host, waiting, MOST_FRAMES_TO_READ);
  const isSystemsAlone = sites.size === 1;
  if ((!isSystemsAlone || isTaken(unasked)) && (isTaken(keyReads?.queue?.length) || !isSystemsAlone)) return read;
  host.passTo(host.frame() + MOST_FRAMES_TO_READ);
  return undefined;
}
