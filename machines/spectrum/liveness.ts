/** Whether machine code that has given no report can still do anything. */

import type { Stuck } from "../machine.ts";
import { endlessLoop } from "../sinclair/endless-loop.ts";
import { addressesFrom } from "../z80/read-watch.ts";
import { ADDRESS_SPACE, type Board, ROM_BYTES } from "./board.ts";
import { editorAwaitsKey } from "./editor128.ts";
import { InterruptVariable, KEY_VARIABLES } from "./layout.ts";
import { awaitsKey, INPUT_MODE, SystemVariable } from "./system.ts";

/** While the ROM's EDITOR runs, ERR_SP points at this address, then at its own old value, and then at the caller. */
const ED_ERROR = 0x107f;
/** The loops in which NEW clears the RAM. */
const RAM_CHECK = { first: 0x11dc, last: 0x11ee };
/** The loop in which BEEPER plays a note. The ROM asks for ten seconds at most, unless it runs with junk in its registers. */
const BEEPER = { first: 0x03d1, last: 0x03f5, mostSeconds: 20 };
/** Where USR has its routine return to. */
const STACK_BC = 0x2d2b;
/** No statement of BASIC, and no routine of the ROM's, has more than this on the stack. */
const DEEPEST_STACK_WORDS = 128;
const FRAMES_TO_COME_BACK = 250;

const isCall = (opcode: number): boolean => opcode === 0xcd || (opcode & 0xc7) === 0xc4;
const isRestart = (opcode: number): boolean => (opcode & 0xc7) === 0xc7;

/** Whether the ROM's editor waits for a command. INPUT, and a program that calls EDITOR for a line, are not that. */
export function isAtEditor(board: Board): boolean {
  if (editorAwaitsKey(board)) return true;
  const errors = board.word(SystemVariable.ERR_SP);
  const isCommand = !(board.memory[SystemVariable.FLAGX]! & INPUT_MODE) && board.word(errors + 4) < ROM_BYTES;
  return awaitsKey(board) && board.word(errors) === ED_ERROR && isCommand;
}

const hasStackInRom = ({ interrupted, z80 }: Board): boolean =>
  interrupted && z80.get("sp") > 0 && z80.get("sp") < ROM_BYTES;

/** DE counts the cycles. Each half of one takes 1,024 T-states for each of H, and 16 for each of L. */
function playsJunkNote(board: Board): boolean {
  const { z80, timing } = board;
  const [pc, hl] = [z80.get("pc"), z80.get("hl")];
  if (pc < BEEPER.first || pc > BEEPER.last || board.word(z80.get("sp")) >= ROM_BYTES) return false;
  return 2 * z80.get("de") * (1024 * (hl >> 8) + 16 * (hl & 0xff)) > BEEPER.mostSeconds * timing.clockHz;
}

/** Whether the ROM runs for a statement of BASIC, or because the program has called it. */
function isRomAtWork(board: Board): boolean {
  const { z80, memory } = board;
  const sp = z80.get("sp");
  const stack = Array.from({ length: DEEPEST_STACK_WORDS }, (_, depth) => board.word(sp + 2 * depth));
  const basicDepth = (board.word(SystemVariable.ERR_SP) - sp) / 2;
  if (
    basicDepth >= -2 &&
    basicDepth < DEEPEST_STACK_WORDS &&
    !stack.slice(0, Math.max(0, basicDepth)).includes(STACK_BC)
  )
    return true;
  const caller = stack.find((to) => to >= ROM_BYTES && (isCall(memory[to - 3]!) || isRestart(memory[to - 1]!)));
  return caller !== undefined && (!isCall(memory[caller - 3]!) || board.word(caller - 2) < ROM_BYTES);
}

/** Whether control came to the ROM by a jump or a stray return, and does not leave it again. */
function isLostInRom(board: Board): boolean {
  const { z80 } = board;
  const { onWatched } = z80;
  let goesOn = false;
  z80.watchRange(ROM_BYTES, ADDRESS_SPACE, true);
  z80.onWatched = (address) => {
    if (address < ROM_BYTES) return onWatched(address);
    goesOn = true;
    z80.watchRange(ROM_BYTES, ADDRESS_SPACE, false);
  };
  // A program may also jump to a routine that waits for a key, or for a tape.
  for (let frame = 0; frame < FRAMES_TO_COME_BACK && !goesOn; frame++) {
    board.runFrame();
    goesOn ||= board.event !== undefined || board.tape.playing || awaitsKey(board) || z80.get("halted") !== 0;
  }
  z80.onWatched = onWatched;
  return !goesOn;
}

/** Whether the stack stays in the ROM while interrupts are taken, none of which can then return to the program. */
function hasLostItsStack(board: Board): boolean {
  for (let frame = 0; frame < FRAMES_TO_COME_BACK && hasStackInRom(board) && !board.event; frame++) board.runFrame();
  return hasStackInRom(board) && !board.event;
}

/** A snapshot can start at the editor, with no program that could have left. It runs the machine, so call it while looking ahead. */
export function stuck(board: Board, startedAtEditor: boolean): Stuck | undefined {
  const { z80, memory } = board;
  const pc = z80.get("pc");
  const isLost = (): boolean =>
    playsJunkNote(board) ||
    (pc < ROM_BYTES && !isRomAtWork(board) && board.lookAhead(() => isLostInRom(board))) ||
    (hasStackInRom(board) && board.lookAhead(() => hasLostItsStack(board)));
  const isClearingRam = pc >= RAM_CHECK.first && pc <= RAM_CHECK.last && !z80.get("iff1");
  if ((!startedAtEditor && isAtEditor(board)) || isClearingRam || isLost()) return { cause: "rom", address: pc };
  const address = endlessLoop({
    z80,
    memory,
    run(tstates) {
      z80.clock = 0;
      z80.runUntil(tstates);
    },
    lookAhead: (explore) => board.lookAhead(explore),
    hasOwnInterrupt: () => z80.get("iff1") !== 0 && z80.get("im") === 2,
    romVariables: [...KEY_VARIABLES, ...addressesFrom(InterruptVariable.FRAMES, 3)],
    romCanInterrupt: () => z80.get("iff1") !== 0,
  });
  return address === undefined ? undefined : { cause: "loop", address };
}
