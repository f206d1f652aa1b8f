/** Rule 2 where a system takes every key as it comes, and keeps it until the program asks. */

import { CONSOLE_SITE, type KeyQueue, SYSTEM_SITE } from "../../machines/key-reads.ts";
import type { Machine } from "../../machines/machine.ts";
import type { Future } from "./future.ts";
import { nextPass, type ReadWatcher } from "./read-pass.ts";

export interface QueueHost {
  /** It has none of our own abilities if the model has no `keyReads`. */
  readonly machine: Machine;
  frame(): number;
  /** Nothing once the program has ended. */
  future(): Future | undefined;
  /** Whether a frame is looking ahead to the screen that an ending leaves. What reads then is the editor or the shell. */
  looksPastEnding(): boolean;
  awaitEvent(limit: number): void;
}

/** Does `work` under the watch that `endWatch` ends. */
export function watched(endWatch: () => void, work: () => void): void {
  try {
    work();
  } finally {
    endWatch();
  }
}

/** Watches for the program's requests to the system, and for its own reads. The system's reads are left out. */
export const requestWatcher = (
  ahead: ReadWatcher,
  machine: Machine,
  queue: KeyQueue<Machine>,
  keys: readonly string[],
): ReadWatcher => ({
  ...ahead,
  watching: (listener, work) =>
    watched(queue.watch(machine, keys, listener), () =>
      ahead.watching((site) => site === SYSTEM_SITE || listener(site), work),
    ),
});

export const isSystemsAlone = (sites: Iterable<string>): boolean => [...sites].join() === SYSTEM_SITE;

export interface KeysAhead extends ReadWatcher {
  /** Closes the switches, only for a look ahead. */
  close(): void;
  /** The frames of the shortest press. */
  readonly hold: number;
}

/** An interrupt handler reads nothing until a key comes, so keys are tried after so many frames. */
const FRAMES_TO_TAKE_OVER = [4, 16, 64, 256];

/** Whether only the system would read the keys, were they pressed after `frames`. Gives nothing if the program ends first. */
function goesToSystem(ahead: KeysAhead, frames: number): boolean | undefined {
  let sites: Set<string> | undefined;
  ahead.lookAhead((runFrame) => {
    for (let frame = 0; frame < frames; frame++) if (!runFrame()) return;
    sites = new Set();
    ahead.close();
    ahead.watching(
      (site) => sites!.add(site),
      () => {
        for (let frame = 0; frame < ahead.hold && runFrame(); frame++);
      },
    );
  });
  return sites && isSystemsAlone(sites);
}

/**
 * Runs until the program waits for keys, if it is on its way to. One that came sooner could go to another window, or be
 * thrown away, or be lost as the program takes the machine over.
 */
export function awaitProgram(
  host: QueueHost,
  queue: KeyQueue<Machine>,
  keys: readonly string[],
  ahead: KeysAhead,
  within: number,
): void {
  if (!host.future() || !queue.isOnlyWay(host.machine, keys) || !goesToSystem(ahead, 0)) return;
  // A program that comes to read the hardware before it asks the system must get the keys there.
  const { delay, firstRead } = nextPass(requestWatcher(ahead, host.machine, queue, keys), within, ahead.hold);
  const untilAsked = delay ?? (queue.takes(host.machine, keys) ? 0 : firstRead && firstRead - 1);
  const frames = untilAsked ?? FRAMES_TO_TAKE_OVER.find((each) => goesToSystem(ahead, each) === false);
  if (frames) host.awaitEvent(host.frame() + frames);
}

export class QueuedKeys {
  /** Ends what `follow` began. */
  end: () => void = () => {};
  /** Whether they are known not to have reached the program as they came, and whether the program has asked for them since. */
  private areQueued = false;
  private areAskedFor = false;

  constructor(
    private readonly host: QueueHost,
    private readonly queue: KeyQueue<Machine>,
  ) {}

  /** Call as the first keys go down. */
  follow(keys: readonly string[]): void {
    const { host, queue } = this;
    const wasRunning = host.future() !== undefined;
    this.areQueued = wasRunning && queue.mustBeAskedFor(host.machine, keys);
    this.end = queue.watch(host.machine, keys, (site) => {
      if (host.looksPastEnding() || (wasRunning && !host.future())) return;
      this.areAskedFor ||= site === CONSOLE_SITE || this.length > 0;
    });
  }

  afterFrame(): void {
    this.areQueued ||= this.length > 0;
  }

  /**
   * Runs until the program has taken the keys, unless it takes none for `within` frames. Tells whether it has. Keys that it
   * has read for itself it need not take.
   */
  awaitTaken(sites: Iterable<string>, within: number): boolean {
    const { host } = this;
    const mustAsk = isSystemsAlone(sites);
    const waiting = (): number => this.length + Number(mustAsk && this.areQueued && !this.areAskedFor);
    const future = host.future();
    const frames = future ? future.framesToTakeKeys(waiting, within) : waiting() > 0 ? undefined : 0;
    if (frames) host.awaitEvent(host.frame() + frames);
    return frames !== undefined || !mustAsk;
  }

  private get length(): number {
    return this.queue.length(this.host.machine);
  }
}
