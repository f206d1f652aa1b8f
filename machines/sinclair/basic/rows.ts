/** The rows of a file, gathered into lines of BASIC: comments dropped, wraps joined, and numbers and labels read. */

import { InputError, type SourceLine } from "../../machine.ts";
import { Scanner } from "./scanner.ts";
import type { Language } from "./statements.ts";

export interface WrittenLine {
  /** Nothing for a line that is left to be numbered, or is given as bytes. */
  readonly number?: number;
  /** How far apart the lines after it are to be numbered, as in `100+5`. */
  readonly step?: number;
  readonly statements: string;
  /** The labels that stand for its number. */
  readonly labels: readonly string[];
  readonly source: SourceLine;
  /** How many of the file's rows it takes. */
  readonly rows: number;
}

export const LAST_LINE_NUMBER = 9999;
const SCREEN_COLUMNS = 32;

const COMMENT_OR_BLANK = /^\s*(#|$)/;
const LABEL = /^@([!-9;-~]+):\s*/;
const REMARK = /^\s*[\d+]+\s*REM/i;
const NUMBER_AND_STEP = /^(\d*)(?:(?<=\d)\+(\d+))?/;
/** Not blank, not a comment, not bytes, not a label, and not a number and then a statement. */
const RUN_ON_ROW = /^(?!\s*(#|$|\\\w*\[|@\S+:|\d+\s*[a-z]{2}|\d+\s+[a-z]|\d+\s*[:{\\]))/i;
/** A whole line as it is stored, or the variables saved with the program. */
export const BYTES_ROW = /^\\(variables)?\[([\da-f\s]*)\]$/i;

export const place = ({ file, line }: SourceLine): string => `${file}:${line}`;

/** Pasting from a page brings non-breaking spaces, and curly quotes whose meaning is plain where none is straight. */
function plainText(line: string, { unfinishedEscape }: Language): string {
  const spaced = line.replaceAll("\u00a0", " ").replace(/[‘’]/g, "'");
  const quoted = spaced.includes('"') ? spaced : spaced.replace(/[“”]/g, '"');
  const trimmed = quoted.trimEnd();
  return quoted[trimmed.length] === " " && unfinishedEscape?.test(trimmed.slice(-2)) ? `${trimmed} ` : trimmed;
}

const endsInLoneBackslash = (line: string): boolean =>
  line.endsWith("\\") && /\\+$/.exec(line.slice(-64))![0].length % 2 === 1;

function isNumberedStatement(row: string, { lexicon, commands }: Language): boolean {
  return /^\s*\d/.test(row) && new Scanner(row.replace(/^\s*\d+/, ""), lexicon).word(commands) !== undefined;
}

const hasRemark = (text: string): boolean => /(?<![a-z])REM\b/i.test(text.replace(/"[^"]*"?/g, ""));

function lineNumber(digits: string, text: string, source: SourceLine): number {
  const number = Number(digits);
  // Programs keep machine code in a line 0, which cannot be typed but then cannot be edited either.
  if ((number < 1 && !REMARK.test(text)) || number > LAST_LINE_NUMBER)
    throw new InputError(`${place(source)}: line numbers run from 1 to ${LAST_LINE_NUMBER}, so ${digits} is refused.`);
  if (digits === text) {
    throw new InputError(
      `${place(source)}: ${digits} stands alone. If it is the end of the line above, join the two; if not, delete it.`,
    );
  }
  return number;
}

/** Where a backslash is only a character, `continues` is off. */
export function* writtenLines(
  file: string,
  text: string,
  language: Language,
  continues: boolean,
): Generator<WrittenLine> {
  const rows = text.split(/\r\n?|\n/);
  const starts = rows.map((row) => row.trimStart().replace(LABEL, ""));
  // A file with a step, as in `100+5`, numbers only the lines that it wants to.
  const setsStep = starts.some(
    (row) => /^\d+\+\d/.test(row) && isNumberedStatement(row.replace(/^\d+\+/, ""), language),
  );
  const isNumbered =
    !setsStep &&
    (/^\s*\d/.test(rows.find((row) => !COMMENT_OR_BLANK.test(row)) ?? "") ||
      starts.some((row) => isNumberedStatement(row, language)));
  const goesOn = (row: string): boolean => continues && endsInLoneBackslash(row);
  let index = 0;

  // Only where nothing else can be meant. Any text would pass for the rest of a remark.
  const unwrapped = (): string => {
    let whole = rows[index]!;
    let remark = hasRemark(whole);
    let startsInString = false;
    while (isNumbered && rows[index]!.length === SCREEN_COLUMNS && !goesOn(rows[index]!) && !remark) {
      const below = rows[index + 1] ?? "";
      if (/\d\n\d+:/.test(`${rows[index]}\n${below}`)) {
        throw new InputError(
          `${file}:${index + 2}: this could be a line of its own, or the rest of the number above. ` +
            "Join the two, or put a space before the colon.",
        );
      }
      if (!RUN_ON_ROW.test(below)) break;
      const row = rows[index]!;
      // The X keeps out a REM at the start of the row, which has been judged already.
      remark = /REM/i.test(row.slice(-2) + below) && hasRemark(`${startsInString ? '"' : "X"}${row}${below}`);
      if (row.split('"').length % 2 === 0) startsInString = !startsInString;
      whole += rows[++index];
    }
    return plainText(whole, language);
  };

  const joined = (): string => {
    let row = unwrapped().trimStart();
    const continued: string[] = [];
    while (goesOn(row) && index + 1 < rows.length) {
      continued.push(row.slice(0, -1));
      row = plainText(rows[++index]!, language);
      if (isNumberedStatement(row, language)) {
        throw new InputError(
          `${file}:${index}: the backslash at the end would join the numbered line below to this one. Write \\\\ for a backslash.`,
        );
      }
    }
    return continued.join("") + row;
  };

  let labels: string[] = [];
  for (; index < rows.length; index++) {
    if (COMMENT_OR_BLANK.test(rows[index]!)) continue;
    const source = { file, line: index + 1 };
    let line = joined();
    for (let label = LABEL.exec(line); label; label = LABEL.exec(line)) {
      labels.push(label[1]!);
      line = line.slice(label[0].length);
    }
    if (!line) continue;
    const [numbering, digits = "", step] = NUMBER_AND_STEP.exec(line)!;
    if (isNumbered && !digits && !BYTES_ROW.test(line)) {
      throw new InputError(
        `${place(source)}: the line has no number. If it carries on from the one above, join the two; ` +
          "a comment for readers of the file starts with #.",
      );
    }
    const hasNumber = (isNumbered || setsStep) && digits !== "";
    const number = hasNumber ? lineNumber(digits, line, source) : undefined;
    const statements = hasNumber ? line.slice((setsStep ? numbering : digits).length) : line;
    // zmakebas takes a step of 0 as 1.
    yield {
      number,
      step: setsStep && step ? Number(step) || 1 : undefined,
      statements,
      labels,
      source,
      rows: index + 2 - source.line,
    };
    labels = [];
  }
  if (labels.length > 0) throw new InputError(`${file}: the label @${labels[0]} has no line after it.`);
}
