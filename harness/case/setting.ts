/** What a case says beside its steps: its observer and its table. The library takes the same keys. */

import type { Model } from "../../machines/machine.ts";
import type { Params } from "../expressions/terms.ts";
import { Planner } from "../judge/planner.ts";
import type { Setting } from "../judge/script.ts";
import { DEFAULT_LOOKAHEAD } from "../judge/script.ts";
import { blockOf } from "./blocks.ts";
import type { WrittenCase } from "./schema.ts";
import { tableMaker } from "./table.ts";
import type { YamlFile } from "./yaml.ts";

/** Reads a table's rows once, and gives what makes the setting of each run. */
export function settingMaker(
  file: YamlFile,
  written: Pick<WrittenCase, "observer" | "table" | "lookahead">,
  frameLimit: number,
): (model: Model, params: Params) => Setting {
  const makeTable = written.table && tableMaker(file, written.table);
  return (model, params) => {
    const clash = Object.keys(params).find((param) => Object.hasOwn(written.observer?.fields ?? {}, param));
    if (clash)
      throw file.error(["params", clash], `"${clash}" is both a param and a field, so an expression could mean either`);
    const observer =
      written.observer &&
      file.blaming(["observer"], () => blockOf(written.observer!, model, file.lineOf(["observer", "at"])));
    const table = makeTable && {
      ...makeTable(observer, { model, params }),
      expect: written.table!.expect,
      within: written.table!.within,
    };
    if (table?.input && written.observer?.once)
      throw file.error(["observer", "once"], "a table with an input observes more than once");
    const once = written.observer?.once || (table !== undefined && !table.input && !table.routine);
    const setting = { model, params, observer, once, table, lookahead: DEFAULT_LOOKAHEAD };
    const { lookahead } = written;
    if (lookahead === undefined) return setting;
    const planner = new Planner(setting, { folder: "", frameLimit, hasOracles: false });
    return { ...setting, lookahead: file.blaming(["lookahead"], () => planner.frames(lookahead)) };
  };
}
