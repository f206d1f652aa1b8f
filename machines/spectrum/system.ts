/** What the ROM is doing, told from its system variables (the manual's chapter 25) and the CPU. */

import type { GuestEvent, StoredLine } from "../machine.ts";
import { REPORT_CODES } from "./basic/reports.ts";
import { type Board, ROM_BYTES } from "./board.ts";
import { TSTATES_PER_FRAME } from "./timing.ts";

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
  FLAGX: 23665,
  UDG: 23675,
} as const;

/** PPC while a command typed into the editor runs. */
export const DIRECT_COMMAND = 0xfffe;

/** WAIT-KEY's loop, and the address that its call to the keyboard channel returns to. */
const WAIT_KEY = { first: 0x15de, last: 0x15e5, returnAddress: 0x15e1, deepestWord: 2 };
/** START/NEW and RAM-CHECK, which take many frames over clearing memory. */
const RAM_CHECK = { first: 0x11cb, last: 0x11ee };
const NEW_KEY = 0x20;

const within = (address: number, { first, last }: { first: number; last: number }): boolean =>
  address >= first && address <= last;

/** A report or a crash that the machine shows at this frame boundary. */
export function currentEvent(board: Board): GuestEvent | undefined {
  const { z80 } = board;
  const pc = z80.get("pc");
  if (!z80.get("iff1")) {
    if (z80.get("halted")) return { kind: "crash", cause: "halt", address: (pc - 1) & 0xffff };
    return within(pc, RAM_CHECK) && z80.get("i") === 0x3f ? { kind: "crash", cause: "reset", address: 0 } : undefined;
  }
  // Every report begins at MAIN-4, a HALT reached by popping the address that ERR_SP points at.
  if (!z80.get("halted") || pc >= ROM_BYTES || z80.get("sp") !== board.word(SystemVariable.ERR_SP) + 2)
    return undefined;
  const number = (board.memory[SystemVariable.ERR_NR]! + 1) & 0xff;
  const line = board.word(SystemVariable.PPC);
  return {
    kind: "report",
    code: REPORT_CODES[number] ?? `#${number}`,
    line: line === DIRECT_COMMAND ? 0 : line,
    statement: board.memory[SystemVariable.SUBPPC]!,
  };
}

/** Whether the editor, INPUT or "scroll?" has dealt with every key so far, and waits for another. */
export function awaitsKey(board: Board): boolean {
  if (board.memory[SystemVariable.FLAGS]! & NEW_KEY) return false;
  const sp = board.z80.get("sp");
  for (let depth = 0; depth <= WAIT_KEY.deepestWord; depth++) {
    if (board.word(sp + 2 * depth) === WAIT_KEY.returnAddress) return true;
  }
  return within(board.z80.get("pc"), WAIT_KEY);
}

export function storedLines(board: Board): StoredLine[] {
  const lines: StoredLine[] = [];
  const end = board.word(SystemVariable.VARS);
  for (let at = board.word(SystemVariable.PROG); at + 4 <= end; at += lines.at(-1)!.bytes.length) {
    const number = (board.memory[at]! << 8) | board.memory[at + 1]!;
    lines.push({ number, bytes: board.memory.slice(at, Math.min(end, at + 4 + board.word(at + 2))) });
  }
  return lines;
}

const variableArea = (board: Board): Uint8Array =>
  board.memory.slice(board.word(SystemVariable.VARS), board.word(SystemVariable.E_LINE));

/** Shorter than the time from the start of any statement to its first change of a variable. */
const LOOK_AHEAD_TSTATES = 256;
const LOOK_AHEAD_FRAMES = 50;

/**
 * The variable area with its terminator. A frame can end while the ROM has it half moved, so this is the area as it
 * will stand when the statement in progress is over, or has left it alone for a whole frame.
 */
export function settledVariableArea(board: Board): Uint8Array {
  const statement = (): number => (board.word(SystemVariable.PPC) << 8) | board.memory[SystemVariable.SUBPPC]!;
  const inProgress = statement();
  return board.lookAhead(() => {
    let area = variableArea(board);
    for (let frame = 0; frame < LOOK_AHEAD_FRAMES; frame++) {
      board.beginFrame();
      while (board.z80.clock < TSTATES_PER_FRAME) {
        board.z80.runUntil(Math.min(TSTATES_PER_FRAME, board.z80.clock + LOOK_AHEAD_TSTATES));
        if (statement() !== inProgress) return variableArea(board);
      }
      board.endFrame();
      const before = area;
      area = variableArea(board);
      if (area.length === before.length && area.every((byte, at) => byte === before[at])) break;
    }
    return area;
  });
}
