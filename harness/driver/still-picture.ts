/** Finds the moment at which a picture stops changing. */

import type { Machine, Model, Screen } from "../../machines/machine.ts";
import type { Framing } from "../base/framing.ts";
import { samePicture } from "../base/pictures.ts";
import { addsTo, isBeingDrawn, redraws } from "./drawing.ts";
import type { Future } from "./future.ts";
import { PICTURE_LAG_FRAMES } from "./key-input.ts";
import { framesOfWork, longestPause, runWorking } from "./program-reads.ts";
import { DisplayView } from "./view.ts";

/** A picture is still if it stays for this long: longer than a pause in printing. */
const STILL_FRAMES = 12;
const FLASH_PHASE_FRAMES = 16;
/** A picture that is not still by the first is one that moves, unless it is being drawn. That may go on until the second. */
const FRAMES_TO_SETTLE = { moving: 100, drawing: 3000 };

export const mostFramesToSettle = ({ slowness = 1 }: Screen): number => slowness * FRAMES_TO_SETTLE.drawing;

const stillFrames = ({ slowness = 1 }: Screen): number => slowness * STILL_FRAMES;

type ViewAfter = (frames: number) => DisplayView;

const haveSameShot = (one: DisplayView, other: DisplayView, framing: Framing): boolean =>
  Buffer.compare(one.display, other.display) === 0 || samePicture(one.shot(framing), other.shot(framing));

/** What may pass for only a pause in a drawing. */
export interface Pauses {
  /** Whether this later picture may stand for the present one. */
  allows(later: DisplayView): boolean;
  /** In how many of its frames the program may read its input. */
  readonly reads: number;
}

export interface PictureHost {
  readonly model: Model;
  readonly machine: Machine;
  view(): DisplayView;
  future(): Future;
  wait(frames: number): void;
}

/** For how long the program goes on without waiting for input, if it changes the picture meanwhile. */
function framesOfPause(
  { model, machine }: PictureHost,
  reads: number,
  isAsNow: (view: DisplayView) => boolean,
): number | undefined {
  const stage = longestPause(model);
  const hasDrawn = (): boolean => !isAsNow(DisplayView.of(model, machine, 0, {}));
  return machine.lookAhead(() => {
    let frames = 0;
    for (let goesOn = true; goesOn && frames < mostFramesToSettle(model.screen); ) {
      const ran = runWorking(model, machine, stage);
      frames += ran.frames;
      goesOn = (ran.frames < stage ? reads-- > 0 : ran.hasWorked) && !hasDrawn();
    }
    for (let frame = 0; frame < PICTURE_LAG_FRAMES; frame++) machine.runFrame();
    return hasDrawn() ? frames + PICTURE_LAG_FRAMES : undefined;
  });
}

/** The frames until a picture that is still has been added to, and is still again, if that comes after only a pause. */
function framesUntilGrown(host: PictureHost, framing: Framing, { allows, reads }: Pauses): number | undefined {
  const { screen } = host.model;
  const now = host.view();
  const isAsNow = (view: DisplayView): boolean => haveSameShot(view.withoutFlash(), now.withoutFlash(), framing);
  const longest = framesOfPause(host, reads, isAsNow);
  if (longest === undefined) return undefined;
  return host.future().screens(now, (viewAfter) => {
    let pause = 1;
    while (pause < longest && isAsNow(viewAfter(pause))) pause++;
    const more = framesUntilStill((frames) => viewAfter(pause + frames), framing, screen);
    if (more === undefined) return undefined;
    const later = viewAfter(pause + more);
    return addsTo(now.shot(framing), later.shot(framing), screen.cursorPixels) && allows(later)
      ? pause + more
      : undefined;
  });
}

/** A board that is printed again cell by cell seems still until a cell differs. This gives the frames until that is done. */
function framesUntilRedrawn(host: PictureHost, framing: Framing, { allows }: Pauses, most: number): number {
  const { model, machine } = host;
  const now = host.view();
  const { hasWorked } = machine.lookAhead(() => runWorking(model, machine, stillFrames(model.screen)));
  const work = hasWorked ? framesOfWork(model, machine, most) : undefined;
  if (work === undefined) return 0;
  const done = work + PICTURE_LAG_FRAMES;
  const later = host.future().screenAfter(done);
  const isRedrawn = redraws(now.withoutFlash().shot(framing), later.withoutFlash().shot(framing)) && allows(later);
  return isRedrawn && done <= most && !host.future().end(done, false) ? done : 0;
}

/** Rule 5. With `pauses`, a picture that the program goes on drawing is not yet still. */
export function awaitStill(host: PictureHost, framing: Framing, pauses?: Pauses): void {
  const { screen } = host.model;
  let left = mostFramesToSettle(screen);
  const waited = (frames: number | undefined): boolean => {
    if (frames === undefined || frames > left) return false;
    host.wait(frames);
    left -= frames;
    return true;
  };
  const untilStill = (): number | undefined =>
    host.future().screens(host.view(), (viewAfter) => framesUntilStill(viewAfter, framing, screen));
  if (!waited(untilStill()) || !pauses) return;
  while (waited(framesUntilGrown(host, framing, pauses)));
  const redrawing = framesUntilRedrawn(host, framing, pauses, left);
  if (redrawing > 0 && waited(redrawing)) waited(untilStill());
}

/**
 * The frames from now until the framed part of the picture is still but for FLASH, if it ever is. `viewAfter` gives the
 * screen that many frames from now.
 */
function framesUntilStill(viewAfter: ViewAfter, framing: Framing, screen: Screen): number | undefined {
  const plainAfter: ViewAfter = (frames) => viewAfter(frames).withoutFlash();
  const still = framesUntilUnchanging(plainAfter, framing, screen);
  if (still === undefined) return undefined;
  // Any edit can move the phase, so it is always the same one that is taken.
  const wanted = plainAfter(still);
  for (let frames = still; frames <= still + FLASH_PHASE_FRAMES; frames++)
    if (haveSameShot(viewAfter(frames), wanted, framing)) return frames;
  return still;
}

function framesUntilUnchanging(viewAfter: ViewAfter, framing: Framing, screen: Screen): number | undefined {
  const stage = ((screen.slowness ?? 1) * FRAMES_TO_SETTLE.moving) / 2;
  let limit = 2 * stage;
  for (let start = 0; start <= mostFramesToSettle(screen); ) {
    if (start > limit) {
      const growsBy = (frames: number): boolean =>
        isBeingDrawn([2, 1, 0].map((back) => viewAfter(limit - back * frames).shot(framing)));
      // A ZX81 that computes in FAST mode has no picture yet.
      const isUnseen = [0, stage].every((back) => !viewAfter(limit - back).hasPicture);
      // A drawing may begin by changing the whole screen.
      if (!isUnseen && !growsBy(stage) && !(limit === 2 * stage && growsBy(stage / 2))) return undefined;
      limit += stage;
    }
    const last = viewAfter(start + stillFrames(screen));
    // Going backwards finds the latest change first, so few pictures of a moving screen are drawn.
    let first = start + stillFrames(screen);
    while (first > start && haveSameShot(viewAfter(first - 1), last, framing)) first--;
    if (first === start && last.hasPicture) return start;
    start = Math.max(first, start + 1);
  }
  return undefined;
}
