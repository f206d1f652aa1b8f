/** What the ROM is doing, told from its system variables (the manual's chapter 25) and the CPU. */

import type { Crash, Report, StoredLine } from "../machine.ts";
import { linesBetween } from "../sinclair/basic/stored-lines.ts";
import { reportCode } from "./basic/reports.ts";
import type { Board } from "./board.ts";
import { EditorVariable, editorAwaitsKey, editorRomIsPaged, programMemory } from "./editor128.ts";

export const SystemVariable = {
  CHARS: 23606,
  ERR_NR: 23610,
  FLAGS: 23611,
  ERR_SP: 23613,
  PPC: 23621,
  SUBPPC: 23623,
  VARS: 23627,
  PROG: 23635,
  E_LINE: 23641,
  STKEND: 23653,
  FLAGX: 23665,
  UDG: 23675,
} as const;

/** PPC while a command typed into the editor runs. */
export const DIRECT_COMMAND = 0xfffe;

/** Of FLAGX. */
export const INPUT_MODE = 0x20;

/** WAIT-KEY's loop, and the address that its call to the keyboard channel returns to. */
const WAIT_KEY = { first: 0x15de, last: 0x15e5, returnAddress: 0x15e1, deepestWord: 2 };
const RESET = 0;
const MAIN_4 = 0x1303;
export const NEW_KEY = 0x20;

export function reportNow(board: Board): Report {
  const number = (board.memory[SystemVariable.ERR_NR]! + 1) & 0xff;
  const line = board.word(SystemVariable.PPC);
  return {
    kind: "report",
    code: reportCode(number, board.hardware.paged),
    line: line === DIRECT_COMMAND ? 0 : line,
    statement: board.memory[SystemVariable.SUBPPC]!,
  };
}

/**
 * Makes reports and resets into the board's events. Call it while a command runs: ERR_SP then points at the address
 * where every report begins, which is MAIN-4 in Sinclair's ROM and elsewhere in others. The 128K's first ROM has a
 * place of its own, which SYNRET points at.
 */
export function watchForEvents(board: Board): void {
  const { z80 } = board;
  const { paged } = board.hardware;
  const inBasicRom = paged ? MAIN_4 : board.word(board.word(SystemVariable.ERR_SP));
  const inEditorRom = paged ? board.word(EditorVariable.SYNRET) : inBasicRom;
  for (const address of [RESET, inBasicRom, inEditorRom]) z80.watch(address);
  z80.onWatched = (address) => {
    if (address === RESET) board.event ??= { kind: "crash", cause: "reset", address };
    else if (address === (editorRomIsPaged(board) ? inEditorRom : inBasicRom)) board.event ??= reportNow(board);
  };
}

/** A HALT with interrupts off, from which a Spectrum never wakes. */
export function deadHalt({ z80 }: Board): Crash | undefined {
  if (!z80.get("halted") || z80.get("iff1")) return undefined;
  return { kind: "crash", cause: "halt", address: (z80.get("pc") - 1) & 0xffff };
}

/** Whether the editor, INPUT or "scroll?" has dealt with every key so far, and waits for another. */
export function awaitsKey(board: Board): boolean {
  if (board.memory[SystemVariable.FLAGS]! & NEW_KEY) return false;
  if (editorRomIsPaged(board)) return editorAwaitsKey(board);
  const sp = board.z80.get("sp");
  for (let depth = 0; depth <= WAIT_KEY.deepestWord; depth++) {
    if (board.word(sp + 2 * depth) === WAIT_KEY.returnAddress) return true;
  }
  const pc = board.z80.get("pc");
  return pc >= WAIT_KEY.first && pc <= WAIT_KEY.last;
}

export function storedLines(board: Board): StoredLine[] {
  return linesBetween(programMemory(board), board.word(SystemVariable.PROG), board.word(SystemVariable.VARS));
}

export const variableArea = (board: Board): Uint8Array =>
  programMemory(board).slice(board.word(SystemVariable.VARS), board.word(SystemVariable.E_LINE));
