/** Slows BASIC down by repeating an instruction in the ROM, so that interrupts and the display go on as usual. */

import { type Interpreter, onStatement } from "./interpreter.ts";

/** LD B,0, which changes nothing when it is run again. */
const REPEATED = { bytes: 2, tstates: 7 };

/**
 * How far a late start moves FRAMES, from which a program takes its seed. It is more than the frames that pass, since
 * the first RND of two seeds that are one apart differs by only 75/65536.
 */
export const framesCountedIn = (frames: number): number => 101 * Math.ceil(frames);

/** The next `count` statements each take this much longer. Gives the function that ends the delay. */
export function delayStatements(
  interpreter: Interpreter,
  tstates: number,
  count = Number.POSITIVE_INFINITY,
): () => void {
  const { z80 } = interpreter;
  const repeats = Math.round(tstates / REPEATED.tstates);
  let repeatsLeft = repeats * count;
  let repeatsInStatement = 0;
  return onStatement(interpreter, (address) => {
    if (repeatsLeft <= 0 || repeatsInStatement === repeats) repeatsInStatement = 0;
    else {
      repeatsLeft--;
      repeatsInStatement++;
      z80.set("pc", address - REPEATED.bytes);
    }
  });
}
