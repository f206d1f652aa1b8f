/** A table's written rows, in the case or in a file of their own. */

import { dirname, resolve } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { readText, shown } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { grouped } from "../base/numbers.ts";
import type { Path } from "../base/schema.ts";
import type { Field, Fields } from "../driver/block.ts";
import { requireFit } from "./blocks.ts";
import { rowsSchema } from "./schema.ts";
import { YamlFile } from "./yaml.ts";

const tooManyRows = (): string => `the table is past the limit of ${grouped(LIMITS.tableRows)} rows`;

function rowsFile(path: string): YamlFile {
  const text = readText(path, LIMITS.mediaBytes);
  // Counting the rows' openings refuses a huge file long before parsing it would.
  for (const opening of [/^ *- /gm, /(^|[[,]) *\{/gm]) {
    if ((text.match(opening)?.length ?? 0) > LIMITS.tableRows)
      throw new InputError(`${shown(path)}: ${tooManyRows()}.`);
  }
  return new YamlFile(path, text);
}

function checkRow(row: Fields, number: number, fields: readonly Field[]): void {
  for (const field of fields) {
    if (!Object.hasOwn(row, field.name)) throw new InputError(`row ${number} has no ${field.name}`);
    requireFit(field, row[field.name]!, `${field.name} in row ${number}`);
  }
  const stray = Object.keys(row).find((key) => !fields.some(({ name }) => name === key));
  if (stray) throw new InputError(`row ${number} has ${stray}, which is not a field of the table's input`);
}

/** A table's rows, and where they were written. */
export interface WrittenRows {
  readonly rows: readonly Fields[];
  readonly source: YamlFile;
  readonly path: Path;
}

export function readRows(file: YamlFile, written: unknown): WrittenRows {
  const apart = typeof written === "string" ? rowsFile(resolve(dirname(file.path), written)) : undefined;
  const [source, path] = apart ? [apart, []] : [file, ["table", "rows"]];
  const rows = source.parse(rowsSchema, apart ? apart.data : written, path);
  if (rows.length > LIMITS.tableRows) throw source.error(path, tooManyRows());
  return { rows, source, path };
}

/** The rows, each of which must give exactly these fields. */
export function checkedRows({ rows, source, path }: WrittenRows, fields: readonly Field[]): readonly Fields[] {
  for (const [index, row] of rows.entries()) source.blaming([...path, index], () => checkRow(row, index + 1, fields));
  return rows;
}
