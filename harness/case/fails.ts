/** A control's `fails`, checked against the steps that it refers to. */

import { InputError } from "../../machines/machine.ts";
import { expectedEnding } from "../steps/shared/endings.ts";
import type { CaseStep } from "./plan.ts";
import { type ExpectedFailure, isCheck, type Plan } from "./plan.ts";
import type { WrittenFails } from "./schema.ts";

function stepNamed(steps: readonly CaseStep[], name: string): number {
  const named = steps.filter((step, index) => step.name === name && step.firstPass === index);
  // A sample and the screenshot beside it often share a name. Only one of them can mismatch.
  const [step, second] = named.length > 1 ? named.filter(isCheck) : named;
  if (step && !second) return steps.indexOf(step);
  if (named.length > 0) throw new InputError(`several steps are named "${name}". Give the one that is meant an id`);
  const names = [...new Set(steps.flatMap((each) => each.name ?? []))].join(", ") || "none; give one an id";
  throw new InputError(`no step is named "${name}". The names are: ${names}`);
}

export function expectedFailure(written: WrittenFails, { steps, table, model }: Plan): ExpectedFailure {
  const [way, other] = (["rows", "generated", "report", "exits", "crash", "guard", "timeout"] as const).filter(
    (key) => written[key],
  );
  if (other) throw new InputError(`a control fails in one way, but this names ${way} and ${other}`);
  const step = written.step === undefined ? undefined : stepNamed(steps, written.step);
  const tableStep = steps.findIndex(({ kind }) => kind === "table");

  if (written.generated) {
    if (!table?.generated || (step ?? tableStep) !== tableStep)
      throw new InputError("only a table with `generate` has generated rows");
    return { kind: "check", step: tableStep };
  }
  if (table?.generated && (written.rows || (!way && step === tableStep)))
    throw new InputError("a control that generated rows catch says `fails: { generated: true }`");
  if (written.rows) {
    const rows = [...new Set(written.rows)].sort((a, b) => a - b);
    if (!table || (step ?? tableStep) !== tableStep) throw new InputError("only a table has rows");
    if (rows.at(-1)! > table.rows.length)
      throw new InputError(`the table has ${table.rows.length} rows, so no row ${rows.at(-1)}`);
    return { kind: "check", step: tableStep, rows };
  }
  if (way === "report" || way === "exits") {
    const report = expectedEnding(model, way === "exits" ? "return code" : way, written[way]!);
    return { kind: "report", step, report };
  }
  if (way && way !== "rows" && way !== "generated") return { kind: way, step };
  if (step === undefined)
    throw new InputError("fails must name one of: step, rows, generated, report, exits, crash, guard, timeout");
  if (step === tableStep) throw new InputError("a control that the table catches must name the rows");
  if (!isCheck(steps[step]!))
    throw new InputError(`the step "${written.step}" compares nothing, so it cannot catch a control`);
  return { kind: "check", step };
}
