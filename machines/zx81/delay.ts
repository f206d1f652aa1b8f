/** Slight delays to a ZX81's program, which always starts from a statement of BASIC. */

import type { Abilities } from "../machine.ts";
import { delayStatements, framesCountedIn } from "../sinclair/basic/delay.ts";
import { wordBytes } from "../words.ts";
import { interpreterOf } from "./basic/interpreter.ts";
import { SystemVariable } from "./system-variables.ts";
import { tstatesPerFrame } from "./timing.ts";
import type { Zx81 } from "./zx81.ts";

/** In SLOW mode the display takes the rest of each frame. */
const PROGRAM_SHARE_IN_SLOW = 0.25;
/** Of CDFLAG. */
const IN_SLOW_MODE = 0x80;
/** Of FRAMES. Bit 15 tells whether a PAUSE is in progress. */
const COUNTING_BITS = 0x7fff;

export const DELAY: Abilities["delay"] = {
  start({ board }: Zx81, frames) {
    // RAND takes its seed from FRAMES, which counts down as the editor shows a listing, but not in FAST mode.
    const counter = board.word(SystemVariable.FRAMES);
    const counted = (counter & ~COUNTING_BITS) | ((counter - framesCountedIn(frames)) & COUNTING_BITS);
    board.write(SystemVariable.FRAMES, wordBytes(counted));
    const share = board.memory[SystemVariable.CDFLAG]! & IN_SLOW_MODE ? PROGRAM_SHARE_IN_SLOW : 1;
    return delayStatements(interpreterOf(board), frames * share * tstatesPerFrame(board.fittings.standard), 1);
  },
  statements: ({ board }: Zx81, cycles) => delayStatements(interpreterOf(board), cycles),
};
