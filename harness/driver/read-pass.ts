/** Looks ahead to where and when a program would read the keys, were none pressed. */

import { type DisplayView, looksTheSame } from "./view.ts";

/** A wait for a key that ends by itself in this time, as a short PAUSE does, may be part of a longer loop. */
const SHORT_WAIT_FRAMES = 75;
/** Five seconds, for which a message may be left to be read. */
const LONGEST_PAUSE_FRAMES = 250;
/** A loop of just over two frames takes this long to come to each point of a frame. */
export const MOST_DELAY_FRAMES = 25;
/** A display that changes twice in this time is being drawn on. FLASH changes it more seldom. */
const DRAWING_FRAMES = 8;

export interface ReadWatcher {
  /** Lets `explore` run frames, by a function that tells whether the program is still running, and then goes back. */
  lookAhead(explore: (runFrame: () => boolean) => void): void;
  /** Does `work`, and tells `listener` of each read of the keys meanwhile. */
  watching(listener: (site: string) => void, work: () => void, onPartRead?: () => void): void;
  view(): DisplayView;
}

/** One pass of the program's reads. Its frames are counted from now. */
export interface Pass {
  readonly sites: ReadonlySet<string>;
  readonly firstRead?: number;
  /** When a site first reads for a second time, and how long after its first. Both are 0 if none does. */
  readonly comesRound: number;
  readonly period: number;
  /** When each of `sites` has read. */
  readonly end: number;
  /** For a quick loop, the frames after which the key should go down. */
  readonly delay?: number;
}

/** The frames in which a site read. */
type Reads = number[];

/**
 * A loop of two or three frames reads a key once or twice, by the frame in which it goes down. This gives the first delay
 * from `least` on after which `hold` frames take in the fewest second reads.
 */
function bestDelay(loop: readonly Reads[], least: number, hold: number): number {
  const secondReads = (delay: number, frames: number): number =>
    loop.reduce((sum, reads) => sum + reads.filter((at) => at > delay && at <= delay + frames).slice(1).length, 0);
  // A key that is down can make a pass a little shorter, so a frame to spare is better still.
  const gain = (delay: number, best: number): number =>
    secondReads(best, hold) - secondReads(delay, hold) || secondReads(best, hold + 1) - secondReads(delay, hold + 1);
  const delays = Array.from({ length: MOST_DELAY_FRAMES }, (_, more) => least + more);
  const soon = delays.slice(0, 2 * hold).reduce((best, delay) => (gain(delay, best) > 0 ? delay : best));
  return secondReads(soon, hold) === 0 ? soon : (delays.find((delay) => secondReads(delay, hold) === 0) ?? soon);
}

/**
 * The places that would read just once, and within `frames`, before one of `sites` reads again. A line that waits for any
 * key can lead to one that asks which it is. If the program does not come back, they belong to another part of it.
 */
export function sitesOnTheWayRound(watcher: ReadWatcher, sites: ReadonlySet<string>, frames: number): string[] {
  const firstReads = new Map<string, number>();
  let [frame, cameRound, isElsewhere] = [0, false, false];
  const note = (site: string): void => {
    cameRound ||= sites.has(site);
    if (cameRound) return;
    if (!firstReads.has(site)) firstReads.set(site, frame);
    isElsewhere ||= frame > frames || frame > firstReads.get(site)!;
  };
  const limit = (): number => frames + (firstReads.size > 0 ? SHORT_WAIT_FRAMES : 0);
  watcher.lookAhead((runFrame) =>
    watcher.watching(note, () => {
      while (!cameRound && !isElsewhere && frame++ < limit() && runFrame());
    }),
  );
  return cameRound && !isElsewhere ? [...firstReads.keys()] : [];
}

/** Those of `sites` that would read in one frame and then in a later one with no other place between, in the next `frames`. */
export function sitesThatWait(watcher: ReadWatcher, sites: readonly string[], frames: number): string[] {
  const waiting = new Set<string>();
  let [frame, last, since] = [0, "", 0];
  const note = (site: string): void => {
    if (site !== last) [last, since] = [site, frame];
    else if (frame > since) waiting.add(site);
  };
  watcher.lookAhead((runFrame) =>
    watcher.watching(note, () => {
      while (frame++ < frames && runFrame());
    }),
  );
  return sites.filter((site) => waiting.has(site));
}

/**
 * The frames until the program ends, or first reads in a loop in which it plays or waits. A loop that draws nothing and ends
 * by itself in `LONGEST_PAUSE_FRAMES` is only a pause. Gives nothing if no loop begins `within` frames. If the
 * loop comes back to one of `keySites`, where the last key was read, the pass that acts on that key lasts until then.
 */
export function framesToInputLoop(
  watcher: ReadWatcher,
  within: number,
  keySites: readonly string[],
): number | undefined {
  const loops = new Map<string, { readonly first: number; shown?: DisplayView }>();
  const sites = new Set<string>();
  let [frame, found]: [number, number | undefined] = [0, undefined];
  const note = (site: string): void => {
    const loop = loops.get(site);
    if (!loop) loops.set(site, { first: frame });
    else if (frame - loop.first > LONGEST_PAUSE_FRAMES) found ??= loop.first;
    else if (frame - loop.first > 2) {
      const view = watcher.view();
      if (loop.shown && !looksTheSame(loop.shown, view)) found ??= loop.first;
      loop.shown = view;
    }
  };
  watcher.lookAhead((runFrame) =>
    watcher.watching(
      (site) => sites.add(site),
      () => {
        while (found === undefined && frame++ < within + (loops.size > 0 ? LONGEST_PAUSE_FRAMES + 1 : 0)) {
          if (!runFrame()) found = loops.size > 0 ? [...loops.values()].at(-1)!.first : frame;
          for (const site of sites) note(site);
          sites.clear();
        }
      },
    ),
  );
  const [passEnd] = [...loops].flatMap(([site, { first }]) => (keySites.includes(site) ? [first] : []));
  return found !== undefined && passEnd && passEnd <= found + SHORT_WAIT_FRAMES ? Math.max(found, passEnd) : found;
}

/**
 * The frames until the program has left PAUSEs that only set its pace, and reads in earnest. It is 0 if it is in none, or
 * does not leave them for good. `isPacing` is asked of each read.
 */
export function framesOfPacing(watcher: ReadWatcher, isPacing: (site: string) => boolean, within: number): number {
  const pacing = new Set<string>();
  let [frame, left, returns]: [number, number | undefined, boolean] = [0, undefined, false];
  const note = (site: string): void => {
    if (left !== undefined) returns ||= pacing.has(site);
    else if (isPacing(site)) pacing.add(site);
    else left = frame;
  };
  const limit = (): number => (left === undefined ? within : pacing.size > 0 ? left + SHORT_WAIT_FRAMES : 0);
  watcher.lookAhead((runFrame) =>
    watcher.watching(note, () => {
      while (!returns && frame++ < limit() && runFrame());
    }),
  );
  return left !== undefined && pacing.size > 0 && !returns ? left - 1 : 0;
}

/** Whether the program would come to only read, again and again, at `sites`. */
export function staysAt(watcher: ReadWatcher, sites: readonly string[], hold: number): boolean {
  const pass = nextPass(watcher, SHORT_WAIT_FRAMES, hold);
  return pass.period > 0 && [...pass.sites].every((site) => sites.includes(site));
}

/** Whether `site` reads in the next `frames`, and no place reads in two of them. */
function readsOnce(watcher: ReadWatcher, site: string, frames: number): boolean {
  const firstReads = new Map<string, number>();
  let [frame, isOnce] = [0, true];
  const note = (each: string): void => {
    if (!firstReads.has(each)) firstReads.set(each, frame);
    isOnce &&= firstReads.get(each) === frame;
  };
  watcher.lookAhead((runFrame) =>
    watcher.watching(note, () => {
      while (isOnce && frame++ < frames && runFrame());
    }),
  );
  return isOnce && firstReads.has(site);
}

/** A loop is quick if it comes round within the `hold` of the shortest press. `pressed` looks ahead with the key down. */
export function nextPass(
  watcher: ReadWatcher,
  within: number,
  hold: number,
  pressed?: ReadWatcher,
  triesNow = pressed !== undefined,
): Pass {
  const reads = new Map<string, Reads>();
  let [frame, comesRound, period, limit] = [0, 0, 0, within];
  /** The sites that had read when the first came round, and those of them that had read before it. */
  let sites: string[] = [];
  let earlier: string[] = [];
  /** A quick loop that is already running, and is too slow to be a PAUSE. What the key does may slow it enough. */
  let isWorthTrying = false;
  const note = (site: string): void => {
    if (!reads.has(site)) reads.set(site, []);
    const ofSite = reads.get(site)!;
    // A site that reads again in the same frame may be a routine that is called for each key, so that is no new pass.
    if (ofSite.at(-1) === frame) return;
    ofSite.push(frame);
    if (period > 0 || ofSite.length === 1) return;
    [comesRound, period, sites] = [frame, frame - ofSite[0]!, [...reads.keys()]];
    earlier = sites.slice(0, sites.indexOf(site));
    isWorthTrying = triesNow && period > 1 && period <= hold && earlier.length === 0 && ofSite[0]! <= hold;
    limit = period <= hold && !isWorthTrying ? frame + SHORT_WAIT_FRAMES : frame;
  };
  let [changes, shown]: [number, Uint8Array | undefined] = [0, undefined];
  /** A loop that has read in each frame so far, and draws, is no short wait, so what follows it does not matter. */
  const isPlaying = (): boolean => {
    if (frame > DRAWING_FRAMES || reads.size === 0 || [...reads.values()].some(({ length }) => length < frame))
      return false;
    const { display } = watcher.view();
    if (shown && Buffer.compare(shown, display) !== 0) changes++;
    shown = display;
    return changes === 2;
  };
  watcher.lookAhead((runFrame) =>
    watcher.watching(note, () => {
      while (frame++ < limit && runFrame() && !isPlaying());
    }),
  );

  const [first] = reads;
  const firstRead = first?.[1][0];
  // Reads that never come round again are no loop, and the first of them is all that a key has to wait for.
  if (period === 0) return { sites: new Set(first && [first[0]]), firstRead, comesRound, period, end: firstRead ?? 0 };

  if (isWorthTrying)
    return readsOnce(pressed!, sites[0]!, hold)
      ? { sites: new Set(sites), firstRead, comesRound, period, end: comesRound, delay: 0 }
      : nextPass(watcher, within, hold, pressed, false);

  const loop = sites.slice(earlier.length);
  const lastRead = (site: string): number => reads.get(site)!.at(-1)!;
  const loopEnds = Math.max(...loop.map(lastRead));
  const between = [...reads.keys()].filter((site) => !sites.includes(site) && reads.get(site)![0]! < loopEnds);
  const end = Math.max(comesRound, ...between.map((site) => reads.get(site)![0]!));
  const pass = { sites: new Set([...sites, ...between]), firstRead, comesRound, period, end };
  if (period > hold) return pass;

  // A program on its way to wait for a key may throw away any that comes sooner. But a read that comes at once, and only
  // once, may be its one look for this key, unless all that the key would do there is keep the program waiting for its release.
  const isPartOfLongerLoop = between.length > 0 || earlier.some((site) => lastRead(site) >= comesRound);
  const awaitsRelease = (): boolean => earlier.length > 0 && pressed !== undefined && staysAt(pressed, earlier, hold);
  const isOnItsWay =
    !isPartOfLongerLoop && (firstRead! > (earlier.length > 0 || period > 1 ? hold : 1) || awaitsRelease());
  if (!isOnItsWay && (period === 1 || firstRead! > hold)) return pass;
  const least = isOnItsWay ? comesRound - period : 0;
  const delay = period === 1 ? least : bestDelay([...reads.values()], least, hold);
  return { ...pass, sites: isOnItsWay ? new Set(loop) : pass.sites, end: Math.max(end, delay + period), delay };
}
