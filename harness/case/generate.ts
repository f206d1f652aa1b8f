/** A table's `generate`, checked against its input. */

import { InputError } from "../../machines/machine.ts";
import { listed } from "../base/text.ts";
import { type Field, rangeOf } from "../driver/block.ts";
import { Condition, Formula } from "../expressions/expression.ts";
import type { Scope } from "../expressions/terms.ts";
import type { Domain, Range } from "../generate/domain.ts";
import { digestOfRows } from "../generate/domain.ts";
import { generateRows } from "../generate/rows.ts";
import type { Table } from "../judge/script.ts";
import type { WrittenGenerate, WrittenTable } from "./schema.ts";
import type { YamlFile } from "./yaml.ts";

const AT = ["table", "generate"];
export const DEFAULT_COUNT = 100;
const DEFAULT_SEED = 1;

function domainOf(
  file: YamlFile,
  written: WrittenGenerate,
  fields: readonly Field[],
  setting: Pick<Scope, "model" | "params">,
): Domain {
  const names = fields.map(({ name }) => name);
  for (const key of ["ranges", "related"] as const) {
    const stray = Object.keys(written[key] ?? {}).find((name) => !names.includes(name));
    if (stray) throw file.error([...AT, key, stray], `the input has no field "${stray}". It has: ${listed(names)}`);
  }
  if (names.length === 0) throw file.error(AT, "the input has no field to generate");

  const ranges = fields.map((field): Range => {
    const [least, most] = rangeOf(field);
    const { min = least, max = most } = written.ranges?.[field.name] ?? {};
    if (least <= min && min <= max && max <= most) return { name: field.name, min, max };
    throw file.error(
      [...AT, "ranges", field.name],
      `${min} to ${max} is not a range within ${least} to ${most}, which is what ${field.name} can hold`,
    );
  });

  const scope = { ...setting, fields: names, samples: [] };
  const overFields = <Made extends Condition | Formula>(expression: Made): Made => {
    if (expression.probesGuest) throw new InputError(`\`${expression.source}\` can use only the row and params`);
    return expression;
  };
  const related = Object.entries(written.related ?? {}).map(([name, source]) => ({
    name,
    formula: file.blaming([...AT, "related", name], () => overFields(new Formula(source, scope))),
  }));
  const { where: source } = written;
  const where = source ? file.blaming([...AT, "where"], () => overFields(new Condition(source, scope))) : undefined;
  return { ranges, related, where };
}

export function generatedRows(
  file: YamlFile,
  table: WrittenTable,
  fields: readonly Field[],
  setting: Pick<Scope, "model" | "params">,
): Pick<Table, "rows" | "generated"> {
  if (table.rows !== undefined) throw file.error(AT, "a table has `rows` or `generate`, not both. Make it two cases");
  const written = table.generate!;
  const { count = DEFAULT_COUNT, seed = DEFAULT_SEED } = written;
  const domain = domainOf(file, written, fields, setting);
  const rows = file.blaming(AT, () => generateRows(domain, count, seed));
  return { rows, generated: { seed, domain, digest: digestOfRows(rows) } };
}
