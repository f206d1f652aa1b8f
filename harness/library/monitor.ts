/** `call`, `gosub` and `set` for the library. Each becomes the step of that name, and the judge carries it out. */

import { InputError, type Machine, type Model, type Program } from "../../machines/machine.ts";
import { checkNames } from "../case/demands.ts";
import { callOf, gosubOf, type MonitorAction, setOf } from "../case/monitor-steps.ts";
import { DEFAULT_WITHIN, type Plan } from "../case/plan.ts";
import type { Scope } from "../case/terms.ts";
import { type Judgement, judge } from "../judge/judge.ts";
import { Oracles } from "../judge/oracle.ts";
import { LiveWitness } from "../run/live.ts";
import { frameCount, known, requireWhole } from "./arguments.ts";

export interface RoutineOptions {
  /** A budget, past which a `GuestError` is thrown. */
  readonly tstates?: number;
  readonly within?: number;
}

export interface CallOptions extends RoutineOptions {
  readonly interrupts?: boolean;
}

type Values = Readonly<Record<string, number | string>>;

/** As in a `set` step: `{ "vars.N": 5, "regs.hl": 40000 }`, or `{ vars: { N: 5 }, regs: { hl: 40000 } }`. */
export type Settings = Readonly<Record<string, number | string | Values>>;

const scopeOf = (model: Model): Scope => ({ model, params: {}, fields: [], samples: [] });

const budgetOf = (tstates: number | undefined): string | undefined =>
  tstates === undefined ? undefined : `${requireWhole("tstates", tstates, 0, Number.MAX_SAFE_INTEGER)}`;

export function callAction(model: Model, routine: number | string, options: CallOptions): MonitorAction {
  const { interrupts, tstates, within = DEFAULT_WITHIN } = known(options, "interrupts", "tstates", "within");
  const at =
    typeof routine === "string" ? { symbol: routine } : requireWhole("the address", routine, 0, model.addressSpace - 1);
  return {
    ...callOf({ at, interrupts, tstates: budgetOf(tstates) }, scopeOf(model)),
    within: frameCount("within", within, 1),
  };
}

export function gosubAction(model: Model, line: number | string, options: RoutineOptions): MonitorAction {
  const { tstates, within = DEFAULT_WITHIN } = known(options, "tstates", "within");
  return {
    ...gosubOf({ line: `${line}`, tstates: budgetOf(tstates) }, scopeOf(model)),
    within: frameCount("within", within, 1),
  };
}

/** A step has every value as text. */
function textOf(name: string, value: unknown): string {
  if (typeof value === "string" || Number.isFinite(value)) return `${value}`;
  throw new InputError(`${name} must be given a number or text, not ${value}.`);
}

export function setAction(model: Model, settings: Settings): MonitorAction {
  const texts = (values: Values): Record<string, string> =>
    Object.fromEntries(Object.entries(values).map(([name, value]) => [name, textOf(name, value)]));
  const written = Object.entries(settings).map(([key, value]) => [
    key,
    value instanceof Object ? texts(value) : textOf(key, value),
  ]);
  return setOf(Object.fromEntries(written), scopeOf(model));
}

/** Judges a case of one step, on a machine that stands at `frame`. */
export function carryOut(
  action: MonitorAction,
  model: Model,
  program: Program,
  machine: Machine,
  frame: number,
): Judgement {
  checkNames(program, action, `${action.do}()`);
  const plan: Plan = {
    kind: "base",
    name: "base",
    line: 0,
    model,
    params: {},
    once: false,
    steps: [{ action, line: 0 }],
    changesProgram: false,
    files: () => [],
    filesFrom: () => undefined,
    listingOptions: {},
    build: () => program,
  };
  const witness = new LiveWitness(model, machine, { program, start: () => machine }, Number.POSITIVE_INFINITY);
  witness.frame = frame;
  return judge(plan, witness, new Oracles(undefined), () => undefined);
}
