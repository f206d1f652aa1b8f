/** Numbered listings, from any number of files, to the program that the ROM would store. */

import { InputError, type SourceLine, type StoredLine } from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import { assignedNames, startsWithCommand, storedCodes } from "./statements.ts";

export interface Listing {
  readonly name: string;
  readonly text: string;
}

export interface ProgramLine extends StoredLine {
  readonly source: SourceLine;
}

interface WrittenLine {
  readonly number: number;
  readonly statements: string;
  readonly source: SourceLine;
}

const LAST_LINE_NUMBER = 9999;
const ENTER = 0x0d;
/** The longest program that the ROM loads, with RAMTOP where it starts. */
const LARGEST_PROGRAM_BYTES = 41_476;
/** No character of a listing but a keyword's stands for less than an eighth of a byte. */
const LONGEST_LINE_CHARACTERS = 8 * LARGEST_PROGRAM_BYTES;

const place = ({ file, line }: SourceLine): string => `${file}:${line}`;

/** Pasting from a page brings non-breaking spaces, and curly quotes whose meaning is plain where none is straight. */
function plainText(line: string): string {
  const spaced = line.replaceAll("\u00a0", " ").replace(/[‘’]/g, "'");
  return (spaced.includes('"') ? spaced : spaced.replace(/[“”]/g, '"')).trimEnd();
}

const endsInLoneBackslash = (line: string): boolean => /^\\(\\\\)*(?!\\)/.test([...line.slice(-64)].reverse().join(""));

function* writtenLines({ name, text }: Listing): Generator<WrittenLine> {
  const rows = text.split(/\r\n?|\n/);
  for (let index = 0; index < rows.length; index++) {
    const source = { file: name, line: index + 1 };
    let row = plainText(rows[index]!).trimStart();
    if (row === "" || row.startsWith("#")) continue;
    const continued: string[] = [];
    while (endsInLoneBackslash(row) && index + 1 < rows.length) {
      continued.push(row.slice(0, -1));
      row = plainText(rows[++index]!);
      if (/^\s*\d/.test(row) && startsWithCommand(row.replace(/^\s*\d+/, ""))) {
        throw new InputError(
          `${name}:${index}: the backslash at the end would join the numbered line below to this one. Write \\\\ for a backslash.`,
        );
      }
    }
    const [, digits, statements] = /^(\d*)(.*)$/s.exec(continued.join("") + row)!;
    if (!digits) {
      throw new InputError(
        `${place(source)}: the line has no number. If it carries on from the one above, join the two; ` +
          "a comment for readers of the file starts with #.",
      );
    }
    const number = Number(digits);
    if (number < 1 || number > LAST_LINE_NUMBER) {
      throw new InputError(
        `${place(source)}: line numbers run from 1 to ${LAST_LINE_NUMBER}, so ${digits} is refused.`,
      );
    }
    if (statements!.length > LONGEST_LINE_CHARACTERS) throw tooLarge(source);
    if (!statements) {
      throw new InputError(
        `${place(source)}: ${digits} stands alone. If it is the end of the line above, join the two; if not, delete it.`,
      );
    }
    yield { number, statements, source };
  }
}

function tooLarge(source: SourceLine): InputError {
  return new InputError(
    `${place(source)}: the program outgrows the ${LARGEST_PROGRAM_BYTES} bytes that a 48K can load.`,
  );
}

function inOrder(listings: readonly Listing[]): WrittenLine[] {
  const lines = new Map<number, WrittenLine>();
  for (const listing of listings) {
    for (const line of writtenLines(listing)) {
      const earlier = lines.get(line.number);
      if (earlier)
        throw new InputError(`${place(line.source)}: line ${line.number} is also at ${place(earlier.source)}.`);
      lines.set(line.number, line);
    }
  }
  if (lines.size === 0)
    throw new InputError(`${listings.map(({ name }) => name).join(", ")}: there is no line of BASIC.`);
  return [...lines.values()].sort((a, b) => a.number - b.number);
}

export function tokenise(listings: readonly Listing[]): ProgramLine[] {
  const written = inOrder(listings);
  const assigned = assignedNames(written.map(({ statements }) => statements));
  let size = 0;
  return written.map(({ number, statements, source }) => {
    let codes: number[];
    try {
      codes = storedCodes(statements, assigned);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw new InputError(`${place(source)}: line ${number}: ${error.message}.`);
    }
    const bytes = Uint8Array.from([...wordBytes(number).reverse(), ...wordBytes(codes.length + 1), ...codes, ENTER]);
    size += bytes.length;
    if (size > LARGEST_PROGRAM_BYTES) throw tooLarge(source);
    return { number, bytes, source };
  });
}

export function programBytes(lines: readonly StoredLine[]): Uint8Array {
  return Uint8Array.from(lines.flatMap(({ bytes }) => [...bytes]));
}
