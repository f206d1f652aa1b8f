/** The screen's bits and attributes, for oracles that reason about those and not about colours. */

import type { Cells, Rectangle } from "../machine.ts";
import { CELL_PIXELS } from "../sinclair/shapes.ts";
import { memoryAtEnd, PAPER_LEFT, PAPER_TOP } from "./display.ts";
import { attributeOffset, bitmapOffset, PAPER_COLUMNS, PAPER_LINES } from "./timing.ts";

export const PAPER: Rectangle = {
  x: PAPER_LEFT,
  y: PAPER_TOP,
  width: PAPER_COLUMNS * CELL_PIXELS,
  height: PAPER_LINES,
};

const grid = (rows: number, columns: number, at: (row: number, column: number) => number): number[][] =>
  Array.from({ length: rows }, (_, row) => Array.from({ length: columns }, (_, column) => at(row, column)));

export function cellsOf(display: Uint8Array): Cells {
  const memory = memoryAtEnd(display);
  return {
    bitmap: grid(
      PAPER_LINES,
      PAPER_COLUMNS * CELL_PIXELS,
      (y, x) => (memory[bitmapOffset(y, x >> 3)]! >> (~x & 7)) & 1,
    ),
    attributes: grid(
      PAPER_LINES / CELL_PIXELS,
      PAPER_COLUMNS,
      (row, column) => memory[attributeOffset(row * CELL_PIXELS, column)]!,
    ),
  };
}
