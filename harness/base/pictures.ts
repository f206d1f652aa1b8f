/** Pictures as exact pixels. A PNG's own bytes are never compared. */

import type { Picture } from "../../machines/machine.ts";
import { sha256 } from "./files.ts";

export interface Rgba {
  readonly width: number;
  readonly height: number;
  readonly data: Uint8Array;
}

export function toRgba({ width, height, pixels, palette }: Picture): Rgba {
  const data = new Uint8Array(4 * pixels.length);
  const view = new DataView(data.buffer);
  for (let pixel = 0; pixel < pixels.length; pixel++) view.setUint32(4 * pixel, (palette[pixels[pixel]!]! << 8) | 0xff);
  return { width, height, data };
}

const hashes = new WeakMap<Uint8Array, string>();

/** Views share their pictures, which nobody changes. */
export function pixelHash({ data }: Rgba): string {
  if (!hashes.has(data)) hashes.set(data, sha256(data));
  return hashes.get(data)!;
}

export const sameSize = (one: Omit<Rgba, "data">, other: Omit<Rgba, "data">): boolean =>
  one.width === other.width && one.height === other.height;

/** The index of each pixel in which two pictures of one size differ. */
export function differingPixels(one: Rgba, other: Rgba): Set<number> {
  const differing = new Set<number>();
  if (one.data === other.data || Buffer.compare(one.data, other.data) === 0) return differing;
  for (let at = 0; at < one.data.length; at++) if (one.data[at] !== other.data[at]) differing.add(at >> 2);
  return differing;
}

/** How `actual` differs from `expected`, or nothing if they are equal. */
export function describeDifference(expected: Rgba, actual: Rgba): string | undefined {
  if (!sameSize(expected, actual))
    return `is ${actual.width}×${actual.height}, not ${expected.width}×${expected.height}`;
  const differing = differingPixels(expected, actual);
  const [first] = differing;
  if (first === undefined) return undefined;
  const where = `(${first % actual.width}, ${Math.floor(first / actual.width)})`;
  return differing.size === 1
    ? `differs in one pixel, at ${where}`
    : `differs in ${differing.size} pixels, the first at ${where}`;
}
