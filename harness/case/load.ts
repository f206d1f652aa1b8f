/** Reads a case file into the plans for its runs. */

import { basename, dirname, resolve } from "node:path";
import { readText } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { blockOf } from "./blocks.ts";
import { differingFrom } from "./changes.ts";
import { expectedFailure } from "./fails.ts";
import { chosenModel, loadFittings, parseMachine, withFittings } from "./machine.ts";
import { paramsOf } from "./params.ts";
import { type Case, type Plan, runLabel } from "./plan.ts";
import { recipeFor } from "./recipe.ts";
import { caseSchema, type WrittenCase, type WrittenChange } from "./schema.ts";
import { stepsOf } from "./steps.ts";
import { tableMaker } from "./table.ts";
import { type Path, YamlFile } from "./yaml.ts";

type Overrides = Pick<WrittenCase, "machine" | "firmware" | "load" | "params"> & WrittenChange;

export function loadCase(path: string, frameLimit: number = LIMITS.frames): Case {
  const file = new YamlFile(path, readText(path));
  const written = file.parse(caseSchema, file.data, []);
  const folder = dirname(path);
  const beside = (relative: string): string => resolve(folder, relative);
  const programPaths = written.program.map(beside);
  const baseParams = paramsOf(file, written.params, []);
  const makeTable = written.table && tableMaker(file, written.table);

  const plan = (kind: Plan["kind"], name: string, at: Path, overrides: Overrides): Plan => {
    const computer = file.blaming([...at, "machine"], () => {
      const [ours, theirs] = [overrides.machine, written.machine].map(({ name, ...fittings } = {}) => ({
        ...(name !== undefined && parseMachine(name)),
        ...fittings,
      }));
      // A variant that names no machine changes the fittings of the case's.
      return chosenModel(ours!.name ? ours! : { ...theirs, ...ours }, programPaths[0]!);
    });
    const fitted = file.blaming([...(overrides.load ? at : []), "load"], () =>
      withFittings(computer, loadFittings(overrides.load ?? written.load)),
    );
    // These steps must see the program's first instruction.
    const followsTheCpu = written.steps?.some((step) => step.protect ?? step.reach);
    const model = (followsTheCpu && fitted.held?.()) || fitted;
    const params = { ...baseParams, ...paramsOf(file, overrides.params, at) };
    for (const param of Object.keys(params)) {
      if (!Object.hasOwn(baseParams, param))
        throw file.error([...at, "params", param], `the case has no param "${param}" to change`);
      if (Object.hasOwn(written.observer?.fields ?? {}, param)) {
        throw file.error(
          ["params", param],
          `"${param}" is both a param and a field, so an expression could mean either`,
        );
      }
    }
    const observer =
      written.observer &&
      file.blaming(["observer"], () => blockOf(written.observer!, model, file.lineOf(["observer", "at"])));
    const table = makeTable?.(observer, { model, params });
    if (table?.input && written.observer?.once)
      throw file.error(["observer", "once"], "a table with an input observes more than once");
    const once = written.observer?.once || (table !== undefined && !table.input && !table.routine);
    return {
      kind,
      name,
      line: file.lineOf(at),
      model,
      firmwarePaths: (overrides.firmware ?? written.firmware)?.map(beside),
      oraclePath: written.oracle && beside(written.oracle),
      params,
      observer,
      once,
      table,
      steps: stepsOf(file, written, { model, params, observer, once, frameLimit }),
      ...recipeFor(file, written, model, overrides),
    };
  };

  const base = plan("base", "base", [], {});
  const variants = Object.entries(written.variants ?? {}).map(([name, each]) =>
    plan("variant", name, ["variants", name], each),
  );
  const controls = Object.entries(written.controls ?? {}).map(([name, { fails, ...change }]): Plan => {
    const at = ["controls", name];
    if (!change.edit && !change.replace)
      throw file.error(at, "a control breaks the program, with an edit or a replace");
    return {
      ...base,
      kind: "control",
      name,
      line: file.lineOf(at),
      fails: file.blaming([...at, "fails"], () => expectedFailure(fails, base)),
      ...recipeFor(file, written, base.model, change),
    };
  });

  const plans = [base, ...[...variants, ...controls].map((each) => differingFrom(base, each))];
  const labels = new Set<string>();
  for (const each of plans) {
    const label = runLabel(each).toLowerCase();
    if (labels.has(label))
      throw file.error([`${each.kind}s`, each.name], `"${each.name}" differs from another name only in its capitals`);
    labels.add(label);
  }
  return { path, name: written.name ?? basename(path), plans };
}
