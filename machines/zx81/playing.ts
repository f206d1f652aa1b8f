/** What a player can do with a ZX81. */

import type { Playing, Prompt } from "../machine.ts";
import { areaOf } from "../playing.ts";
import { allVariables } from "../sinclair/basic/variables.ts";
import { inputWantsText } from "../sinclair/typist.ts";
import { characterFor, NEWLINE } from "./basic/characters.ts";
import { VARIABLE_CODES } from "./basic/escapes.ts";
import { ENDING_CODES } from "./basic/reports.ts";
import { KEYBOARD } from "./keyboard.ts";
import { RAM_START } from "./memory.ts";
import { SystemVariable } from "./system-variables.ts";
import type { Zx81 } from "./zx81.ts";

/** BREAK, and STOP in INPUT. */
const PLAYERS_CODE = "D";
/** In the line that is being edited. */
const CURSOR = 0x7f;

function prompt({ board, system }: Zx81): Prompt | undefined {
  if (!system.isInInput) return undefined;
  if (!system.isEditing) return "busy";
  const wantsText = inputWantsText(board.memory[SystemVariable.FLAGX]!);
  // Text has its opening quote first.
  if (board.memory[board.word(SystemVariable.E_LINE) + Number(wantsText)] !== CURSOR) return "spoilt";
  return wantsText ? "text" : "number";
}

export const playingWith = (ramBytes: number): Playing<Zx81> => ({
  controls: KEYBOARD.halfRows,
  // Bit 15 is clear only during a PAUSE.
  frameCounter: { at: SystemVariable.FRAMES, least: 0x8000 },
  meaningsOf: (code) => [code === NEWLINE ? "ENTER" : characterFor(code).toLowerCase()],
  isError: ({ code }) => !ENDING_CODES.includes(code) && code !== PLAYERS_CODE,
  prompt,
  listens: ({ system }) => system.awaitsKey || system.polled,
  variables: ({ system }) => allVariables(system.variableArea(), VARIABLE_CODES),
  variable: (machine, name) => machine.variable(name, machine.system.variableArea()),
  workspace: ({ board }) =>
    [
      { start: SystemVariable.PRBUFF, end: board.word(SystemVariable.D_FILE) },
      { start: board.word(SystemVariable.VARS), end: RAM_START + ramBytes },
    ].map((region) => areaOf(board.memory, region)),
});
