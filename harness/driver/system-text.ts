/** What a Sinclair ROM puts on the screen once a program has ended, which must not pass for the program's own words. */

import type { Model, Report } from "../../machines/machine.ts";
import type { Driver } from "./driver.ts";

function endsWithReport(model: Model, rows: readonly string[], report: Report): boolean {
  const last = rows.at(-1)!.trimEnd();
  return model.screen.listingMark !== undefined && last !== "" && model.endings.describe(report).startsWith(last);
}

/** `OK` or `20` is in a report by chance, whereas `0 OK` or `0/20` asks for it. */
export function withoutReport({ model, ending }: Driver, rows: readonly string[], words: string): readonly string[] {
  const isByChance = ending && /^[a-z\d]+$/i.test(words.trim()) && endsWithReport(model, rows, ending);
  return isByChance ? rows.with(-1, " ".repeat(rows.at(-1)!.length)) : rows;
}

/** Keys that were meant for a program which has ended bring up its listing, and that has all its strings in it. */
export const isStrayListing = ({ model, programState: state }: Driver, rows: readonly string[]): boolean =>
  state.kind === "ended" &&
  !state.expected &&
  rows.some((row) => model.screen.listingMark?.test(row)) &&
  !endsWithReport(model, rows, state.report);
