/**
 * How a listing writes what ASCII lacks. There are two conventions: that of zxtext2p and EightyOne, and that of
 * zmakebas. Most of their escapes can be told apart, and are taken in any file. For the rest, a file can name its own.
 */

import { InputError } from "../../machine.ts";
import type { Spelling } from "../../sinclair/basic/statements.ts";
import type { VariableCodes } from "../../sinclair/basic/variables.ts";
import { characterFor, codeFor, FONT_CHARACTERS, INVERSE, QUOTE, QUOTE_IMAGE } from "./characters.ts";
import { keywordFor } from "./keywords.ts";

/** `plain` is a file that shows no sign of either. `unsure` has zmakebas's inverse digits, but does not say so. */
export type Dialect = "plain" | "unsure" | "zxtext2p" | "zmakebas";

const COMMENTS = /^[ \t]*#.*/gm;
/** A per cent sign after a number, or before a space and a word, was more likely meant as one. */
const ONLY_IN_ZXTEXT2P = /(?<!\d)%(?! [a-z])|%[a-z\d]|\\(##|@@|~~|,,|;;|!!)/i;
const LONE_INVERSE_DIGIT = /\\\d(?![\da-f])/i;

/** For a file that does not name one. */
export function dialectOf(listing: string): Dialect {
  const program = listing.replace(COMMENTS, "");
  if (ONLY_IN_ZXTEXT2P.test(program)) return "zxtext2p";
  return LONE_INVERSE_DIGIT.test(program) ? "unsure" : "plain";
}

/** The graphics from code 0, each drawn as two columns, and then their inverses. */
const BLOCKS = ["  ", "' ", " '", "''", ". ", ": ", ".'", ":'"];
const INVERSE_BLOCKS = ["::", ".:", ":.", "..", "':", " :", "'.", " ."];
const FIRST_GREY = BLOCKS.length;

const drawings = (first: number, plain: string[], inverse: string[]): [string, number][] =>
  plain.flatMap((drawing, index): [string, number][] => [
    [`\\${drawing}`, first + index],
    [`\\${inverse[index]}`, (first + index) | INVERSE],
  ]);

const POUND = codeFor("£");
const IN_ZMAKEBAS = new Map([
  ...drawings(0, BLOCKS, INVERSE_BLOCKS),
  ...drawings(FIRST_GREY, ["!:", "!.", "!'"], ["|:", "|.", "|'"]),
  ["\\\\", POUND],
  ["\\@", POUND | INVERSE],
  ["`", QUOTE_IMAGE],
]);
const IN_ANY_FILE = new Map([
  ...IN_ZMAKEBAS,
  ...drawings(FIRST_GREY, ["##", ",,", "~~"], ["@@", ";;", "!!"]),
  ['\\"', QUOTE_IMAGE],
  ["%#", POUND | INVERSE],
]);

const NUMBERED = /\\\{(0x[\da-f]+|\d+)\}/iy;
const HEX_PAIR = /\\([\da-f]{2})/iy;
/** A byte in hex or the quote image to zxtext2p, and an inverse digit or quote to zmakebas. */
const COLLIDING = /\\(\d[\da-f]|")/iy;
const NAME_THE_DIALECT = 'add the line "# dialect: zxtext2p" or "# dialect: zmakebas"';

interface Decoded {
  readonly code: number;
  /** How much of the text stood for it. */
  readonly length: number;
}

function look(pattern: RegExp, text: string, at: number): RegExpExecArray | null {
  pattern.lastIndex = at;
  return pattern.exec(text);
}

function inverseOf(text: string, at: number): Decoded {
  const written = text.slice(at, at + 2);
  if (!/^.[ "£$:?()><=+\-*/;,.\da-z]/i.test(written)) {
    throw new InputError(`the ZX81 has no character "${written[0]}", and ${written} is not an escape`);
  }
  return { code: codeFor(written[1]!) | INVERSE, length: 2 };
}

/** The character or escape that starts at `at`. */
function decodeAt(text: string, at: number, dialect: Dialect): Decoded {
  const isZmakebas = dialect === "zmakebas";
  const collision = dialect === "unsure" && look(COLLIDING, text, at);
  if (collision) throw new InputError(`${collision[0]} has two meanings. To say which, ${NAME_THE_DIALECT}`);
  for (const length of [3, 2, 1]) {
    const written = text.slice(at, at + length);
    const code = (isZmakebas ? IN_ZMAKEBAS : IN_ANY_FILE).get(written);
    if (code !== undefined) return { code, length: written.length };
  }

  const numbered = look(NUMBERED, text, at);
  if (numbered) {
    const code = Number(numbered[1]);
    if (code > 0xff) throw new InputError(`the escape ${numbered[0]} is past 255, the last character code`);
    return { code, length: numbered[0].length };
  }
  const hex = isZmakebas ? null : look(HEX_PAIR, text, at);
  if (hex) return { code: Number.parseInt(hex[1]!, 16), length: hex[0].length };

  const character = String.fromCodePoint(text.codePointAt(at)!);
  if (character === "\\" || (character === "%" && dialect === "zxtext2p")) return inverseOf(text, at);
  if (character === "#" && dialect === "zxtext2p") return { code: POUND, length: 1 };
  const inverse = isZmakebas && /[a-z]/.test(character) ? INVERSE : 0;
  return { code: codeFor(character) | inverse, length: character.length };
}

/** The codes for the text of a REM, or for text that is typed. */
export function decodeEscapes(text: string, dialect: Dialect = dialectOf(text)): number[] {
  const codes: number[] = [];
  for (let at = 0; at < text.length; ) {
    const { code, length } = decodeAt(text, at, dialect);
    codes.push(code);
    at += length;
  }
  return codes;
}

/** The string that opens at `start`, with its quotes. Inside it, two quotes are the quote image. */
export function decodeString(text: string, start: number, dialect: Dialect): { codes: number[]; length: number } {
  const codes = [QUOTE];
  for (let at = start + 1; at < text.length; ) {
    const doubled = text.startsWith('""', at);
    if (text[at] === '"' && !doubled) return { codes: [...codes, QUOTE], length: at + 1 - start };
    const { code, length } = doubled ? { code: QUOTE_IMAGE, length: 2 } : decodeAt(text, at, dialect);
    codes.push(code);
    at += length;
  }
  const escaped = /[%\\]"/.exec(text.slice(start))?.[0];
  const cause = escaped ? `. The ZX81 has no character "${escaped[0]}", so ${escaped} is read as an escape` : "";
  throw new InputError(`a string has no closing quote${cause}`);
}

export const SPELLING: Spelling = {
  keywordFor,
  inText: (code) =>
    code === QUOTE_IMAGE ? '\\"' : (code & ~INVERSE) < FONT_CHARACTERS ? characterFor(code) : `\\{${code}}`,
  needsDialect: /%/,
};

/** How the variable area spells names and strings. */
export const VARIABLE_CODES: VariableCodes = {
  firstLetter: codeFor("A") & 0x1f,
  loopControlBytes: 17,
  hasIntegers: false,
  characterFor,
  codesOf: (text) => decodeEscapes(text),
};
