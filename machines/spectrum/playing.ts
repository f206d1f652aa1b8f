/** What a player can do with a Spectrum. */

import type { Playing, Prompt } from "../machine.ts";
import { areaOf } from "../playing.ts";
import { allVariables } from "../sinclair/basic/variables.ts";
import { inputWantsText } from "../sinclair/typist.ts";
import { VARIABLE_CODES } from "./basic/escapes.ts";
import { ENDING_CODES } from "./basic/reports.ts";
import { ADDRESS_SPACE } from "./board.ts";
import { programMemory } from "./editor128.ts";
import { type Joystick, SWITCHES } from "./joystick.ts";
import { KEYBOARD } from "./keyboard.ts";
import { InterruptVariable } from "./layout.ts";
import type { Spectrum } from "./spectrum.ts";
import { awaitsKey, INPUT_MODE, SystemVariable, variableArea } from "./system.ts";
import { Typist } from "./typist.ts";

/** BREAK or a refused "scroll?", STOP in INPUT, and BREAK into program. */
const PLAYERS_CODES = ["D", "H", "L"];
const [K_CUR, WORKSP] = [23643, 23649];
/** Of FLAGX: INPUT LINE, which has no quotes. */
const INPUT_LINE = 0x80;
const PRINTER_BUFFER = { start: 23296, end: 23552 };
const SYSTEM_VARIABLES_END = 23734;
const WORKSPACE = [PRINTER_BUFFER, { start: SYSTEM_VARIABLES_END, end: ADDRESS_SPACE }];

function prompt({ board }: Spectrum): Prompt | undefined {
  const flagx = board.memory[SystemVariable.FLAGX]!;
  if (!(flagx & INPUT_MODE)) return undefined;
  if (!awaitsKey(board)) return "busy";
  const wantsText = inputWantsText(flagx);
  const quotes = wantsText && !(flagx & INPUT_LINE) ? 1 : 0;
  if (board.word(K_CUR) !== board.word(WORKSP) + quotes) return "spoilt";
  return wantsText ? "text" : "number";
}

export const playingWith = (joystick: Joystick): Playing<Spectrum> => ({
  controls: [...KEYBOARD.halfRows, ...(joystick === "kempston" ? [SWITCHES] : [])],
  shift: "CAPS",
  frameCounter: { at: InterruptVariable.FRAMES, least: 0 },
  meaningsOf: (code) => [String.fromCharCode(code)],
  isError: ({ code }) => !ENDING_CODES.includes(code) && !PLAYERS_CODES.includes(code),
  prompt,
  listens: ({ board }) => new Typist(board).listening(),
  variables: ({ board }) => allVariables(variableArea(board), VARIABLE_CODES),
  variable: (machine, name) => machine.variable(name, variableArea(machine.board)),
  workspace: ({ board }) => WORKSPACE.map((region) => areaOf(programMemory(board), region)),
});
