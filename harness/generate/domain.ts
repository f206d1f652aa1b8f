/** The rows that a table's `generate` allows. */

import { sha256 } from "../base/files.ts";
import type { Fields } from "../driver/block.ts";
import type { Condition, Formula } from "../expressions/expression.ts";

/** Both ends are included. */
export interface Range {
  readonly name: string;
  readonly min: number;
  readonly max: number;
}

export interface Domain {
  readonly ranges: readonly Range[];
  /** Values that a field should often have, given the others. */
  readonly related: readonly { readonly name: string; readonly formula: Formula }[];
  readonly where?: Condition;
}

/** The simplest value in a range: the nearest to zero. */
export const originOf = ({ min, max }: Range): number => Math.min(Math.max(0, min), max);

/** Brings a value into range as a counter would come round. */
export function wrapped(value: number, { min, max }: Range): number {
  const span = max - min + 1;
  return min + ((((value - min) % span) + span) % span);
}

export const allows = ({ where }: Domain, row: Fields): boolean => where?.holds(lookupIn(row)) ?? true;

export const lookupIn =
  (row: Fields): Parameters<Condition["holds"]>[0] =>
  (term) =>
    term.kind === "field" ? row[term.name] : undefined;

export const digestOfRows = (rows: readonly Fields[]): string =>
  sha256(Buffer.from(rows.map((row) => JSON.stringify(row)).join("\n")));

/** As it would be written in a case. */
export const rowText = (row: Fields): string =>
  `{ ${Object.entries(row)
    .map((pair) => pair.join(": "))
    .join(", ")} }`;
