/** Checks what a case asks of the built program, before any frame runs. */

import type { Program } from "../../machines/machine.ts";
import { locatedAt, shown } from "../base/files.ts";
import { requirePlace } from "../judge/planner.ts";
import type { Case, Plan } from "./plan.ts";

export function checkProgram({ path }: Case, { observer, table, steps }: Plan, program: Program): void {
  for (const { at, line } of [observer, table?.input].flatMap((block) => block ?? []))
    locatedAt(`${shown(path)}:${line}`, () => requirePlace(program, at));
  for (const step of steps) locatedAt(`${shown(path)}:${step.line}`, () => step.checkProgram(program));
}
