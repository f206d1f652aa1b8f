/** Emulators' pictures are compared in the paper area alone. By now both are in our colours. */

import type { Rectangle } from "../../machines/machine.ts";
import type { Rgba } from "../base/pictures.ts";

/** Our paper in the border of their picture. A part of a picture has no border, and stays as it is. */
export function inTheirBorder(ours: Rgba, theirs: Rgba, { x: left, y: top, width, height }: Rectangle): Rgba {
  if (ours.width !== theirs.width || ours.height !== theirs.height) return ours;
  if (left + width > ours.width || top + height > ours.height) return ours;
  const data = new Uint8Array(theirs.data);
  for (let y = top; y < top + height; y++) {
    const start = 4 * (y * ours.width + left);
    data.set(ours.data.subarray(start, start + 4 * width), start);
  }
  return { width: ours.width, height: ours.height, data };
}
