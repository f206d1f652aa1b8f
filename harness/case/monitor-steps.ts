/** The steps that control the CPU between instructions: `reach`, `call`, `gosub`, `set` and `protect`. */

import { InputError, type Model, type MonitorLimits } from "../../machines/machine.ts";
import { parseInteger } from "../numbers.ts";
import { checkLocation } from "./blocks.ts";
import { Constant } from "./expression.ts";
import { DEFAULT_WITHIN } from "./plan.ts";
import type { Written } from "./schema.ts";
import { listed, type Scope } from "./terms.ts";

/** A number, or a symbol whose address the program gives. */
export type Address = number | { readonly symbol: string; readonly offset?: number };

/** A routine to run. `tstates` is its budget. */
export type Routine = Readonly<
  ({ do: "call"; at: Address; interrupts?: true } | { do: "gosub"; line: string }) & { tstates?: number }
>;

export type MonitorAction = Readonly<
  | (Routine & { within: number })
  | { do: "reach"; at: Address; within: number }
  | { do: "set"; vars?: Record<string, number | string>; regs?: Record<string, Address>; within?: number }
  | { do: "protect"; at: Address; offset?: number; length?: number; before?: Address }
>;

const NAMED = /^(vars|regs)(?:\.(.+)|\[["'](.+)["']\])$/;
const SYMBOL = /^symbols(?:\.(\w+)|\[["'](.+)["']\])(?: *([-+]) *(\S+))?$/;
const DECIMAL = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

export function monitorOf({ monitor, name }: Model): MonitorLimits {
  if (!monitor) throw new InputError(`the ${name} cannot be stopped between instructions, which this step needs`);
  return monitor;
}

/** `vars.N` or `regs.hl`. A bare name is a variable, unless it could be a register. */
export function registerOrVariable(model: Model, written: string): { kind: "register" | "variable"; name: string } {
  const { registers } = monitorOf(model);
  const [, owner, dotted, quoted] = NAMED.exec(written) ?? [];
  const name = dotted ?? quoted ?? written;
  const isRegister = Object.hasOwn(registers, name.toLowerCase());
  if (!owner && isRegister) throw new InputError(`write regs.${name} for the register, or vars.${name} for a variable`);
  if (owner !== "regs") return { kind: "variable", name };
  if (!isRegister) throw new InputError(`regs has no register "${name}". It has: ${listed(Object.keys(registers))}`);
  return { kind: "register", name: name.toLowerCase() };
}

const wholeNumber = (source: string, scope: Scope): number =>
  parseInteger(source) ?? new Constant(source, scope).value();

function inMemory({ addressSpace }: Model, at: Address): Address {
  if (typeof at === "number" && at >= addressSpace) throw new InputError(`memory ends at ${addressSpace - 1}`);
  return at;
}

export function callOf({ at, interrupts, tstates }: Written<"call">, scope: Scope): Routine {
  const { model } = scope;
  if (!monitorOf(model).interrupts && interrupts)
    throw new InputError(`the ${model.name} calls a routine only with interrupts off`);
  return { do: "call", at: inMemory(model, at), interrupts: interrupts || undefined, ...budgetOf(tstates, scope) };
}

export function gosubOf({ line, tstates }: Written<"gosub">, scope: Scope): Routine {
  monitorOf(scope.model);
  return { do: "gosub", line: line.replace(/^@|^0+(?=\d+$)/, ""), ...budgetOf(tstates, scope) };
}

const budgetOf = (source: string | undefined, scope: Scope): { tstates?: number } =>
  source === undefined ? {} : { tstates: wholeNumber(source, scope) };

export function reachOf({ at }: Written<"reach">, { model }: Scope, within: number): MonitorAction {
  monitorOf(model);
  return { do: "reach", at: inMemory(model, at), within };
}

/** A negative number is taken as the register would hold it. */
export function registerValue(model: Model, name: string, value: number): number {
  const most = monitorOf(model).registers[name]!;
  const least = most < 0xff ? 0 : -(most + 1) / 2;
  if (value < least || value > most) throw new InputError(`regs.${name} holds ${least} to ${most}, and not ${value}`);
  return value < 0 ? value + most + 1 : value;
}

function writtenRegister(name: string, source: string, scope: Scope): Address {
  const [, dotted, quoted, sign, distance] = SYMBOL.exec(source) ?? [];
  const symbol = dotted ?? quoted;
  if (!symbol) return registerValue(scope.model, name, wholeNumber(source, scope));
  return distance ? { symbol, offset: (sign === "-" ? -1 : 1) * wholeNumber(distance, scope) } : { symbol };
}

function writtenVariable(name: string, source: string, scope: Scope): number | string {
  const param = scope.params[source.replace(/^params\./, "")];
  const number = (): number =>
    DECIMAL.test(source) ? Number(source) + 0 : typeof param === "number" ? param : wholeNumber(source, scope);
  const value = name.includes("$") ? source : number();
  monitorOf(scope.model).checkAssignment(name, value);
  return value;
}

export function setOf(written: Written<"set">, scope: Scope): MonitorAction {
  const settings = Object.entries(written).flatMap(([key, value]): [string, string][] => {
    if (typeof value === "string") return [[key, value]];
    if (key !== "vars" && key !== "regs") throw new InputError(`${key} takes one value`);
    return Object.entries(value).map(([name, each]) => [`${key}.${name}`, each]);
  });
  if (settings.length === 0) throw new InputError("set needs a variable or a register, as in `set: { vars.N: 1 }`");
  const action: { vars?: Record<string, number | string>; regs?: Record<string, Address> } = {};
  for (const [key, source] of settings) {
    const { kind, name } = registerOrVariable(scope.model, key);
    if (kind === "variable") action.vars = { ...action.vars, [name]: writtenVariable(name, source, scope) };
    else action.regs = { ...action.regs, [name]: writtenRegister(name, source, scope) };
  }
  return { do: "set", ...action, within: action.vars && DEFAULT_WITHIN };
}

export function protectOf({ at, offset, length, before }: Written<"protect">, { model }: Scope): MonitorAction {
  monitorOf(model);
  if ((length === undefined) === (before === undefined))
    throw new InputError("protect needs a `length`, or else the address that it ends `before`");
  if (typeof at === "number") checkLocation(model, at + (offset ?? 0), length ?? 1);
  return { do: "protect", at, offset, length, before };
}

export const symbolsIn = (addresses: readonly (Address | undefined)[]): string[] =>
  addresses.flatMap((at) => (typeof at === "object" ? at.symbol : []));
