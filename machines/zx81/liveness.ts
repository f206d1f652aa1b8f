/** Whether machine code that has given no report can still do anything. */

import type { Stuck } from "../machine.ts";
import { endlessLoop } from "../sinclair/endless-loop.ts";
import { addressesFrom } from "../z80/read-watch.ts";
import { A15, RAM_START, ROM_BYTES } from "./memory.ts";
import { Routine, type System } from "./system.ts";
import { PROGRAM_START, SystemVariable } from "./system-variables.ts";
import { NEVER, tstatesPerFrame } from "./timing.ts";

/** What the display routine changes: LAST_K with DEBOUNCE after it, FRAMES, and CDFLAG. */
const DISPLAY_VARIABLES = [
  ...addressesFrom(SystemVariable.LAST_K, 3),
  ...addressesFrom(SystemVariable.FRAMES, 2),
  SystemVariable.CDFLAG,
];

/** The loops in which NEW clears the RAM. */
const RAM_CHECK = { first: 0x03cf, last: 0x03e1 };

/** A prime, so that the looks do not keep step with the NMI, which has the CPU for a part of each line. */
const TSTATES_BETWEEN_LOOKS = 997;

/** `stopDisplay` turns the NMI generator off. It runs the machine, so call it while looking ahead. */
export function stuck(system: System, stopDisplay: () => void): Stuck | undefined {
  const { board } = system;
  const { z80, memory, ula } = board;
  if (system.isEditing && !system.isInInput) return { cause: "rom", address: Routine.awaitKey };
  const isInRam = (): boolean => z80.get("pc") >= RAM_START && z80.get("pc") < A15;
  const pc = z80.get("pc");
  const isClearingRam = pc >= RAM_CHECK.first && pc <= RAM_CHECK.last;
  // NEW then builds a display, with no program before it and no line to come.
  const isCleared = board.word(SystemVariable.D_FILE) === PROGRAM_START && board.word(SystemVariable.NXTLIN) === 0;
  if (isClearingRam || (isCleared && !isInRam())) return { cause: "rom", address: pc };
  // In SLOW mode the display routine has the CPU for most of a frame.
  for (const end = z80.clock + tstatesPerFrame(board.fittings.standard); !isInRam() && z80.clock < end; )
    board.runUntil(z80.clock + TSTATES_BETWEEN_LOOKS);
  // The NMI jumps to IX, where a program can have a display routine of its own.
  if (!isInRam() || (ula.nmiDue !== NEVER && z80.get("ix") >= ROM_BYTES)) return undefined;
  stopDisplay();
  const address = endlessLoop({
    z80,
    memory,
    run: (tstates) => board.runUntil(z80.clock + tstates),
    lookAhead(explore) {
      const before = system.save();
      const result = explore();
      system.restore(before);
      return result;
    },
    hasOwnInterrupt: () => z80.get("iff1") !== 0,
    romVariables: DISPLAY_VARIABLES,
    romCanInterrupt: () => true,
  });
  return address === undefined ? undefined : { cause: "loop", address };
}
