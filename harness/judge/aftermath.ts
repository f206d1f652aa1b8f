/** What a Sinclair ROM puts on the screen once a program has ended, which must not pass for the program's own words. */

import type { Model, Report } from "../../machines/machine.ts";

/** The last report so far, and whether the user has said that they expect it. */
export interface Aftermath {
  readonly report: Report;
  readonly expected: boolean;
}

function endsWithReport(model: Model, rows: readonly string[], { report }: Aftermath): boolean {
  const last = rows.at(-1)!.trimEnd();
  return model.listingMark !== undefined && last !== "" && model.describeReport(report).startsWith(last);
}

/** `OK` or `20` is in a report by chance, whereas `0 OK` or `0/20` asks for it. */
export function withoutReport(
  model: Model,
  rows: readonly string[],
  aftermath: Aftermath | undefined,
  words: string,
): readonly string[] {
  const isByChance = aftermath && /^[a-z\d]+$/i.test(words.trim()) && endsWithReport(model, rows, aftermath);
  return isByChance ? rows.with(-1, " ".repeat(rows.at(-1)!.length)) : rows;
}

/** Keys that were meant for a program which has ended bring up its listing, and that has all its strings in it. */
export const isStrayListing = (model: Model, rows: readonly string[], aftermath: Aftermath | undefined): boolean =>
  aftermath?.expected === false &&
  rows.some((row) => model.listingMark?.test(row)) &&
  !endsWithReport(model, rows, aftermath);
