/** Tells the new part of a screen to which a program only adds lines, as a text adventure or a quiz does. */

import type { Model } from "../../machines/machine.ts";

type Rows = readonly string[];

/** A Sinclair's INPUT comes and goes in these last rows. */
const INPUT_ROWS = 2;
/** A new line may follow a blank one. What is further down has been given a place of its own. */
const MOST_ROWS_APART = 2;

export const endsLine = ({ keyboard }: Model, keys: readonly string[]): boolean =>
  keys.join() === keyboard.chord("ENTER").join();

/** `rows` with spaces in place of what `earlier` had, if all of that is still there or has scrolled off, and there is more. */
export function addedRows(earlier: Rows, rows: Rows): string[] | undefined {
  const old = earlier.slice(0, -INPUT_ROWS).map((text) => text.trimEnd());
  const last = old.findLastIndex(Boolean);
  // A window's lines scroll off below the top of the screen.
  const top = rows.findIndex((text) => text.trim());
  if (last < 0) return top >= 0 && top < old.length ? [...rows] : undefined;
  for (let scrolled = 0; top >= 0 && scrolled <= last - top; scrolled++) {
    const kept = old.slice(scrolled);
    if (!kept.every((text, row) => (scrolled > 0 && row < top) || rows[row]!.startsWith(text))) continue;
    const added = rows.map((text, row) => text.slice(kept[row]?.length).padStart(text.length));
    const next = last - scrolled + 1;
    return added
      .slice(0, -INPUT_ROWS)
      .slice(next, next + MOST_ROWS_APART)
      .some((text) => text.trim())
      ? added
      : undefined;
  }
  return undefined;
}

export const isUnchanged = (earlier: Rows, rows: Rows): boolean =>
  earlier.slice(0, -INPUT_ROWS).every((text, row) => text === rows[row]);

/**
 * A console that is full of the same turn has the same words of the program's after one more. Only the echo of the last
 * line has gone from its row. `own` has the latest screen first, and the other two have the echo.
 */
export const hasScrolledByTurn = ([own, ownBefore]: readonly Rows[], before: Rows, after: Rows): boolean =>
  own!.join() === ownBefore!.join() && before.some((text, row) => !after[row]!.startsWith(text.trimEnd()));

/**
 * Leaves out each screen that is the same as the one before it in time. `screens` has the latest first. At a console each
 * input is itself a line, though its echo is left out and the next prompt may be a sign that cannot be read.
 */
export const answersIn = (screens: readonly Rows[], isAtConsole: boolean): readonly Rows[] =>
  screens.filter((rows, at) => isAtConsole || !screens[at + 1] || !isUnchanged(screens[at + 1]!, rows));

/** Whether the last two of `answers`, which has the latest first, have only added lines. */
export function isTranscript([third, second, first]: readonly Rows[]): boolean {
  const adds = (earlier: Rows, rows: Rows): boolean =>
    isUnchanged(earlier, rows) || addedRows(earlier, rows) !== undefined;
  return first !== undefined && adds(first, second!) && adds(second!, third!);
}
