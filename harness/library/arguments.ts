/** Checks on what the library is given, since a caller in JavaScript has no types. */

import { InputError } from "../../machines/machine.ts";
import { LIMITS } from "../limits.ts";

export function requireWhole(what: string, number: number, least: number, most: number): number {
  if (Number.isInteger(number) && number >= least && number <= most) return number;
  throw new InputError(`${what} must be a whole number from ${least} to ${most}, not ${number}.`);
}

export const frameCount = (what: string, frames: number, least = 0): number =>
  requireWhole(what, frames, least, LIMITS.frames);
