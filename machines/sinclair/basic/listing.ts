/** Listings, from any number of files, to the program that the ROM would store. */

import {
  InputError,
  type ListedLine,
  type ListingOptions,
  type ProgramFile,
  type SourceLine,
  type StoredLine,
} from "../../machine.ts";
import { wordBytes } from "../../words.ts";
import { namingBoriel } from "./boriel.ts";
import type { AssignedNames } from "./expressions.ts";
import { type Labels, lineNamed, unknownLabel, withLineNumbers } from "./labels.ts";
import { BYTES_ROW, LAST_LINE_NUMBER, place, type WrittenLine, writtenLines } from "./rows.ts";
import { type Note, Scanner } from "./scanner.ts";
import { activeStatements, assignedNames, type Language, type ParserFactory } from "./statements.ts";
import { LINE_HEADER_BYTES } from "./stored-lines.ts";

export interface Listing {
  readonly name: string;
  readonly text: string;
}

/** What SAVE keeps of a program. */
export interface SavedBasic<Line extends StoredLine = StoredLine> {
  readonly lines: readonly Line[];
  /** As they are saved: on the ZX81 with their terminator, and on the Spectrum without. Empty if there are none. */
  readonly variables: Uint8Array;
  /** Nothing if the listing does not say. */
  readonly autostart?: number | "none";
  readonly tapeName?: string;
}

export interface BasicProgram extends SavedBasic<ListedLine> {
  readonly labels: Labels;
}

/** The machine that a program is built for. */
export interface Target {
  readonly language: Language;
  /** As in "a 48K". */
  readonly name: string;
  readonly largestProgramBytes: number;
}

interface PlacedLine {
  readonly written: WrittenLine;
  readonly parser: ParserFactory;
  readonly number: number;
  /** What it is sorted by: its number, or for bytes that are out of order, the number of the line above. */
  readonly rank: number;
  readonly bytes?: Uint8Array;
}

/** No character of a listing but a keyword's stands for less than an eighth of a byte. */
const MOST_CHARACTERS_PER_BYTE = 8;
/** As zmakebas numbers lines. */
const FIRST_NUMBER = 10;
const NUMBER_STEP = 2;

const Directive = {
  dialect: /^[ \t]*#[ \t]*dialect:[ \t]*(\S*)/im,
  autostart: /^[ \t]*#[ \t]*autostart(?::[ \t]*|[ \t]+(?=[\d@]))(\S+)[ \t]*$/im,
  tapeName: /^[ \t]*#[ \t]*tape name:[ \t]*"(.*)"[ \t]*$/im,
};

/** Says where a fault in the input is. */
function within<Result>(where: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${where}: ${error.message}.`) : error;
  }
}

function tooLarge(source: SourceLine, { name, largestProgramBytes }: Target): InputError {
  return new InputError(
    `${place(source)}: the program outgrows the ${largestProgramBytes} bytes that ${name} can load.`,
  );
}

function bytesOf(hex: string, least: number): Uint8Array {
  const digits = hex.replace(/\s/g, "");
  if (digits.length % 2 !== 0) throw new InputError("the last byte has only one digit");
  if (digits.length < 2 * least) throw new InputError(`a line has at least ${least} bytes: its number and its length`);
  return new Uint8Array(Buffer.from(digits, "hex"));
}

function gathered(listings: readonly Listing[], target: Target, options: ListingOptions) {
  const { language } = target;
  const lines: PlacedLine[] = [];
  const variables: Uint8Array[] = [];
  const taken = new Map<number | string, SourceLine>();
  const take = (key: number | string, source: SourceLine): void => {
    const what = typeof key === "number" ? `line ${key}` : `the label @${key}`;
    if (taken.has(key)) throw new InputError(`${place(source)}: ${what} is also at ${place(taken.get(key)!)}.`);
    taken.set(key, source);
  };
  let highest = FIRST_NUMBER - NUMBER_STEP;

  for (const { name, text } of listings) {
    const dialect = (Directive.dialect.exec(text)?.[1] ?? options.dialect)?.toLowerCase();
    if (dialect !== undefined && !language.dialects.includes(dialect))
      throw new InputError(`${name}: the dialect is "${dialect}", but must be ${language.dialects.join(" or ")}.`);
    const parser = language.parsersFor(text, dialect);
    let rank = 0;
    let step: number | undefined;
    for (const line of writtenLines(name, text, language, dialect !== "bas2tap")) {
      const { source, statements, labels } = line;
      if (statements.length > MOST_CHARACTERS_PER_BYTE * target.largestProgramBytes) throw tooLarge(source, target);
      const [, areVariables, hex] = (line.number === undefined && BYTES_ROW.exec(statements)) || [];
      const least = areVariables ? 0 : LINE_HEADER_BYTES;
      const bytes = hex === undefined ? undefined : within(place(source), () => bytesOf(hex, least));
      if (bytes && areVariables) {
        variables.push(bytes);
        continue;
      }
      const following = step === undefined ? highest + NUMBER_STEP : rank + step;
      const number = bytes ? (bytes[0]! << 8) | bytes[1]! : (line.number ?? following);
      step = line.step ?? step;
      if (!bytes && number > LAST_LINE_NUMBER)
        throw new InputError(`${place(source)}: the numbers have run out, at ${LAST_LINE_NUMBER}.`);
      for (const key of bytes ? labels : [number, ...labels]) take(key, source);
      if (!bytes || (number > rank && number <= LAST_LINE_NUMBER)) rank = number;
      highest = Math.max(highest, rank);
      lines.push({ written: line, parser, number, rank, bytes });
    }
  }
  if (lines.length === 0)
    throw new InputError(`${listings.map(({ name }) => name).join(", ")}: there is no line of BASIC.`);
  return { lines: lines.sort((a, b) => a.rank - b.rank), variables: new Uint8Array(Buffer.concat(variables)) };
}

/** A line's statements as they are stored, up to and with its newline, and what the parser noted in them. */
export function parsed(
  statements: string,
  { lexicon, newline }: Language,
  parser: ParserFactory,
  assigned: AssignedNames,
  labels: Labels = new Map(),
): { codes: number[]; notes: readonly Note[] } {
  const scanner = new Scanner(statements, lexicon);
  try {
    parser(scanner, assigned).line();
  } catch (error) {
    const label = scanner.look(/@(\w+)/y)?.[1];
    throw label ? unknownLabel(label, labels) : error;
  }
  scanner.dropSpaces();
  return { codes: [...scanner.stored, newline], notes: scanner.notes };
}

/** It holds the written line and does not extend it: copying that for each line was most of a mutant's build. */
export interface ParsedLine {
  readonly written: WrittenLine;
  readonly number: number;
  readonly bytes: Uint8Array;
  /** Nothing for a line that was given as bytes. */
  readonly notes?: readonly Note[];
}

/** The last program's lines, and the names that they were read with. A mutant or a variant shares nearly all of them. */
let latest = {
  names: "",
  lines: new Map<number, { text: string; parser: ParserFactory; result: Pick<ParsedLine, "bytes" | "notes"> }>(),
};

/** With `inPlace`, every note is at its place in the text as written, and the bytes have no true line numbers. */
export function parseListings(listings: readonly Listing[], target: Target, options: ListingOptions, inPlace = false) {
  const { language } = target;
  const { lines: placed, variables } = gathered(listings, target, options);
  const labels = new Map(
    placed.flatMap(({ written, number }) => written.labels.map((label) => [label, number] as const)),
  );
  const texts = placed.map(({ written }) => withLineNumbers(written.statements, labels, inPlace));
  const assigned = assignedNames(texts, language.lexicon);
  const names = [...assigned.values()]
    .flatMap((spellings) => [...spellings])
    .sort()
    .join();
  if (latest.names !== names) latest = { names, lines: new Map() };
  const parse = ({ parser, number, written }: PlacedLine, text: string): Pick<ParsedLine, "bytes" | "notes"> => {
    const known = latest.lines.get(number);
    if (known?.text === text && known.parser === parser) return known.result;
    const where = `${place(written.source)}: line ${number}`;
    const { codes, notes } = within(where, () => parsed(text, language, parser, assigned, labels));
    const bytes = Uint8Array.from([...wordBytes(number).reverse(), ...wordBytes(codes.length), ...codes]);
    latest.lines.set(number, { text, parser, result: { bytes, notes } });
    return { bytes, notes };
  };

  let size = variables.length;
  const lines = placed.map((line, index): ParsedLine => {
    const { written, number } = line;
    const { bytes, notes } = line.bytes ? { bytes: line.bytes } : parse(line, texts[index]!);
    size += bytes.length;
    if (size > target.largestProgramBytes) throw tooLarge(written.source, target);
    return { written, number, bytes, notes };
  });
  return { lines, labels, variables };
}

function autostartOf(
  listings: readonly Listing[],
  { autostart }: ListingOptions,
  lines: readonly StoredLine[],
  labels: Labels,
): SavedBasic["autostart"] {
  const [first, second] = listings.filter(({ text }) => Directive.autostart.test(text));
  if (second && autostart === undefined)
    throw new InputError(`${second.name}: the autostart line is also given in ${first!.name}.`);
  const name = autostart ?? (first && Directive.autostart.exec(first.text)![1]);
  if (name === undefined || name === "none") return name;
  return within(`${autostart === undefined ? `${first!.name}: ` : ""}autostart ${name}`, () => {
    const line = lineNamed(name, labels);
    if (!lines.some(({ number }) => number >= line)) throw new InputError("that is past the last line");
    return line;
  });
}

export function buildBasic(listings: readonly Listing[], target: Target, options: ListingOptions = {}): BasicProgram {
  const parsed = namingBoriel(listings, () => parseListings(listings, target, options));
  const { lines: parsedLines, labels, variables } = parsed;
  const lines = parsedLines.map(({ number, bytes, written: { source, rows }, notes }) => {
    const statements = notes ? activeStatements(notes) : [1];
    return { number, bytes, source, rows, statements };
  });
  const [tapeName] = listings.flatMap(({ text }) => Directive.tapeName.exec(text)?.[1] ?? []);
  return { lines, labels, variables, autostart: autostartOf(listings, options, lines, labels), tapeName };
}

/** The line to start at when a program is loaded for a run. Saved variables need one, since RUN would clear them. */
export function startLine({ autostart, variables, lines }: SavedBasic): number | undefined {
  return typeof autostart === "number" ? autostart : variables.length > 0 ? lines[0]!.number : undefined;
}

/** The line that a file for other emulators starts at. */
export function packagedStartLine({ autostart, lines }: SavedBasic): number | undefined {
  return autostart === "none" ? undefined : (autostart ?? lines[0]!.number);
}

export function listingsOf(files: readonly ProgramFile[]): Listing[] {
  return files.map(({ name, content }) => {
    if (typeof content === "string") return { name, text: content };
    throw new InputError(`${name} is a tape, and cannot be joined with other files or built again.`);
  });
}

export function programBytes(lines: readonly StoredLine[]): Uint8Array {
  return new Uint8Array(Buffer.concat(lines.map(({ bytes }) => bytes)));
}
