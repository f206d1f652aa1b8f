/** Finding words on the screen, and in other text. */

import type { Driver } from "./driver.ts";
import { isStrayListing, withoutReport } from "./system-text.ts";
import type { View } from "./view.ts";

/** Matches `words` where they are not part of a longer word, or of a longer, fractional or negative number. */
export function wholeWords(words: string): RegExp {
  const before = /^\d/.test(words)
    ? "(?<![A-Za-z\\d]|\\d\\.|(?<![\\d-])-|(?<![A-Za-z\\d.])\\.)"
    : /^[a-z]/i.test(words)
      ? "(?<![A-Za-z\\d])"
      : "";
  const after = /\d$/.test(words) ? "(?![A-Za-z\\d]|\\.\\d)" : /[a-z]$/i.test(words) ? "(?![A-Za-z\\d])" : "";
  return new RegExp(before + words.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&") + after);
}

function withWholeNumbers(text: string, row: number, rows: readonly string[]): string {
  const before = /^\d/.test(text) ? /\d*$/.exec(rows[row - 1] ?? "")![0] : "";
  const after = /\d$/.test(text) ? /^\d*/.exec(rows[row + 1] ?? "")![0] : "";
  return before + text + after;
}

/** Printing runs on from the end of one row to the start of the next. */
export function hasWords(rows: readonly string[], words: string, row?: number, lines = rows): boolean {
  const pattern = wholeWords(words);
  return (row === undefined ? [...lines, rows.join("")] : [rows[row] ?? ""]).some((text) => pattern.test(text));
}

/** A number may run on too, and half of one is not shown. */
export function isShown(driver: Driver, view: View, words: string, row?: number): boolean {
  const rows = row === undefined ? withoutReport(driver, view.rows(), words) : view.rows();
  return hasWords(rows, words, row, rows.map(withWholeNumbers)) && !isStrayListing(driver, view.rows());
}
