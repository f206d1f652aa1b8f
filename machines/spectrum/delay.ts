/** Slight delays to a Spectrum's program. */

import type { Abilities } from "../machine.ts";
import { delayStatements, framesCountedIn } from "../sinclair/basic/delay.ts";
import { wordBytes } from "../words.ts";
import { interpreterOf } from "./basic/trace.ts";
import { ROM_BYTES } from "./board.ts";
import type { Spectrum } from "./spectrum.ts";

/** The system variable that the ROM's interrupt counts in, and from which RANDOMIZE takes its seed. */
const FRAMES = 23672;

export const DELAY: Abilities["delay"] = {
  start({ board }: Spectrum, frames) {
    const { z80, timing } = board;
    z80.clock += Math.round(frames * timing.tstatesPerFrame);
    // The CPU takes no interrupt meanwhile. Machine code that has turned the ROM's off may keep other data in FRAMES.
    const romCountsFrames = z80.get("im") === 1 && (z80.get("iff1") !== 0 || z80.get("pc") < ROM_BYTES);
    if (romCountsFrames) board.write(FRAMES, wordBytes((board.word(FRAMES) + framesCountedIn(frames)) & 0xffff));
    return () => {};
  },
  statements: ({ board }: Spectrum, cycles) => delayStatements(interpreterOf(board), cycles),
};
