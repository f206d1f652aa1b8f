/** Rule 2 for a driver: presses and typing that last until the program has read them. */

import type { Model } from "../../machines/machine.ts";
import { abilityOf } from "./abilities.ts";
import { type Pressed, type PressTimes, pressUntilRead } from "./key-press.ts";
import { awaitProgram, QueuedKeys, type QueueHost, requestWatcher, watched } from "./key-queue.ts";
import { everyControl, framesOfWork, isPacing } from "./program-reads.ts";
import { framesOfPacing, framesToInputLoop, type ReadWatcher } from "./read-pass.ts";
import { DisplayView } from "./view.ts";

/** How long `type` waits for the program to read a key. */
const MOST_FRAMES_TO_READ = 1000;
/** How long a program may be busy with a key, or while its variables change, and is taken to be if no read can be seen. */
const FRAMES_TO_ANSWER = { most: 250, working: 1000, assumed: 25 };
/** What is printed in one frame is in the picture of the next, or of the one after. */
export const PICTURE_LAG_FRAMES = 2;

/** What input needs of its driver. */
export interface KeyHost extends QueueHost {
  readonly model: Model;
  /** Those that were down when the input began, which stay down. */
  readonly keysDown: readonly string[];
  /** The places that read the last press, if they have yet to see its release. */
  readonly sitesUnseen: readonly string[];
  /** Runs a frame, and tells whether the program is as it was when the input began. */
  runFrame(): boolean;
  isStuck(): boolean;
  /** Told if the input goes to a console that shows it. */
  noteEcho(): void;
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
  watched(abilityOf(model, "keyReads").watch(machine, keys, onRead, onPartRead), work);
}

const watcherOf = (host: KeyHost, keys: readonly string[]): ReadWatcher & { close(): void } => ({
  close: () => host.setSwitches([...host.keysDown, ...keys]),
  lookAhead: (explore) => host.machine.lookAhead(() => explore(() => !host.machine.runFrame())),
  watching: (listener, work, onPartRead) => watching(host, keys, listener, work, onPartRead),
  view: () => DisplayView.of(host.model, host.machine, 0, {}),
});

/** Rule 4. The frames until the program has done all that it does about `keys` before it wants another. */
export function framesToNextInput(host: KeyHost, keys: readonly string[]): number {
  const { model, machine } = host;
  const { slowness = 1 } = model.screen;
  const [queue, ahead] = [model.keyReads?.queue, watcherOf(host, [...new Set([...keys, ...everyControl(model)])])];
  const watching: ReadWatcher["watching"] = (listener, work) =>
    ahead.watching((site) => isPacing(model, machine, site) || listener(site), work);
  const watcher = queue ? requestWatcher(ahead, machine, queue, keys) : { ...ahead, watching };
  const soon = framesToInputLoop(watcher, FRAMES_TO_ANSWER.most * slowness, host.sitesUnseen);
  if (soon !== undefined) return soon;
  const work = framesOfWork(model, machine, FRAMES_TO_ANSWER.working * slowness) ?? 0;
  const late = work > FRAMES_TO_ANSWER.most * slowness ? framesToInputLoop(watcher, work, host.sitesUnseen) : undefined;
  return late ?? FRAMES_TO_ANSWER.assumed * slowness;
}

/** A loop that is seen may begin while the look is going on for an earlier one. */
export const mostFramesToAnswer = ({ screen }: Model): number =>
  (FRAMES_TO_ANSWER.working + 2 * FRAMES_TO_ANSWER.most) * (screen.slowness ?? 1);

/** The frames until the screen shows all that the program does about `keys`. */
export const framesToAnswer = (host: KeyHost, keys: readonly string[]): number =>
  framesToNextInput(host, keys) + PICTURE_LAG_FRAMES;

/** Runs until the program would get `keys`, where a system takes them first. */
export function awaitReader(host: KeyHost, keys: readonly string[], within: number): void {
  const { keyReads, keyboard } = host.model;
  if (keyReads?.queue)
    awaitProgram(host, keyReads.queue, keys, { ...watcherOf(host, keys), hold: keyboard.hold }, within);
}

/** Awaits the program, and follows the keys through its system's queue from then on. */
function beginQueued(host: KeyHost, queued: QueuedKeys | undefined, keys: readonly string[], within: number): void {
  if (!queued) return;
  awaitReader(host, keys, within);
  queued.follow(keys);
  if (host.future() && host.model.keyReads!.queue!.echoes(host.machine)) host.noteEcho();
}

/** Lends `work` a host whose frames are followed for the system's queue, where there is one. */
function withQueue<Result>(host: KeyHost, work: (host: KeyHost, queued?: QueuedKeys) => Result): Result {
  const queue = host.model.keyReads?.queue;
  if (!queue) return work(host);
  const queued = new QueuedKeys(host, queue);
  const runFrame = (): boolean => {
    const isRunning = host.runFrame();
    queued.afterFrame();
    return isRunning;
  };
  try {
    return work({ ...host, runFrame }, queued);
  } finally {
    queued.end();
  }
}

export const press = (host: KeyHost, keys: readonly string[], times: PressTimes, lastReleaseUnseen: boolean): Pressed =>
  withQueue(host, (host, queued) => {
    const { model, machine, keysDown } = host;
    const limit = host.frame() + times.within;
    const { leadFrames, pauseLeft, queue } = abilityOf(model, "keyReads");
    beginQueued(host, queued, keys, times.within);
    const paced =
      pauseLeft && framesOfPacing(watcherOf(host, keys), (site) => isPacing(model, machine, site), times.within);
    if (paced) host.awaitEvent(host.frame() + paced);
    const pressed = pressUntilRead(
      {
        leadFrames,
        slowness: model.screen.slowness,
        areQueued: queue?.takes(machine, keys),
        isChord: keys.length > 1,
        hasPause: pauseLeft !== undefined,
        isTimedPause: (site) => pauseLeft?.(machine, site) !== undefined,
        frame: host.frame,
        runFrame: host.runFrame,
        ...watcherOf(host, keys),
        isStuck: host.isStuck,
        putDown: () => host.strike([...keysDown, ...keys]),
        lift: () => host.setSwitches(keysDown),
        release: () => host.holdKeys(keysDown),
      },
      times,
      lastReleaseUnseen,
    );
    if (!pressed.sites || !times.awaitsRelease || !queued || queued.awaitTaken(pressed.sites, limit - host.frame()))
      return pressed;
    if (host.future()) host.awaitEvent(limit);
    return {};
  });

type PressKey = (chord: readonly string[], times: PressTimes) => number | undefined;

/**
 * Gives the frame of the first read, or nothing if a key was never read or the model cannot tell. The machine's typist
 * strikes the keys of its own editor. Any other goes to `pressKey`, which gives the frame in which it was read.
 */
export const type = (host: KeyHost, text: string, pressKey: PressKey): number | undefined =>
  withQueue(host, (host, queued) => typeKeys(host, queued, text, pressKey));

function typeKeys(host: KeyHost, queued: QueuedKeys | undefined, text: string, pressKey: PressKey): number | undefined {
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
  let lastDown: readonly string[] = [];
  for (const keys of host.machine.type(text, keyReads && pressChord)) {
    if (isIgnored) break;
    if (lastDown.length === 0 && keys.length > 0) beginQueued(host, queued, keys, MOST_FRAMES_TO_READ);
    host.strike([...held, ...keys]);
    if (keys.length > 0) lastDown = keys;
    if (keyReads && (read === undefined || keyReads.queue) && lastDown.length > 0)
      watching(host, lastDown, noteRead, host.runFrame);
    else host.runFrame();
  }
  if (read === undefined || isIgnored) return undefined;
  if (!queued || queued.awaitTaken(sites, MOST_FRAMES_TO_READ)) return read;
  if (host.future()) host.awaitEvent(host.frame() + MOST_FRAMES_TO_READ);
  return undefined;
}
