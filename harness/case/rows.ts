/** A table's written rows, in the case or in a file of their own. */

import { dirname, resolve } from "node:path";
import { InputError } from "../../machines/machine.ts";
import { readText } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { grouped } from "../base/numbers.ts";
import type { Path } from "../base/schema.ts";
import type { Field, Fields } from "../driver/block.ts";
import { requireFit } from "./blocks.ts";
import { rowsSchema } from "./schema.ts";
import { YamlFile } from "./yaml.ts";

function checkRow(row: Fields, number: number, fields: readonly Field[], names: ReadonlySet<string>): void {
  for (const field of fields) {
    if (!Object.hasOwn(row, field.name)) throw new InputError(`row ${number} has no ${field.name}`);
    requireFit(field, row[field.name]!, `${field.name} in row ${number}`);
  }
  const stray = Object.keys(row).find((key) => !names.has(key));
  if (stray) throw new InputError(`row ${number} has ${stray}, which is not a field of the table's input`);
}

/** A table's rows, and where they were written. */
export interface WrittenRows {
  readonly rows: readonly Fields[];
  readonly source: YamlFile;
  readonly path: Path;
}

export function readRows(file: YamlFile, written: unknown): WrittenRows {
  const rowsPath = typeof written === "string" && resolve(dirname(file.path), written);
  const apart = rowsPath ? new YamlFile(rowsPath, readText(rowsPath, LIMITS.mediaBytes)) : undefined;
  const [source, path, data] = apart ? [apart, [], apart.data] : [file, ["table", "rows"], written];
  if (Array.isArray(data) && data.length > LIMITS.tableRows)
    throw source.error(path, `the table is past the limit of ${grouped(LIMITS.tableRows)} rows`);
  const rows = source.parse(rowsSchema, data, path);
  return { rows, source, path };
}

/** The rows, each of which must give exactly these fields. */
export function checkedRows({ rows, source, path }: WrittenRows, fields: readonly Field[]): readonly Fields[] {
  const names = new Set(fields.map(({ name }) => name));
  for (const [index, row] of rows.entries())
    source.blaming([...path, index], () => checkRow(row, index + 1, fields, names));
  return rows;
}
