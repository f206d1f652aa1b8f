/** Counts the lines and statements that a Spectrum runs, in either of its interpreters. */

import type { Program } from "../../machine.ts";
import type { LineTrace } from "../../outline.ts";
import type { Interpreter } from "../../sinclair/basic/interpreter.ts";
import { traceLines } from "../../sinclair/basic/trace.ts";
import { type Board, ROM_BYTES } from "../board.ts";
import { editorRomIsPaged } from "../editor128.ts";
import { SystemVariable } from "../system.ts";
import { autostarts, playToEnd } from "./autostart.ts";
import { SPECTRUM_BASIC } from "./statements.ts";

export function interpreterOf(board: Board): Interpreter {
  const { z80, memory } = board;
  const roms = [
    { bytes: memory.subarray(0, ROM_BYTES), isPagedOut: () => editorRomIsPaged(board) },
    { bytes: board.paging.editorRom, isPagedOut: () => !editorRomIsPaged(board) },
  ];
  // A is the statement to start at.
  return {
    z80,
    memory,
    variables: SystemVariable,
    newline: SPECTRUM_BASIC.newline,
    roms,
    resumes: () => z80.get("a") > 1,
  };
}

/** `twin` gives a board as this one was before its tape, on which to see the lines that ran before frame 0. */
export function traceBasic(board: Board, program: Program, twin?: () => Board): LineTrace | undefined {
  if (!twin || !autostarts(program)) return traceLines(interpreterOf(board), program);
  const loading = twin();
  const endEarlier = traceLines(interpreterOf(loading), program)!;
  playToEnd(loading, program);
  return traceLines(interpreterOf(board), program, endEarlier());
}
