/** Finds the moment at which a picture stops changing. */

import type { Screen } from "../../machines/machine.ts";
import type { Framing } from "../base/framing.ts";
import type { DisplayView } from "./view.ts";

/** A picture is still if it stays for this long: longer than a pause in printing, and shorter than a phase of FLASH. */
const STILL_FRAMES = 12;
/** A picture that is not still by then is one that moves. */
const MOST_FRAMES_TO_SETTLE = 100;

export const mostFramesToSettle = ({ slowness = 1 }: Screen): number => slowness * MOST_FRAMES_TO_SETTLE;

/**
 * The frames from now until the framed part of the picture is still, or 0 if it never is. `viewAfter` gives the screen
 * that many frames from now, or nothing if the program has failed by then.
 */
export function framesUntilStill(
  viewAfter: (frames: number) => DisplayView | undefined,
  framing: Framing,
  screen: Screen,
): number {
  const stillFrames = (screen.slowness ?? 1) * STILL_FRAMES;
  const isSame = (one: DisplayView, other: DisplayView): boolean =>
    Buffer.compare(one.display, other.display) === 0 ||
    Buffer.compare(one.shot(framing).data, other.shot(framing).data) === 0;
  for (let start = 0; start <= mostFramesToSettle(screen); ) {
    const last = viewAfter(start + stillFrames);
    if (!last) return 0;
    // Going backwards finds the latest change first, so few pictures of a moving screen are drawn.
    let first = start + stillFrames;
    while (first > start && isSame(viewAfter(first - 1)!, last)) first--;
    // A ZX81 that computes in FAST mode has no picture yet.
    if (first === start && last.hasPicture) return start;
    start = Math.max(first, start + 1);
  }
  return 0;
}
