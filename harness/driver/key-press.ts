/**
 * A press that lasts until it is read. A program may read the keys at several places in one pass of its loop, and only
 * one of them may care for this key. So the key stays down until each place has seen it once, and no place sees it twice
 * in a slow loop, where that would be two moves.
 */

/** The firmware repeats a key that is held for longer, so a press whose read is farther off waits to go down. */
const DEFAULT_LEAD_FRAMES = 25;
/** A loop that reads more seldom than this is slow. In a quicker one, a person's press is seen many times too. */
const QUICK_LOOP_FRAMES = 1;

/** What a press needs of its driver. */
export interface Keys {
  frame(): number;
  /** Runs a frame, and tells whether the program is still running. */
  runFrame(): boolean;
  /** Lets `explore` run frames, by a function that tells whether the program is still running, and then goes back. */
  lookAhead(explore: (runFrame: () => boolean) => void): void;
  /** Does `work`, and tells `listener` of each read of the keys meanwhile. */
  watching(listener: (site: string) => void, work: () => void): void;
  putDown(): void;
  /** Lets go inside a frame. `release` must follow when the frame has ended. */
  lift(): void;
  /** `read` is the frame in which the key was first read. */
  release(read: number): void;
  readonly leadFrames?: number;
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

/** One pass of the program's reads, if no key were pressed. Its frames are counted from now. */
interface Pass {
  readonly sites: ReadonlySet<string>;
  readonly firstRead?: number;
  /** When a site first reads for a second time, or else when the last new one reads. */
  readonly end: number;
  readonly period: number;
}

/** A site that reads again in the same frame may be a routine that is called for each key, so that is no new pass. */
function nextPass(
  keys: Keys,
  runFrame: () => boolean,
  within: number,
  known?: ReadonlySet<string>,
): Pass & { isWhole: boolean } {
  const firstReads = new Map<string, number>();
  let [frame, end, period] = [0, 0, 0];
  const isWhole = (): boolean =>
    period > 0 || (known !== undefined && [...known].every((site) => firstReads.has(site)));
  keys.watching(
    (site) => {
      if (period > 0) return;
      if (!firstReads.has(site)) firstReads.set(site, frame);
      period = frame - firstReads.get(site)!;
      end = frame;
    },
    () => {
      while (frame++ < within && !isWhole() && runFrame());
    },
  );
  return { sites: new Set(firstReads.keys()), firstRead: [...firstReads.values()][0], end, period, isWhole: isWhole() };
}

function foresee(keys: Keys, within: number): Pass {
  let pass!: Pass;
  keys.lookAhead((runFrame) => {
    pass = nextPass(keys, runFrame, within);
  });
  // Reads that never come round again are no loop, and the first of them is all that a key has to wait for.
  return pass.period > 0 ? pass : { ...pass, sites: new Set([...pass.sites].slice(0, 1)), end: pass.firstRead ?? 0 };
}

export interface Pressed {
  /** The frame in which the program first read the key. */
  readonly read?: number;
  /** Set if the program has yet to see the release, for which the next press must then wait. */
  readonly releaseUnseen?: boolean;
}

/** A key that is never read is left down. */
export function pressUntilRead(keys: Keys, times: PressTimes, lastReleaseUnseen: boolean): Pressed {
  const { hold, gap, within } = times;
  let pass = foresee(keys, within);
  if (lastReleaseUnseen && pass.period > 0) {
    for (let frame = 0; frame < pass.end && keys.runFrame(); frame++);
    pass = foresee(keys, within);
  }
  const started = keys.frame();
  const lead = (pass.firstRead ?? 0) - 1;
  if (lead > (keys.leadFrames ?? DEFAULT_LEAD_FRAMES)) for (let frame = 0; frame < lead && keys.runFrame(); frame++);

  keys.putDown();
  const leastEnd = keys.frame() + hold;
  /** The frame in which each site last read the key. */
  const reads = new Map<string, number>();
  let read: number | undefined;
  /** The line after one that waits for a key often reads it again, so it stays down for a person's press from then. */
  let graceEnd = 0;
  let lifted = false;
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
    reads.set(site, frame);
    if (isAwaited) graceEnd = frame + hold - 1;
  };
  const isDone = (): boolean => {
    const frame = keys.frame();
    if (read === undefined) return frame >= started + within;
    // A key that is down makes a pass a little longer. One that is overdue has been left for another part of the program.
    const isPassOver = [...pass.sites].every((site) => reads.has(site)) || frame > started + pass.end + hold;
    return lifted || (frame >= Math.max(leastEnd, graceEnd) && isPassOver);
  };
  keys.watching(onRead, () => {
    while (!isDone() && (keys.runFrame() || keys.frame() < leastEnd));
  });
  if (read === undefined) return {};

  keys.release(read);
  const released = keys.frame();
  // Waiting for longer than one pass could skip what the key has brought about.
  const patience = times.awaitsRelease ? Math.max(gap, 2 * pass.period) : 0;
  const { isWhole } = nextPass(keys, keys.runFrame, patience, new Set(reads.keys()));
  while (keys.frame() < released + gap) keys.runFrame();
  return { read, releaseUnseen: times.awaitsRelease && !isWhole };
}
