/** A listing that starts by itself does so as its tape ends, which is a little before frame 0. */

import type { Program } from "../../machine.ts";
import type { Board } from "../board.ts";
import { holdWhen } from "../loader.ts";
import { firstProgram, readTap, tapBlocks } from "../media/tap.ts";
import { DIRECT_COMMAND, SystemVariable } from "../system.ts";

const TAPE = "the tape";

export const autostarts = ({ lines, image }: Program): boolean =>
  lines !== undefined && firstProgram(TAPE, readTap(TAPE, image)).autostarts;

/** From a board that awaits a tape to frame 0, of a program that is known to load. */
export function playToEnd(board: Board, { image }: Program, beforeFrame?: () => void): void {
  const { tape } = board;
  tape.blocks = tapBlocks(TAPE, image);
  while (tape.blocksPlayed < tape.blocks.length) {
    beforeFrame?.();
    board.runFrame();
  }
}

/** As `playToEnd`, but the program waits at its first line for frame 0, as it does after RUN. */
export function holdAtFirstLine(board: Board, program: Program): void {
  let lastFrame = board.save();
  playToEnd(board, program, () => {
    lastFrame = board.save(lastFrame.state);
  });
  board.restore(lastFrame);
  holdWhen(board, () => board.word(SystemVariable.PPC) !== DIRECT_COMMAND);
}
