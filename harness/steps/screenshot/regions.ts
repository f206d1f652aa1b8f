/** A screenshot's region and masks. */

import type * as z from "zod";
import { InputError, type Model, type Rectangle } from "../../../machines/machine.ts";
import { integer, keys, shorthand, text } from "../../base/schema.ts";

const [place, extent] = [integer().optional(), integer(1).optional()];
export const regionSchema = shorthand(
  "area",
  keys({
    area: text.optional(),
    x: place,
    y: place,
    width: extent,
    height: extent,
    row: place,
    column: place,
    rows: extent,
    columns: extent,
  }),
);

export function rectangleOf(written: z.output<typeof regionSchema>, { name, screen }: Model): Rectangle {
  const { paper, textRows } = screen;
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
