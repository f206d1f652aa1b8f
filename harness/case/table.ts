/** A case's table: where its rows come from, and how they reach the guest. */

import { LIMITS } from "../base/limits.ts";
import { grouped } from "../base/numbers.ts";
import type { Block, Field } from "../driver/block.ts";
import type { Scope } from "../expressions/terms.ts";
import type { Table } from "../judge/script.ts";
import { inputOf } from "./blocks.ts";
import { DEFAULT_COUNT, generatedRows } from "./generate.ts";
import { tableRoutine } from "./routine-table.ts";
import { checkedRows, readRows } from "./rows.ts";
import type { WrittenTable } from "./schema.ts";
import type { YamlFile } from "./yaml.ts";

type TableMaker = (observer: Block | undefined, setting: Pick<Scope, "model" | "params">) => Omit<Table, "expect">;

/** Reads the rows once, and gives what makes the table for each run. */
export function tableMaker(file: YamlFile, written: WrittenTable): TableMaker {
  const writtenRows = written.generate ? undefined : readRows(file, written.rows);

  const rowCount = writtenRows?.rows.length ?? written.generate!.count ?? DEFAULT_COUNT;

  return (observer, setting) => {
    const given = Object.keys(written.given ?? written.input?.fields ?? writtenRows?.rows[0] ?? {});
    const answered = written.results ? Object.keys(written.results) : (observer?.fields ?? []);
    const fieldCount = given.length + answered.length;
    if (rowCount * fieldCount > LIMITS.tableValues) {
      const size = `${grouped(rowCount)} rows of ${fieldCount} fields, given and answered,`;
      throw file.error(["table"], `${size} are past the limit of ${grouped(LIMITS.tableValues)} values in a table`);
    }
    const rowsFor = (fields: readonly Field[]): Pick<Table, "rows" | "generated"> =>
      writtenRows ? { rows: checkedRows(writtenRows, fields) } : generatedRows(file, written, fields, setting);

    if (written.call ?? written.gosub) {
      const routine = tableRoutine(file, written, setting);
      return { routine, ...rowsFor(routine.given) };
    }
    if (!observer || written.given || written.results)
      throw file.error(["table"], "a table needs an observer, or a `call` or `gosub` with `given` and `results`");
    if (written.input) {
      const input = inputOf(file, written.input, observer, setting.model);
      return { input, ...rowsFor(input.fields) };
    }
    if (!writtenRows) throw file.error(["table", "generate"], "generated rows need an `input` to be sent through");
    const { rows } = writtenRows;
    const { count } = observer.records;
    if (rows.length === count) return { rows };
    throw file.error(
      ["table"],
      `with no input the guest writes a record for each row, but there are ${rows.length} rows and the observer has ${count}`,
    );
  };
}
