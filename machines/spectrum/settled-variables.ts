/** The variable area at a moment when the ROM is not changing it. */

import type { Moment } from "../debugging/target.ts";
import { anyStatement } from "../sinclair/basic/interpreter.ts";
import { interpreterOf } from "./basic/trace.ts";
import type { Board } from "./board.ts";
import { SystemVariable, variableArea } from "./system.ts";

/** Longer than the ROM takes from counting a statement to starting it, and shorter than any statement. */
const STARTING_TSTATES = 256;
const LOOK_AHEAD_FRAMES = 50;

/** Finding it searches the ROMs, and a variable may be read in every frame. */
const statementStarts = new WeakMap<Board, Moment>();

/**
 * The variable area with its terminator. A frame can end while the ROM has it half moved, so this is the area as it
 * will stand when the statement in progress is over, or has left it alone for a whole frame. If the statement reads a port
 * first, it is as it stands then, since the keys may change before that.
 */
export function settledVariableArea(board: Board): Uint8Array {
  let atInput: Uint8Array | undefined;
  const input = (): void => {
    // The interrupt's own scan can come at any point.
    if (board.z80.get("iff1")) atInput ??= variableArea(board);
  };
  const endWatch = board.z80.watchReads({ addresses: [], read() {}, input });
  const atEnd = areaAfterStatement(board);
  endWatch();
  return atInput ?? atEnd;
}

function areaAfterStatement(board: Board): Uint8Array {
  const { z80 } = board;
  const statement = (): number => (board.word(SystemVariable.PPC) << 8) | board.memory[SystemVariable.SUBPPC]!;
  const { tstatesPerFrame } = board.timing;
  const inProgress = statement();
  const start = statementStarts.get(board) ?? anyStatement(interpreterOf(board));
  statementStarts.set(board, start);
  return board.lookAhead(() => {
    for (const address of start.addresses) z80.watch(address);
    let area = variableArea(board);
    for (let frame = 0; frame < LOOK_AHEAD_FRAMES; frame++) {
      board.beginFrame();
      // A program that starts late has its clock frames ahead, where no instruction may be run.
      if (frame === 0) z80.runUntil(Math.min(z80.clock + STARTING_TSTATES, tstatesPerFrame));
      if (statement() !== inProgress) return variableArea(board);
      for (z80.runToWatch(tstatesPerFrame); z80.clock < tstatesPerFrame; z80.runToWatch(tstatesPerFrame)) {
        if (start.holds()) return variableArea(board);
        z80.step();
      }
      board.endFrame();
      const before = area;
      area = variableArea(board);
      if (Buffer.compare(area, before) === 0) break;
    }
    return area;
  });
}
