/** Character cells of eight rows of eight pixels, as `Glyphs` writes them. */

export const CELL_PIXELS = 8;

/** What a cell that matches no glyph is read as. */
export const UNREADABLE = "\ufffd";

/** That, a graphic or a UDG, of which a program can make letters of its own. Unicode has them all past U+2400. */
export const DRAWING_MARK = /[\u2400-\u{10ffff}]/u;

const HEX = Array.from({ length: 256 }, (_, byte) => byte.toString(16).padStart(2, "0"));

export function shapeAt(memory: Uint8Array, address: number, invert = 0): string {
  let shape = "";
  for (let row = 0; row < CELL_PIXELS; row++) shape += HEX[memory[(address + row) & 0xffff]! ^ invert];
  return shape;
}
