/**
 * A press that lasts until it is read. A program may read the keys at several places in one pass of its loop, and only
 * one of them may care for this key. So the key stays down until each place has seen it once, and no place sees it twice
 * in a slow loop, where that would be two moves.
 */

import { isSystemsAlone } from "./key-queue.ts";
import {
  MOST_DELAY_FRAMES,
  nextPass,
  type ReadWatcher,
  sitesOnTheWayRound,
  sitesThatWait,
  staysAt,
} from "./read-pass.ts";

/** The firmware repeats a key that is held for longer, so a press whose read is farther off waits to go down. */
const DEFAULT_LEAD_FRAMES = 25;
/** A loop that reads more seldom than this is slow. In a quicker one, a person's press is seen many times too. */
const QUICK_LOOP_FRAMES = 1;

/** What a press needs of its driver. */
export interface Keys extends ReadWatcher {
  frame(): number;
  /** Runs a frame, and tells whether the program is still running. */
  runFrame(): boolean;
  /** A program may have gone to the editor with no report, and the editor would read the key. */
  isStuck(): boolean;
  putDown(): void;
  /** Lets go inside a frame. `release` must follow when the frame has ended. */
  lift(): void;
  release(): void;
  /** Closes the switches, only for a look ahead. */
  close(): void;
  readonly leadFrames?: number;
  readonly slowness?: number;
  /** Whether the system will keep the keys for the program, so that a read that is far off need not be sought. */
  readonly areQueued?: boolean;
  readonly isChord: boolean;
  /** Whether the machine's language has a PAUSE. */
  readonly hasPause: boolean;
  /** Call from a listener. Whether the read is that of a PAUSE which would end by itself. */
  isTimedPause(site: string): boolean;
}

export interface PressTimes {
  /** The least frames down, and then up. */
  readonly hold: number;
  readonly gap: number;
  /** Whether the gap may last until the program has seen the release. */
  readonly awaitsRelease: boolean;
  /** The frames in which the read must come. */
  readonly within: number;
}

/** Runs until each of `sites` has read, or one reads in a second frame, and tells whether that came. */
function awaitPass(keys: Keys, within: number, sites: ReadonlySet<string>): boolean {
  const firstReads = new Map<string, number>();
  let [frame, cameRound] = [0, false];
  const isWhole = (): boolean => cameRound || [...sites].every((site) => firstReads.has(site));
  keys.watching(
    (site) => {
      if (!firstReads.has(site)) firstReads.set(site, frame);
      cameRound ||= frame > firstReads.get(site)!;
    },
    () => {
      while (frame++ < within && !isWhole() && keys.runFrame());
    },
  );
  return isWhole();
}

/** Looks ahead as if `change` had been made to the switches. */
const aheadAfter = (keys: Keys, change: () => void): ReadWatcher => ({
  watching: keys.watching,
  view: keys.view,
  lookAhead: (explore) =>
    keys.lookAhead((runFrame) => {
      change();
      explore(runFrame);
    }),
});

/** Keeps the key down, at most until the frame `limit`, for each place that reads it before `sites` do again. */
function holdForLaterReads(keys: Keys, sites: ReadonlySet<string>, limit: number, hold: number): void {
  const frames = limit - keys.frame();
  const awaited = new Set(sitesOnTheWayRound(aheadAfter(keys, keys.lift), sites, frames));
  if (awaited.size === 0) return;
  // A place that only waits for the key to go up has no use for it.
  for (const site of sitesThatWait(keys, [...awaited], frames + hold)) awaited.delete(site);
  const onRead = (site: string): void => {
    if (awaited.delete(site)) return;
    awaited.clear();
    keys.lift();
  };
  keys.watching(onRead, () => {
    while (awaited.size > 0 && keys.frame() < limit && keys.runFrame());
  });
}

/** Whether a scan is under way that would see a key without its shift. */
function wouldBeReadInPart(keys: Keys): boolean {
  let isPart = false;
  const onPartRead = (): void => {
    isPart = true;
  };
  if (keys.isChord) keys.lookAhead((runFrame) => keys.watching(() => {}, runFrame, onPartRead));
  return isPart;
}

/** Whether a key that went down after `delay` would be read, cut a PAUSE short, and be read again at the same place. */
function isReadAroundPause(keys: Keys, delay: number, hold: number): boolean {
  const [sites, beforePause] = [new Set<string>(), new Set<string>()];
  let isTwice = false;
  const note = (site: string): void => {
    if (keys.isTimedPause(site)) for (const each of sites) beforePause.add(each);
    else sites.add(site);
    isTwice ||= beforePause.has(site);
  };
  keys.lookAhead((runFrame) => {
    const run = (frames: number): void => {
      for (let frame = 0; frame < frames && runFrame(); frame++);
    };
    run(delay);
    keys.close();
    keys.watching(note, () => run(hold));
  });
  return isTwice;
}

/** A key shortens a loop that has a PAUSE. This gives the frames to wait, so that only one pass of that reads it. */
function delayForPause(keys: Keys, hold: number): number {
  for (let delay = 0; delay < MOST_DELAY_FRAMES; delay++) if (!isReadAroundPause(keys, delay, hold)) return delay;
  return 0;
}

export interface Pressed {
  /** The frame in which the program first read the key. */
  readonly read?: number;
  /** Set if the program has yet to see the release, for which the next press must then wait. */
  readonly releaseUnseen?: boolean;
  /** The frames for which it was down, and whether more than one pass of a loop read it in those. */
  readonly held?: number;
  readonly seenAgain?: boolean;
  readonly sites?: readonly string[];
  /** Set if all that read it was a PAUSE which would have ended by itself. */
  readonly onlyEndedPause?: boolean;
}

/** A key that is never read is left down. */
export function pressUntilRead(keys: Keys, times: PressTimes, lastReleaseUnseen: boolean): Pressed {
  const { hold, gap, within } = times;
  const wait = (frames: number): void => {
    for (let frame = 0; frame < frames && keys.runFrame(); frame++);
  };
  const pressed = aheadAfter(keys, keys.close);
  const reach = keys.areQueued ? DEFAULT_LEAD_FRAMES : within;
  // With no hold no loop counts as quick, so the look ends as soon as one comes round.
  const before = lastReleaseUnseen ? nextPass(keys, reach, 0) : undefined;
  wait(before?.comesRound ?? 0);
  const pass = before?.period === 0 ? before : nextPass(keys, before ? within : reach, hold, pressed);
  const started = keys.frame();
  const lead = (pass.firstRead ?? 0) - 1;
  // A last read that only waits for the key before to go up is not for this one.
  const awaitsLast = before && pass.period === 0 && pass.firstRead && staysAt(pressed, [...pass.sites], hold);
  if (awaitsLast) wait(pass.firstRead! + 1);
  else if (pass.delay !== undefined) wait(pass.delay);
  else if (lead > (keys.leadFrames ?? DEFAULT_LEAD_FRAMES)) wait(lead);
  if (keys.hasPause && pass.sites.size > 1) wait(delayForPause(keys, hold));
  for (let waited = 0; waited < hold && wouldBeReadInPart(keys); waited++) wait(1);

  const isTooLate = keys.frame() > started && keys.isStuck();
  keys.putDown();
  if (isTooLate) return {};
  const down = keys.frame();
  const leastEnd = down + hold;
  /** The frame in which each site last read the key. */
  const reads = new Map<string, number>();
  let read: number | undefined;
  /** The line after one that waits for a key often reads it again, so it stays down for a person's press from then. */
  let graceEnd = 0;
  let [lifted, seenAgain, onlyEndedPause] = [false, false, true];
  const onRead = (site: string): void => {
    const frame = keys.frame() + 1;
    const last = reads.get(site);
    const isAwaited = last === undefined && (read === undefined || pass.sites.has(site));
    const isUnwanted =
      last === undefined ? !isAwaited && frame > graceEnd : frame - last > QUICK_LOOP_FRAMES || frame > graceEnd;
    if (isUnwanted && frame > leastEnd && !lifted) {
      lifted = true;
      keys.lift();
    }
    if (lifted) return;
    read ??= frame;
    onlyEndedPause &&= keys.isTimedPause(site);
    seenAgain ||= last !== undefined && frame > last && Math.max(pass.period, frame - last) > QUICK_LOOP_FRAMES;
    reads.set(site, frame);
    if (isAwaited) graceEnd = frame + hold - 1;
  };
  const isDone = (): boolean => {
    const frame = keys.frame();
    if (read === undefined) return frame >= started + within;
    // A key that is down makes a pass a little longer. One that is overdue has been left for another part of the program.
    // But a system that is busy with the key may only be holding the program up.
    const isOverdue = frame > started + (isSystemsAlone(reads.keys()) ? within : pass.end + hold);
    const isPassOver = [...pass.sites].every((site) => reads.has(site)) || isOverdue;
    return lifted || (frame >= Math.max(leastEnd, graceEnd) && isPassOver);
  };
  keys.watching(onRead, () => {
    while (!isDone() && (keys.runFrame() || (read !== undefined && keys.frame() < leastEnd)));
  });
  if (read === undefined) return {};

  if (!lifted && !keys.areQueued && pass.period > 0 && pass.period <= hold)
    holdForLaterReads(keys, new Set(reads.keys()), down + DEFAULT_LEAD_FRAMES * (keys.slowness ?? 1), hold);

  keys.release();
  const released = keys.frame();
  // Waiting for longer than one pass could skip what the key has brought about.
  const patience = times.awaitsRelease ? Math.max(gap, 2 * pass.period) : 0;
  const isWhole = awaitPass(keys, patience, new Set(reads.keys()));
  while (keys.frame() < released + gap) keys.runFrame();
  return {
    read,
    releaseUnseen: times.awaitsRelease && !isWhole,
    held: released - down,
    seenAgain,
    onlyEndedPause,
    sites: [...reads.keys()],
  };
}

/** What a later check's failure should say of a press that took `frames`, if that may be its cause. */
export function noteOn(
  keys: readonly string[],
  times: PressTimes,
  pressed: Pressed,
  frames: number,
): string | undefined {
  const key = keys.join("+");
  if (pressed.seenAgain)
    return `${key} was down for ${pressed.held} frames, and more than one pass of the program's loop read it. For one pass, give a shorter \`hold\`, or an \`until\`.`;
  if (pressed.onlyEndedPause)
    return `${key} cut a PAUSE short, and may have done no more. For a later read, first \`wait\` until the PAUSE is over.`;
  if (frames <= 2 * (times.hold + times.gap)) return undefined;
  return `The press of ${key} took ${frames} frames, until the program had read it and its release. To see what comes sooner, use \`down\` and \`up\`.`;
}
