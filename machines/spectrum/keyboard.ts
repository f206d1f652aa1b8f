/** The 40 keys: their matrix, their names and the legends printed on them. */

import { InputError } from "../machine.ts";
import { charactersOf, FIRST_BLOCK_GRAPHIC, FIRST_UDG } from "./basic/characters.ts";
import { FIRST_TOKEN, KEYWORDS } from "./basic/keywords.ts";

/** A half-row for each of A8 to A15, with its keys from D0 to D4. */
const HALF_ROWS = [
  "CAPS Z X C V",
  "A S D F G",
  "Q W E R T",
  "1 2 3 4 5",
  "0 9 8 7 6",
  "P O I U Y",
  "ENTER L K J H",
  "SPACE SYMBOL M N B",
].map((row) => row.split(" "));

const POSITIONS = new Map(HALF_ROWS.flatMap((keys, row) => keys.map((key, bit) => [key, { row, bit }] as const)));

/** Sets, in each of the eight `rows`, the bits of the keys that are down. */
export function closeSwitches(rows: Uint8Array, keys: Iterable<string>): void {
  rows.fill(0);
  for (const key of keys) {
    const { row, bit } = POSITIONS.get(key)!;
    rows[row]! |= 1 << bit;
  }
}

/** For each key: its keyword, then its legends with SYMBOL SHIFT, in extended mode, and in extended mode shifted. */
const LEGENDS: Readonly<Record<string, readonly [string, string, string, string]>> = {
  1: ["", "!", "", "DEF FN"],
  2: ["", "@", "", "FN"],
  3: ["", "#", "", "LINE"],
  4: ["", "$", "", "OPEN #"],
  5: ["", "%", "", "CLOSE #"],
  6: ["", "&", "", "MOVE"],
  7: ["", "'", "", "ERASE"],
  8: ["", "(", "", "POINT"],
  9: ["", ")", "", "CAT"],
  0: ["", "_", "", "FORMAT"],
  Q: ["PLOT", "<=", "SIN", "ASN"],
  W: ["DRAW", "<>", "COS", "ACS"],
  E: ["REM", ">=", "TAN", "ATN"],
  R: ["RUN", "<", "INT", "VERIFY"],
  T: ["RANDOMIZE", ">", "RND", "MERGE"],
  Y: ["RETURN", "AND", "STR$", "["],
  U: ["IF", "OR", "CHR$", "]"],
  I: ["INPUT", "AT", "CODE", "IN"],
  O: ["POKE", ";", "PEEK", "OUT"],
  P: ["PRINT", '"', "TAB", "©"],
  A: ["NEW", "STOP", "READ", "~"],
  S: ["SAVE", "NOT", "RESTORE", "|"],
  D: ["DIM", "STEP", "DATA", "\\"],
  F: ["FOR", "TO", "SGN", "{"],
  G: ["GO TO", "THEN", "ABS", "}"],
  H: ["GO SUB", "^", "SQR", "CIRCLE"],
  J: ["LOAD", "-", "VAL", "VAL$"],
  K: ["LIST", "+", "LEN", "SCREEN$"],
  L: ["LET", "=", "USR", "ATTR"],
  Z: ["COPY", ":", "LN", "BEEP"],
  X: ["CLEAR", "£", "EXP", "INK"],
  C: ["CONTINUE", "?", "LPRINT", "PAPER"],
  V: ["CLS", "/", "LLIST", "FLASH"],
  B: ["BORDER", "*", "BIN", "BRIGHT"],
  N: ["NEXT", ",", "INKEY$", "OVER"],
  M: ["PAUSE", ".", "PI", "INVERSE"],
};

export type Chord = readonly string[];

const EXTENDED_MODE: Chord = ["CAPS", "SYMBOL"];
const GRAPHICS_MODE: Chord = ["CAPS", "9"];

function keystrokeTable(): Map<number, readonly Chord[]> {
  const table = new Map<number, readonly Chord[]>();
  const add = (legend: string, ...chords: Chord[]): void => {
    const keyword = (KEYWORDS as readonly string[]).indexOf(legend);
    if (legend) table.set(keyword >= 0 ? FIRST_TOKEN + keyword : charactersOf(legend)[0]!, chords);
  };
  add(" ", ["SPACE"]);
  for (const [key, [keyword, symbol, extended, extendedShifted]] of Object.entries(LEGENDS)) {
    add(key, ["CAPS", key]);
    add(key.toLowerCase(), [key]);
    add(keyword, [key]);
    add(symbol, ["SYMBOL", key]);
    add(extended, EXTENDED_MODE, [key]);
    add(extendedShifted, EXTENDED_MODE, ["SYMBOL", key]);
  }
  const addGraphic = (code: number, chord: Chord): unknown => table.set(code, [GRAPHICS_MODE, chord, GRAPHICS_MODE]);
  for (let quadrants = 0; quadrants < 8; quadrants++) {
    const key = String(quadrants || 8);
    addGraphic(FIRST_BLOCK_GRAPHIC + quadrants, [key]);
    addGraphic(FIRST_BLOCK_GRAPHIC + 15 - quadrants, ["CAPS", key]);
  }
  for (let code = FIRST_UDG; code < FIRST_TOKEN; code++) addGraphic(code, [String.fromCharCode(65 + code - FIRST_UDG)]);
  return table;
}

/** The chords that enter each character or token. A command's key gives it only where the cursor is a K. */
export const KEYSTROKES: ReadonlyMap<number, readonly Chord[]> = keystrokeTable();

const NAMED_CHORDS = new Map<string, Chord>([
  ["SHIFT", ["CAPS"]],
  ["CAPSSHIFT", ["CAPS"]],
  ["SYM", ["SYMBOL"]],
  ["SYMBOLSHIFT", ["SYMBOL"]],
  ["RETURN", ["ENTER"]],
  ["EDIT", ["CAPS", "1"]],
  ["LEFT", ["CAPS", "5"]],
  ["DOWN", ["CAPS", "6"]],
  ["UP", ["CAPS", "7"]],
  ["RIGHT", ["CAPS", "8"]],
  ["DELETE", ["CAPS", "0"]],
  ["BREAK", ["CAPS", "SPACE"]],
  ...Object.entries(LEGENDS)
    .filter(([, legends]) => legends[1].length === 1)
    .map(([key, legends]): [string, Chord] => [legends[1], ["SYMBOL", key]]),
]);

export function chord(name: string): Chord {
  if (name === " ") return ["SPACE"];
  const keys = (name === "+" ? [name] : name.split("+")).flatMap((part) => {
    const key = part.toUpperCase().replaceAll(" ", "");
    const found = POSITIONS.has(key) ? [key] : NAMED_CHORDS.get(key);
    if (found) return found;
    throw new InputError(
      `the Spectrum has no key "${part}". Its keys are A to Z, 0 to 9, ENTER, SPACE, CAPS and SYMBOL; ` +
        "join them with + to press several.",
    );
  });
  return [...new Set(keys)];
}
