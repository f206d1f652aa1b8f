/** Checks what a case asks of the program, its symbols, its ending and its references, before any frame runs. */

import { InputError, type Program } from "../../machines/machine.ts";
import { shown } from "../files.ts";
import { symbolsAt } from "../observe/location.ts";
import { isSameProgram } from "./changes.ts";
import { symbolsIn } from "./monitor-steps.ts";
import type { Action, Case, Plan } from "./plan.ts";
import { isAtOwnReference } from "./screenshot.ts";
import { requireSymbol } from "./symbol-file.ts";

function symbolsOf(action: Action): readonly string[] {
  if (action.do === "set") return symbolsIn(Object.values(action.regs ?? {}));
  if (action.do === "protect") return symbolsIn([action.at, action.before]);
  if ("at" in action) return symbolsAt(action.at);
  return "that" in action ? action.that.symbols : [];
}

/** A ready-made program's lines are known only once it is loaded. */
function requireLine({ lines, labels = new Map() }: Program, line: string, where: string): void {
  if (labels.has(line) || (/^\d+$/.test(line) && (lines?.some(({ number }) => `${number}` === line) ?? true))) return;
  throw new InputError(`${where}: the program has no ${/^\d+$/.test(line) ? "line " : "label @"}${line}.`);
}

const isBank = (at: unknown): boolean => typeof at === "object" && at !== null && "bank" in at;

function requireVariables({ hidesVariables }: Program, where: string): void {
  if (hidesVariables)
    throw new InputError(
      `${where}: variables and banks are known only where the program is a Blitz listing. Use a symbol or \`scan\`.`,
    );
}

/** Refuses an action that names a symbol, a variable, a bank, a line or a label which the program lacks. */
export function checkNames(program: Program, action: Action, where: string): void {
  for (const name of symbolsOf(action)) requireSymbol(program, name, where);
  if (("at" in action && isBank(action.at)) || ("that" in action && action.that.readsVariables))
    requireVariables(program, where);
  if (action.do === "gosub") requireLine(program, action.line, where);
}

/** A reference is never changed, so the case's own program is still a fair one for a variant that is. */
function checkReferences({ path, plans }: Case, { kind, steps }: Plan, program: Program): void {
  const mustDiffer = kind === "base" && !plans.some((plan) => plan.kind === "variant" && plan.changesProgram);
  const actions = steps.map(({ action }) => action);
  for (const [index, { action, line }] of steps.entries()) {
    if (action.do !== "screenshot" || !action.reference) continue;
    const isOwn = isSameProgram(action.reference.build(), program);
    if (isOwn && mustDiffer && isAtOwnReference(action.reference, actions.slice(0, index))) {
      throw new InputError(
        `${shown(path)}:${line}: the reference is the case's own program, byte for byte, and no step has acted on it, ` +
          "so it would be compared with itself. Give a program that draws the picture in another way.",
      );
    }
  }
}

export function checkProgram(theCase: Case, plan: Plan, program: Program): void {
  const { path } = theCase;
  const { observer, table, steps } = plan;
  const exits = steps.find(({ action }) => action.do === "exits");
  if (exits && program.bootFrames)
    throw new InputError(
      `${shown(path)}:${exits.line}: a disk has no return code. Give the executable as the program.`,
    );
  for (const { at, line } of [observer, table?.input].flatMap((block) => block ?? [])) {
    for (const name of symbolsAt(at)) requireSymbol(program, name, `${shown(path)}:${line}`);
    if (isBank(at)) requireVariables(program, `${shown(path)}:${line}`);
  }
  for (const step of steps) {
    const where = `${shown(path)}:${step.line}`;
    const called = step.action.do === "table" ? table!.routine : undefined;
    checkNames(program, called ? { ...called.routine, within: 0 } : step.action, where);
    for (const { home } of called ? [...called.given, ...called.results] : [])
      if ("at" in home) for (const name of symbolsAt(home.at)) requireSymbol(program, name, where);
  }
  checkReferences(theCase, plan, program);
}
