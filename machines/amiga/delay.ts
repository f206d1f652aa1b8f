/** A late start for an executable: the launcher waits a little longer before it runs the command. */

import type { Abilities } from "../machine.ts";
import type { Amiga } from "./amiga.ts";
import { cyclesPerFrame } from "./fittings.ts";
import { Launcher, Pause } from "./system/launcher.ts";

/** The launcher waits in a loop of TST.L and BNE, which take 16 and 10 cycles. */
const CYCLES_PER_INSTRUCTION = 13;

export const DELAY: Abilities["delay"] = {
  start({ board, loaded }: Amiga, frames) {
    const launcher = new Launcher(board.memory, loaded!.mailbox!);
    let instructionsLeft = (frames * cyclesPerFrame(board.fittings)) / CYCLES_PER_INSTRUCTION;
    const end = (): void => {
      board.onInstruction = undefined;
    };
    launcher.keepPaused(Pause.loaded);
    board.onInstruction = () => {
      if (--instructionsLeft > 0) return;
      launcher.resume();
      end();
    };
    return end;
  },
};
