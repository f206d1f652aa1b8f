/** Running the CPU to a moment: what `reach`, `call`, `gosub`, `set` and a table's routine share. */

import type * as z from "zod";
import { type DebugCommand, InputError, type Program } from "../../../machines/machine.ts";
import { duration, flag, keys, shorthand, text } from "../../base/schema.ts";
import { abilityOf } from "../../driver/abilities.ts";
import type { Observation } from "../../driver/driver.ts";
import { namedAddress } from "../../driver/events.ts";
import type { Sample } from "../../driver/facts.ts";
import { Failure } from "../../driver/failure.ts";
import type { Scope } from "../../expressions/terms.ts";
import type { RunContext } from "../../judge/context.ts";
import type { StepDefinition } from "../../judge/define-step.ts";
import type { Planner } from "../../judge/planner.ts";
import type { Address, Routine } from "../../judge/script.ts";
import { wholeNumber } from "./operands.ts";
import { address, addressOf, inMemory } from "./places.ts";

const WAITS_FOR_A_STATEMENT =
  "it starts at the program's next statement, so a program that waits for a key needs that first";

const limits = { tstates: text.optional(), within: duration.optional() };
export const callSchema = shorthand("at", keys({ at: address, interrupts: flag.optional(), ...limits }));
export const gosubSchema = shorthand("line", keys({ line: text, ...limits }));

const budgetOf = (source: string | undefined, scope: Scope): { tstates?: number } =>
  source === undefined ? {} : { tstates: wholeNumber(source, scope) };

export function callOf({ at, interrupts, tstates }: z.output<typeof callSchema>, scope: Scope): Routine {
  const { model } = scope;
  if (!abilityOf(model, "debugger").interrupts && interrupts)
    throw new InputError(`the ${model.name} calls a routine only with interrupts off`);
  return { do: "call", at: inMemory(model, at), interrupts: interrupts || undefined, ...budgetOf(tstates, scope) };
}

export function gosubOf({ line, tstates }: z.output<typeof gosubSchema>, scope: Scope): Routine {
  abilityOf(scope.model, "debugger");
  return { do: "gosub", line: line.replace(/^@|^0+(?=\d+$)/, ""), ...budgetOf(tstates, scope) };
}

/** A ready-made program's lines are known only once it is loaded. */
function requireLine({ lines, labels = new Map() }: Program, line: string): void {
  if (labels.has(line) || (/^\d+$/.test(line) && (lines?.some(({ number }) => `${number}` === line) ?? true))) return;
  throw new InputError(`the program has no ${/^\d+$/.test(line) ? "line " : "label @"}${line}.`);
}

/** Has the program checked for the routine's symbol, line or label. */
export function requireRoutine(routine: Routine, planner: Planner): void {
  if (routine.do === "call") planner.place(routine.at);
  else planner.onceBuilt((program) => requireLine(program, routine.line));
}

/** Where the CPU has stopped. */
export interface Arrival {
  readonly observation: Observation;
  readonly sample: Sample;
  readonly cycles: number;
}

export function codeAddress(context: RunContext, at: Address): number {
  const address = addressOf(context, at);
  if (address >= context.model.memory.addressSpace) throw new Failure("error", `${address} is past the end of memory`);
  return address;
}

/** Nothing, if the time ran out or the program ended first. */
export function perform(context: RunContext, command: DebugCommand, within: number): Arrival | undefined {
  const { driver } = context;
  const done = driver.perform(command, driver.frame + within);
  if (!done) return undefined;
  const { cycles, ...observation } = done;
  const at = "address" in command ? command.address : "line" in command ? command.line : undefined;
  const sample = context.keep({ number: observation.number, frame: observation.frame, at });
  if (command.do !== "assign") {
    sample.tstates = cycles;
    context.learnt.cycles = cycles;
  }
  return { observation, sample, cycles };
}

export function assign(context: RunContext, variables: Record<string, number | string>, within: number): void {
  if (!perform(context, { do: "assign", variables }, within))
    throw new Failure("timeout", `BASIC did not come to the end of a statement within ${within} frames`);
}

const commandFor = (context: RunContext, routine: Routine): DebugCommand =>
  routine.do === "call"
    ? { do: "call", address: codeAddress(context, routine.at), interrupts: routine.interrupts ?? false }
    : { do: "gosub", line: context.driver.program.labels?.get(routine.line) ?? Number(routine.line) };

const routineText = (context: RunContext, routine: Routine): string =>
  routine.do === "call"
    ? `the routine at ${namedAddress(context.model, context.driver.program, addressOf(context, routine.at))}`
    : `the subroutine ${/^\d+$/.test(routine.line) ? "at line " : "@"}${routine.line}`;

/** `whenEnded` is asked if the program ends in place of returning. `given` is added to a failure. */
export function runRoutine<Ended = never>(
  context: RunContext,
  routine: Routine,
  within: number,
  given: readonly string[],
  whenEnded?: () => Ended,
): Arrival | Ended {
  const { driver, model } = context;
  const deadline = driver.frame + within;
  const subject = routineText(context, routine);
  context.learnt.cycles = undefined;
  try {
    const arrival = perform(context, commandFor(context, routine), within);
    if (arrival) return arrival;
    const event = driver.ending;
    if (driver.frame >= deadline && event?.frame !== deadline)
      throw new Failure("timeout", `${subject} did not return within ${within} frames`, {
        details: routine.do === "gosub" ? [WAITS_FOR_A_STATEMENT] : [],
      });
    if (whenEnded) return whenEnded();
    const ending = model.endings.describe(event!);
    throw new Failure("report", `the program ended with ${ending} before ${subject} returned`, { event });
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
    const { event } = error.detail;
    const halted = event?.kind === "crash" && event.cause === "halt" && routine.do === "call" && !routine.interrupts;
    const advice = halted && model.debugger!.interrupts ? ["a call has interrupts off, unless `interrupts: true`"] : [];
    throw error.withDetails([...given, ...advice]);
  }
}

/** The rest of a step that runs the routine which `routineOf` makes. */
export const routineStep = <Written extends { within?: string }>(
  routineOf: (written: Written, scope: Scope) => Routine,
): Pick<StepDefinition<Written, Routine & { within: number }>, "needs" | "plan" | "traits" | "run"> => ({
  needs: ["debugger"],
  plan(written, planner) {
    const routine = routineOf(written, planner.scope);
    requireRoutine(routine, planner);
    return { ...routine, within: planner.within(written.within) };
  },
  traits: ({ tstates }) => ({ givesInput: true, borrowsCpu: true, timed: true, checks: tstates !== undefined }),
  run(context, routine) {
    const whenEnded = context.nextStep?.traits.expects && (() => undefined);
    const arrival = runRoutine(context, routine, routine.within, [], whenEnded);
    if (!arrival || arrival.cycles <= (routine.tstates ?? Number.POSITIVE_INFINITY)) return;
    throw new Failure("mismatch", `${routineText(context, routine)} ran past its budget`, {
      expected: `at most ${routine.tstates} T-states`,
      observed: `${arrival.cycles}`,
    });
  },
});
