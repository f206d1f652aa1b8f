/** A screenshot's regions, and its reference program. */

import { resolve } from "node:path";
import { InputError, type Model, type Program, type Rectangle } from "../../machines/machine.ts";
import type { Action } from "./plan.ts";
import { readProgramFile } from "./program.ts";
import type { WrittenRegion } from "./schema.ts";

/** A second program that must draw the same. Its picture is taken after `wait` frames, or else once it has ended. */
export interface Reference {
  readonly wait?: number;
  readonly within?: number;
  /** A method, so that evidence keeps no path. */
  build(): Program;
}

export function rectangleOf(written: WrittenRegion, { name, paper, textRows }: Model): Rectangle {
  const { area, x, y, width, height, row, column, rows, columns } = written;
  const has = (...keys: unknown[]): boolean => keys.some((key) => key !== undefined);
  if (has(width) && has(height) && !has(area, row, column, rows, columns))
    return { x: x ?? 0, y: y ?? 0, width: width!, height: height! };
  if (has(x, y, width, height) || has(area) === has(row, column, rows, columns) || (area ?? "paper") !== "paper")
    throw new InputError("a region is paper, { x, y, width, height } in pixels, or { row, column, rows, columns }");
  if (!paper) throw new InputError(`the ${name} has no fixed paper or cells. Give { x, y, width, height } in pixels`);

  const cell = paper.height / textRows;
  const span = (first = 0, count: number | undefined, all: number, what: string): [number, number] => {
    if (first + (count ?? 1) > all) throw new InputError(`the screen's ${what} are 0 to ${all - 1}`);
    return [first * cell, (count ?? all - first) * cell];
  };
  // A row or a column given alone is just that one.
  const [top, tall] = span(row, rows ?? (row === undefined ? undefined : 1), textRows, "rows");
  const [left, wide] = span(column, columns ?? (column === undefined ? undefined : 1), paper.width / cell, "columns");
  return { x: paper.x + left, y: paper.y + top, width: wide, height: tall };
}

export function referenceOf(
  model: Model,
  folder: string,
  files: readonly string[],
  times: Pick<Reference, "wait" | "within">,
): Reference {
  const paths = files.map((file) => resolve(folder, file));
  let program: Program | undefined;
  return {
    ...times,
    build() {
      program ??= model.build(paths.map((path) => readProgramFile(model, path)));
      return program;
    },
  };
}

/** The steps that leave a program to itself, as a reference is left. */
const ONLOOKING: readonly Action["do"][] = [
  "wait",
  "sample",
  "expect",
  "until",
  "always",
  "screen",
  "screenshot",
  "check",
  "serial",
  "report",
  "exits",
  "reach",
  "protect",
];

/** Whether, after the steps `before`, a program would stand just where it does as its own reference. */
export function isAtOwnReference({ wait }: Reference, before: readonly Action[]): boolean {
  if (!before.every((action) => ONLOOKING.includes(action.do))) return false;
  const hasEnded = before.some((action) => action.do === "report" || action.do === "exits");
  const waited = before.reduce((frames, action) => frames + (action.do === "wait" ? action.frames : 0), 0);
  return wait === undefined || hasEnded || wait === waited;
}
