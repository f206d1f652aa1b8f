/** Words that cannot be read are not known to be absent. */

import type { Model } from "../../../machines/machine.ts";
import type { Reading } from "../../driver/driver.ts";
import { Failure } from "../../driver/failure.ts";
import { rule } from "../../driver/rules.ts";
import { DisplayView } from "../../driver/view.ts";
import { hasWords, isOverdrawn } from "../../driver/words.ts";
import type { RunContext } from "../../judge/context.ts";

/** A program's own font can give these the shapes of digits, and they are then read as those. */
const AS_DIGITS: Readonly<Record<string, string>> = { O: "0", I: "1", l: "1", S: "5" };
const blurred = (text: string): string => text.replace(/./g, (character) => AS_DIGITS[character] ?? character);

const isLetter = (character = ""): boolean => /[a-z]/i.test(character);

const CELL_PIXELS = 8;
/** Two lines through a cell. */
const MOST_PIXELS_DRAWN_OVER = 2 * CELL_PIXELS;

/** Whether each letter that an earlier step read is still in its cell, but for a few pixels, as when a line is drawn through. */
function isStruckThrough({ model, learnt }: RunContext, { view, rows }: Reading, words: string, row?: number): boolean {
  const { cells, drawingMark } = model.screen;
  const earlier = learnt.views.findLast((each) => hasWords(each.rows(), words, row));
  if (!cells || !(view instanceof DisplayView) || !(earlier instanceof DisplayView)) return false;
  const isSameLetter = (before: number[][], now: number[][], line: number, column: number): boolean => {
    const pixels = (bitmap: number[][]): number[] =>
      bitmap
        .slice(line * CELL_PIXELS, (line + 1) * CELL_PIXELS)
        .flatMap((each) => each.slice(column * CELL_PIXELS, (column + 1) * CELL_PIXELS));
    const [was, is] = [pixels(before), pixels(now)];
    const [ink, kept] = [was.filter(Boolean).length, was.filter((pixel, at) => pixel && is[at]).length];
    return was.filter((pixel, at) => pixel !== is[at]).length <= MOST_PIXELS_DRAWN_OVER && kept > ink / 2;
  };
  return earlier.rows().some((text, line) => {
    const start = (row ?? line) === line ? text.indexOf(words) : -1;
    const columns = [...words].flatMap((letter, index) => (letter === " " ? [] : [start + index]));
    const isDrawn = (column: number): boolean => drawingMark!.test(rows[line]![column]!);
    if (start < 0 || !columns.some(isDrawn)) return false;
    const [before, now] = [cells(earlier.display).bitmap, cells(view.display).bitmap];
    return columns.every(
      (column) => rows[line]![column] === text[column] || (isDrawn(column) && isSameLetter(before, now, line, column)),
    );
  });
}

/** Whether something may be drawn over the words. */
export function mayBeOverdrawn(context: RunContext, reading: Reading, words: string, row?: number): boolean {
  const { rows } = reading;
  const { drawingMark } = context.model.screen;
  if (isStruckThrough(context, reading, words, row)) return true;
  return isOverdrawn(rows, words, row, (character, { line, start, index }) => {
    if (drawingMark?.test(character)) return true;
    // A letter that a sprite has rubbed out, or a drawing that is read as blank, is a gap in a word that an earlier step read.
    const keepsALetter = (step: number): boolean => {
      for (let at = index + step; isLetter(words[at]); at += step)
        if (rows[line]![start + at] === words[at]) return true;
      return false;
    };
    return (
      character === " " &&
      isLetter(words[index]) &&
      (keepsALetter(-1) || keepsALetter(1)) &&
      context.learnt.views.some((view) => view.rows()[line]?.startsWith(words, start))
    );
  });
}

export const ambiguous = (message: string, advice: string): Failure =>
  new Failure("error", message, {
    details: [rule(4, `A reading that is ambiguous never counts as absence. ${advice}`)],
  });

/** Whether the rows, or the one, have nothing but text. That cannot be told where a drawing is read as blank. */
export function isAllText(
  { screen: { drawingMark } }: Model,
  rows: readonly string[],
  row: number | undefined,
): boolean {
  return drawingMark !== undefined && !drawingMark.test(row === undefined ? rows.join("") : (rows[row] ?? ""));
}

/** Whether `words` would have been read from this step's view, had they been in it. */
export function areLegible({ model, entry, learnt }: RunContext, words: string, row: number | undefined): boolean {
  const view = entry.view!;
  const rows = view.rows().map(blurred);
  const isPlainlyAbsent = isAllText(model, rows, row) && !hasWords(rows, blurred(words), row);
  const waitedForThemToGo = view.frame > entry.from;
  return isPlainlyAbsent || waitedForThemToGo || [...learnt.views, view].some((each) => hasWords(each.rows(), words));
}
