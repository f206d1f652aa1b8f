/** Tells a picture that is being drawn from one that moves or is replaced. */

import { type Rgba, sameSize } from "../base/pictures.ts";

/** A line of a drawing crosses a few pixels that were drawn before. Whatever moves takes back about half of what it drew. */
const MOST_SHARE_REDRAWN = 0.2;
/** Of a picture. A border can have more than its paper. */
const LEAST_SHARE_OF_BACKGROUND = 0.2;

const pixelsOf = ({ data }: Rgba): Uint32Array => new Uint32Array(new Uint8Array(data).buffer);

/** Whether three pictures are stages of one drawing: the last step changed pixels, and few that the one before had. */
export function isBeingDrawn(pictures: readonly Rgba[]): boolean {
  if (!pictures.every((picture) => sameSize(picture, pictures[0]!))) return false;
  const [first, second, third] = pictures.map(pixelsOf) as [Uint32Array, Uint32Array, Uint32Array];
  let [changed, redrawn] = [0, 0];
  for (let at = 0; at < first.length; at++) {
    if (third[at] === second[at]) continue;
    changed++;
    if (second[at] !== first[at]) redrawn++;
  }
  return redrawn < changed * MOST_SHARE_REDRAWN;
}

/** The colours that cover enough of a picture to be its background. */
function backgroundsOf(pixels: Uint32Array): number[] {
  const areas = new Map<number, number>();
  for (let start = 0, end = 1; start < pixels.length; end++) {
    const colour = pixels[start]!;
    if (pixels[end] === colour) continue;
    areas.set(colour, (areas.get(colour) ?? 0) + end - start);
    start = end;
  }
  return [...areas].flatMap(([colour, area]) => (area >= LEAST_SHARE_OF_BACKGROUND * pixels.length ? [colour] : []));
}

/** The pixels of background that `later` covers and the others that it changes, if it keeps most of the edges. */
function changesTo(earlier: Rgba, later: Rgba): { added: number; redrawn: number } | undefined {
  if (!sameSize(earlier, later)) return undefined;
  const [before, after, { width }] = [pixelsOf(earlier), pixelsOf(later), earlier];
  const isEdge = (pixels: Uint32Array, at: number): boolean =>
    at >= width && (pixels[at] !== pixels[at - 1] || pixels[at] !== pixels[at - width]);
  const backgrounds = backgroundsOf(before);
  let [added, redrawn, edgesKept, edgesLost] = [0, 0, 0, 0];
  for (let at = 0; at < before.length; at++) {
    if (isEdge(before, at)) isEdge(after, at) ? edgesKept++ : edgesLost++;
    if (after[at] !== before[at]) backgrounds.includes(before[at]!) ? added++ : redrawn++;
  }
  return added > 0 && edgesLost <= edgesKept ? { added, redrawn } : undefined;
}

/** Whether `later` adds to `earlier`: it changes mostly background. A cursor may move. */
export function addsTo(earlier: Rgba, later: Rgba, cursorPixels = 0): boolean {
  const changes = changesTo(earlier, later);
  if (!changes) return false;
  const cursor = changes.redrawn >= cursorPixels ? cursorPixels : 0;
  return changes.added - cursor >= 2 * (changes.redrawn - cursor);
}

/** Whether `later` is `earlier` with some things added or moved, and not just wiped. */
export function redraws(earlier: Rgba, later: Rgba): boolean {
  const changes = changesTo(earlier, later);
  return changes !== undefined && 2 * changes.added >= changes.redrawn;
}
