/** Reads characters back from a picture, by their shapes. */

import { type Glyphs, InputError, type ScreenText } from "../machine.ts";
import { characterFor, charactersOf, FIRST_BLOCK_GRAPHIC, FIRST_UDG } from "./basic/characters.ts";
import { FIRST_TOKEN } from "./basic/keywords.ts";
import type { Board } from "./board.ts";
import { draw, PAPER_LEFT, PAPER_TOP, paperOf, WIDTH } from "./display.ts";
import { SystemVariable } from "./system.ts";
import { attributeOffset, PAPER_COLUMNS, PAPER_LINES } from "./timing.ts";

export const TEXT_ROWS = PAPER_LINES / 8;

/** CHARS as the ROM sets it: 256 less than the shape of the space. */
const ROM_CHARS = 0x3c00;
const SOLID_BLOCK = "█";
const UNREADABLE = "\ufffd";

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));
const shapeOf = (rows: Iterable<number>, invert = 0): string => Array.from(rows, (row) => HEX[row ^ invert]).join("");

function blockShape(quadrants: number): string {
  const half = (bits: number): string => HEX[(bits & 1 ? 0x0f : 0) | (bits & 2 ? 0xf0 : 0)]!.repeat(4);
  return half(quadrants) + half(quadrants >> 2);
}

/** Where shapes coincide, the program's own font wins over the ROM's, and letters over graphics. */
export function glyphsInUse(board: Board): Glyphs {
  const glyphs: Record<string, string> = {};
  const add = (code: number, address: number): void => {
    glyphs[shapeOf(board.memory.subarray(address, address + 8))] ??= characterFor(code);
  };
  for (const font of new Set([board.word(SystemVariable.CHARS), ROM_CHARS])) {
    for (let code = 0x21; code < FIRST_BLOCK_GRAPHIC; code++) add(code, (font + code * 8) & 0xffff);
  }
  for (let code = FIRST_BLOCK_GRAPHIC; code < FIRST_UDG; code++) glyphs[blockShape(code & 15)] ??= characterFor(code);
  const udgs = board.word(SystemVariable.UDG);
  for (let code = FIRST_UDG; code < FIRST_TOKEN; code++) add(code, udgs + (code - FIRST_UDG) * 8);
  return glyphs;
}

export function checkReadable(text: string): void {
  const asRead = charactersOf(text).map(characterFor);
  const index = [...text].findIndex((character, at) => character !== asRead[at]);
  if (index >= 0) throw new InputError(`the screen's "${[...text][index]}" is read as "${asRead[index]}"`);
  if (text.includes(SOLID_BLOCK))
    throw new InputError(`a cell of one colour is read as a space, never as ${SOLID_BLOCK}`);
}

/** A cell of one colour is a space, so text hidden by its colours is not read. Inverse text reads as plain. */
export function readText(display: Uint8Array, glyphs: Glyphs): ScreenText {
  const { pixels } = draw(display);
  const used: Record<string, string> = {};
  const cell = new Uint8Array(8);

  const readCell = (row: number, column: number): string => {
    const corner = (PAPER_TOP + row * 8) * WIDTH + PAPER_LEFT + column * 8;
    const first = pixels[corner]!;
    let marks = 0;
    for (let y = 0; y < 8; y++) {
      let bits = 0;
      for (let x = 0; x < 8; x++) bits = (bits << 1) | Number(pixels[corner + y * WIDTH + x] !== first);
      cell[y] = bits;
      marks |= bits;
    }
    if (!marks) return " ";
    // Block graphics are each other's inverses, so the reading in which ink marks paper goes first.
    const startsOnPaper = first === paperOf(display[attributeOffset(row * 8, column)]!);
    for (const invert of startsOnPaper ? [0, 0xff] : [0xff, 0]) {
      const shape = shapeOf(cell, invert);
      const character = glyphs[shape];
      if (character) {
        used[shape] = character;
        return character;
      }
    }
    return UNREADABLE;
  };

  const rows = Array.from({ length: TEXT_ROWS }, (_, row) =>
    Array.from({ length: PAPER_COLUMNS }, (_, column) => readCell(row, column)).join(""),
  );
  return { rows, glyphs: used };
}
